"""What `demo` and `simulate` share: their length, their live log and their summary."""

import argparse
import json
import math
from typing import Any

_WORDING = {
    "errand": "going to {place} ({detail})",
    "collected": "  collected {letters} at {place}",
    "posted": "  posted {letters} at {place}",
    "charging": "  charging",
    "interrupted": "  left the errand to {place}: {detail}",
    "failed": "  FAILED at {place}: {detail}",
    "held": "holding: {detail}",
}


def add_job_arguments(parser: argparse.ArgumentParser, seconds: float) -> None:
    """Add --seconds and --json."""
    about = f"simulated seconds to run (default {seconds:g})"
    parser.add_argument("--seconds", type=_duration, default=seconds, help=about)
    parser.add_argument("--json", action="store_true", help="end with the summary as JSON")


def _duration(text: str) -> float:
    if not 0 < (seconds := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("must be above 0")
    return seconds


def print_event(event: dict[str, Any]) -> None:
    """Print one line for an event that is worth it."""
    starting = event["kind"] == "held" and event["time"] < 1
    if not starting and (wording := _WORDING.get(event["kind"])):
        minutes, seconds = divmod(int(event["time"]), 60)
        print(f"{minutes:4d}:{seconds:02d}  {wording.format(**event)}", flush=True)


def print_summary(summary: dict[str, Any], wall_s: float, as_json: bool) -> None:
    """Print the figures of a run that took `wall_s` of real time."""
    summary = summary | {"times_real_time": round(summary["seconds"] / wall_s, 1)}
    if as_json:
        print(json.dumps(summary))
        return
    print(
        "\n{seconds:.0f} s simulated, at {times_real_time:g} times real time\n"
        "Letters:  {letters_arrived} arrived, {letters_delivered} delivered,"
        " {letters_carried} carried, {letters_waiting} waiting\n"
        "Errands:  {errands} done, {interruptions} interrupted, {failures} failed\n"
        "Cost:     {cost:.2f} a second\n"
        "Battery:  {min_battery_percent:.0f}% at its lowest\n"
        "Contacts: {contacts}".format(**summary)
    )
