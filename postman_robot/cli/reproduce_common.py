"""What the `reproduce` commands share: seeds run side by side, and tables with intervals."""

import argparse
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from postman_robot.cli.arguments import whole_number

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def interval(samples: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean over the first axis, and the half-width of its 95% interval (Student's t)."""
    from scipy.special import stdtrit

    samples = np.asarray(samples, dtype=float)
    count = len(samples)
    return samples.mean(0), stdtrit(count - 1, 0.975) * samples.std(0, ddof=1) / np.sqrt(count)


def median_interval(samples: Sequence[float]) -> dict[str, float]:
    """The median, and the ranks that hold it with 95% confidence whatever the distribution.

    Fewer than six samples cannot give that much, and get their whole range.
    """
    from scipy.special import bdtr

    ranked, count = sorted(samples), len(samples)
    outside = max(int(np.sum(bdtr(np.arange(count), count, 0.5) <= 0.025)) - 1, 0)
    return {"median": float(np.median(ranked)), "low": ranked[outside], "high": ranked[~outside]}


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    """Print rows of text, the first column to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(title)
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("  ".join([first.ljust(widths[0]), *cells]))
    print()
