"""postman-robot pause, resume, emergency-stop, release, confirm, send-to and add-letter"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from postman_robot.cli.arguments import whole_number

if TYPE_CHECKING:
    from postman_robot.nodes.client import Robot

_TARGETS = {"send_to": "PLACE", "add_letter": "OFFICE"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    control = parser.prog.split()[-1].replace("-", "_")
    parser.set_defaults(control=control, place=[])
    if control in _TARGETS:
        parser.add_argument(
            "place", nargs=1, metavar=_TARGETS[control], help="its name in the site"
        )
    add_robot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    with robot_of(args) as robot:
        print(getattr(robot, args.control)(*args.place))


def add_robot_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that find a running robot."""
    parser.add_argument("--namespace", default="", help="the robot's ROS namespace")
    about = "seconds to wait for an answer (default 10)"
    parser.add_argument("--timeout", type=whole_number(1, 3600), default=10, help=about)


@contextmanager
def robot_of(args: argparse.Namespace) -> Iterator["Robot"]:
    """Connect, and end the command with one line if the robot refuses."""
    from postman_robot.nodes.interfaces import prepare_ros

    prepare_ros()
    from postman_robot.nodes.client import Robot

    try:
        with Robot(args.namespace, args.timeout) as robot:
            yield robot
    except ValueError as error:
        sys.exit(f"postman-robot: {error}")
