"""postman-robot demo"""

import argparse
import dataclasses
import json
import sys
import tempfile
import time

from postman_robot.cli.graph_options import add_graph_options, graph_options
from postman_robot.cli.job_output import add_job_arguments, print_event, print_summary
from postman_robot.nodes.graph import BASES, NodePlan, node_class, plan_graph
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_graph_options(parser, speed=0.0)
    add_job_arguments(parser, seconds=900)


def run(args: argparse.Namespace) -> None:
    if not BASES[args.base].simulated or args.coordinator == "none":
        sys.exit("postman-robot: demo needs a simulated base and a coordinator; see `run`")
    with tempfile.TemporaryDirectory(prefix="postman-demo-") as scratch:
        options = dataclasses.replace(graph_options(args), state_dir=args.state_dir or scratch)
        plans = plan_graph(options, one_process=True)
        keep_on_loopback()
        prepare_ros()
        with claim_domain():
            _watch(plans, args)


def _watch(plans: list[NodePlan], args: argparse.Namespace) -> None:
    from std_msgs.msg import String, UInt32

    from postman_robot.nodes.executor import ros_session, stop_on_signals
    from postman_robot.nodes.inbox import LATCHED

    print("Starting the nodes (the first run compiles them, for a minute)...", file=sys.stderr)
    with ros_session(["--ros-args", "-r", f"__ns:=/{args.namespace.strip('/')}"]) as executor:
        nodes = {}
        for plan in plans:
            nodes[plan.name] = node_class(plan.kind)(plan.parameters)
            executor.add_node(nodes[plan.name])
        coordinator = nodes["coordinator"]
        contacts = coordinator.inbox(UInt32, "sim/contacts", LATCHED)
        coordinator.create_subscription(
            String, "events", lambda message: print_event(json.loads(message.data)), 100
        )
        stop_on_signals(executor)
        started = time.monotonic()
        executor.spin_until(lambda: coordinator.scorecard.seconds >= args.seconds - 1e-6)
        wall_s, touched = time.monotonic() - started, contacts.newest()
        summary = coordinator.scorecard.summary(coordinator.postman)
    print_summary(summary | {"contacts": touched.data if touched else None}, wall_s, args.json)
