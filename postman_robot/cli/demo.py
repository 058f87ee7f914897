"""postman-robot demo"""

import argparse
import contextlib
import dataclasses
import json
import sys
import tempfile
import time
from subprocess import Popen
from typing import Any

from postman_robot.cli.graph_options import add_graph_options, graph_options
from postman_robot.cli.job_output import add_job_arguments, print_event, print_summary
from postman_robot.monitor.screen import WATCHABLE_SPEED, has_screen, panel_beside, why_no_panel
from postman_robot.nodes.graph import NodePlan, node_class, plan_graph
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback
from postman_robot.nodes.options import BASES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_graph_options(parser)
    parser.set_defaults(speed=None)
    add_job_arguments(parser, seconds=900)
    about = f"do not open the panel, which slows the demo to {WATCHABLE_SPEED:g} times real time"
    parser.add_argument("--no-panel", action="store_true", help=about)


def run(args: argparse.Namespace) -> None:
    if not BASES[args.base].simulated or args.coordinator == "none":
        sys.exit("postman-robot: demo needs a simulated base and a coordinator; see `run`")
    watched = has_screen() and not (args.json or args.no_panel)
    if watched and (cause := why_no_panel()):
        print(f"Going on without a window: {cause}", file=sys.stderr)
        watched = False
    slowed = watched and args.speed is None
    args.speed = WATCHABLE_SPEED if slowed else args.speed or 0.0
    with tempfile.TemporaryDirectory(prefix="postman-demo-") as scratch:
        options = dataclasses.replace(graph_options(args), state_dir=args.state_dir or scratch)
        plans = plan_graph(options, one_process=True)
        keep_on_loopback()
        prepare_ros()
        window = panel_beside(args.namespace) if watched else contextlib.nullcontext()
        with claim_domain(), window as panel:
            _watch(plans, args, panel if slowed else None)


def _hurry_once_closed(base: Any, panel: Popen[bytes]) -> None:
    from rclpy.parameter import Parameter

    def look() -> None:
        if panel.poll() is not None:
            base.set_parameters([Parameter("speed", value=0.0)])
            timer.cancel()

    timer = base.wall_timer(0.5, look)


def _watch(plans: list[NodePlan], args: argparse.Namespace, panel: Popen[bytes] | None) -> None:
    from std_msgs.msg import String

    from postman_robot.nodes.executor import ros_session, stop_on_signals

    print("Starting the nodes (the first run compiles them, for a minute)...", file=sys.stderr)
    with ros_session(["--ros-args", "-r", f"__ns:=/{args.namespace.strip('/')}"]) as executor:
        nodes = {}
        for plan in plans:
            nodes[plan.name] = node_class(plan.kind)(plan.parameters)
            executor.add_node(nodes[plan.name])
        base, coordinator = nodes[plans[0].name], nodes["coordinator"]
        coordinator.create_subscription(
            String, "events", lambda message: print_event(json.loads(message.data)), 100
        )
        if panel:
            _hurry_once_closed(base, panel)
        stop_on_signals(executor)
        started = time.monotonic()
        executor.spin_until(lambda: coordinator.scorecard.seconds >= args.seconds - 1e-6)
        wall_s = time.monotonic() - started
        summary = coordinator.scorecard.summary(coordinator.postman)
    print_summary(summary | {"contacts": base.truth.contacts}, wall_s, args.json)
