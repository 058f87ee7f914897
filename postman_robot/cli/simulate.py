"""postman-robot simulate"""

import argparse
import sys
import time
from pathlib import Path

from postman_robot.cli.graph_options import add_graph_options, graph_options
from postman_robot.cli.job_output import add_job_arguments, print_summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options = "site", "robot", "coordinator", "policy", "navigator", "seed", "record"
    add_graph_options(parser, options)
    add_job_arguments(parser, seconds=3600)
    parser.add_argument(
        "--interrupt",
        action=argparse.BooleanOptionalAction,
        help="whether a better errand may interrupt the active one",
    )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from postman_robot.coordination.dispatcher import Dispatcher
    from postman_robot.monitor.recorded_job import RecordedJob
    from postman_robot.nodes.preflight import check
    from postman_robot.simulation.whole_job import WholeJob

    if args.coordinator == "none" or args.navigator == "external":
        sys.exit("postman-robot: simulate needs a coordinator and a navigator of its own")
    site = check(graph_options(args))
    dispatcher = Dispatcher(site, args.coordinator, args.policy or None, interrupt=args.interrupt)
    if args.record:
        job: WholeJob = RecordedJob(Path(args.record), site, dispatcher, args.seed, args.navigator)
    else:
        job = WholeJob(site, dispatcher, args.seed, args.navigator)
    started = time.monotonic()
    for minute in tqdm(range(int(args.seconds // 60) + 1), unit="min", disable=None, leave=False):
        job.run_until(min(args.seconds, 60 * (minute + 1)))
    print_summary(job.summary(), time.monotonic() - started, args.json)
