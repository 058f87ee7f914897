"""The postman-robot command. Only the chosen subcommand's module is imported."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from postman_robot import __version__

CONTROLS = {
    "pause": "make a running robot drop its errand and stand",
    "resume": "let a paused robot go on",
    "emergency-stop": "stop a running robot, whoever drives it, until it is released",
    "release": "end an emergency stop",
    "confirm": "confirm the handover that the robot waits for",
    "send-to": "send a running robot to a place",
    "add-letter": "tell a running robot that a letter waits at an office",
}
COMMANDS = {
    "demo": "run the ROS graph on a simulated base, and watch it deliver",
    "run": "run the graph as one process per node, as ros2 launch does",
    "simulate": "run the whole job without ROS, at full speed",
    "site init": "write a first site file for a map, and a picture of it",
    "site check": "draw a site's routes, print its travel times, and say what is wrong",
    "report": "turn recorded runs into a web page, CSV files or an animation",
    "monitor": "open the panel of a running robot",
    "status": "print what a running robot is doing and why",
    **CONTROLS,
    "train coordinator": "learn which errand to run next on a site",
    "train navigator": "learn the navigation skill on generated buildings",
    "train thesis-skill": "learn the thesis's map-free skill for each place of a site",
    "evaluate coordinator": "score a coordinator on a mail log",
    "evaluate navigator": "score a navigator on routes through a map",
    "check nomad": "connect to a Nomad, and print what it senses",
    "reproduce thesis": "repeat the experiments of Faihe's thesis",
    "reproduce tile-world": "repeat the experiment of Buffet, Dutech and Charpillet",
}


def build_parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """List every command, with the arguments of the one that `words` begin with."""
    parser = argparse.ArgumentParser(
        prog="postman-robot", description="A robot that collects letters and posts them."
    )
    parser.add_argument("--version", action="version", version=__version__)
    top = parser.add_subparsers(required=True, metavar="COMMAND")
    groups = {"": top}
    for command, summary in COMMANDS.items():
        group, _, name = command.rpartition(" ")
        if group not in groups:
            members = " | ".join(c.split()[1] for c in COMMANDS if c.startswith(f"{group} "))
            groups[group] = top.add_parser(group, help=members).add_subparsers(required=True)
        leaf = groups[group].add_parser(name, help=summary, description=summary)
        if list(words[: len(command.split())]) == command.split():
            module_name = command.replace(" ", "_").replace("-", "_")
            module_name = "control" if command in CONTROLS else module_name
            module = importlib.import_module(f"postman_robot.cli.{module_name}")
            module.add_arguments(leaf)
            leaf.set_defaults(run_command=module.run)
    return parser


def main(words: Sequence[str] | None = None) -> None:
    """Run one command. Bad input ends it with one line and a non-zero exit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow products this small
    words = sys.argv[1:] if words is None else words
    args = build_parser(words).parse_args(words)

    from postman_robot.learning.policy_file import PolicyError
    from postman_robot.site.errors import InputError

    try:
        args.run_command(args)
    except (InputError, PolicyError) as error:
        sys.exit(f"postman-robot: {error}")
    except BrokenPipeError:  # whoever read the output has had enough
        os._exit(141)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"postman-robot: {cause}")
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        sys.exit("postman-robot: this needs torch; install postman_robot with its [train] extra")
    except KeyboardInterrupt:
        sys.exit(130)
