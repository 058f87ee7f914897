"""postman-robot run"""

import argparse
import contextlib
import signal
import time

from postman_robot.cli.graph_options import add_graph_options, graph_options
from postman_robot.nodes.graph import plan_graph
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.processes import Processes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_graph_options(parser)


def run(args: argparse.Namespace) -> None:
    plans = plan_graph(graph_options(args))
    prepare_ros()
    print(f"State folder: {plans[0].parameters['state_dir']}", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Processes(plans, args.namespace) as processes:
        while True:
            time.sleep(0.1)
            processes.tend()
