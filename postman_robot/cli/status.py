"""postman-robot status"""

import argparse
import json

from postman_robot.cli.control import add_robot_arguments, robot_of
from postman_robot.monitor.wording import battery_line, headline, letters_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_robot_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the whole status as JSON")


def run(args: argparse.Namespace) -> None:
    with robot_of(args) as robot:
        status = robot.status()
    if args.json:
        print(json.dumps(status))
        return
    waiting = [f"{name} {count}" for name, count in status["waiting_by_office"].items() if count]
    print(headline(status)[0])
    print(f"Letters: {letters_line(status)}")
    print(f"Waiting: {', '.join(waiting) or 'none'}")
    print(f"Battery: {battery_line(status)}")
    print(
        "Errands: {errands} done, {interruptions} interrupted, {failures} failed".format(**status)
    )
    print("Cost:    {cost_now:.2f} now, {cost:.2f} on average".format(**status))
