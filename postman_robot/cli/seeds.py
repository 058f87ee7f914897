"""Running seeds side by side, for the commands that repeat an experiment."""

import argparse
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from postman_robot.cli.arguments import whole_number

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def add_seed_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--seeds` and `--json`."""
    parser.add_argument(
        "--seeds", type=whole_number(2, 1000), default=10, help="how many (default: 10)"
    )
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")


def run_all(work: Callable[[Job], Outcome], jobs: Sequence[Job], name: str) -> list[Outcome]:
    """Do the jobs on every core, with a progress bar. The work must release the GIL to gain."""
    from tqdm import tqdm

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            return list(tqdm(pool.map(work, jobs), name, len(jobs), leave=False, disable=None))
        finally:
            pool.shutdown(cancel_futures=True)
