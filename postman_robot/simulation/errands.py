"""The errand model: robots that jump from place to place, each errand taking its known time.

Every second, letters arrive, the battery drains and the cost is counted. Then, if an errand ends,
the robot collects, posts or charges.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from postman_robot.coordination.problem import FULL, Problem, battery_after, shortfall
from postman_robot.learning.arrays import Floats, Ints
from postman_robot.learning.streams import uniform


class Runs(NamedTuple):
    """Independent runs on one site, a row each.

    Every office draws its mail from its own stream, so a seed gives the same mail under any policy.
    """

    time: Floats
    here: Ints
    waiting: Floats
    carried: Floats
    battery: Floats
    next_bundle_s: Floats
    streams: NDArray[np.uint64]


def start_runs(problem: Problem, count: int, seed: int) -> Runs:
    """Put `count` robots at the charger, full and empty-handed, at time 0."""
    rng = np.random.default_rng(seed)
    shape = (count, len(problem.rates))
    with np.errstate(divide="ignore"):
        gaps_s = problem.batches / problem.rates
    return Runs(
        np.zeros(count),
        np.full(count, problem.charger, np.int64),
        np.zeros(shape),
        np.zeros(count),
        np.full(count, FULL),
        gaps_s * np.where(problem.periodic, 1.0, rng.exponential(size=shape)),
        rng.integers(2**64, size=shape, dtype=np.uint64),
    )


@njit(cache=True)
def run_errand(problem: Problem, runs: Runs, run: int, place: int) -> tuple[float, float]:
    """Send one run's robot to `place`. Returns the seconds taken and the cost summed over them."""
    seconds = problem.errand_s[runs.here[run], place]
    end = runs.time[run] + seconds
    waiting, due = runs.waiting[run], runs.next_bundle_s[run]
    cost = problem.carried_weight * runs.carried[run] * seconds
    for office in range(len(waiting)):
        cost += waiting[office] * seconds
        while due[office] <= end:
            batch = problem.batches[office]
            waiting[office] += batch
            cost += batch * (end - math.ceil(due[office]) + 1)
            gaps = 1.0 if problem.periodic[office] else _exponential(runs.streams[run], office)
            due[office] += gaps * batch / problem.rates[office]

    at_charger, stays = place == problem.charger, place == runs.here[run]
    drain = 0.0 if at_charger and stays and problem.charge < math.inf else problem.drain
    level = runs.battery[run]
    cost += problem.battery_weight * shortfall(level - problem.threshold, drain, seconds)
    runs.battery[run] = battery_after(level, seconds, drain, problem.charge, at_charger, stays)
    runs.carried[run] = 0.0 if place == problem.mailbox else runs.carried[run] + waiting[place]
    waiting[place] = 0.0
    runs.here[run], runs.time[run] = place, end
    return seconds, cost


@njit(cache=True, nogil=True)
def run_errands(problem: Problem, runs: Runs, places: Ints) -> tuple[Floats, Floats]:
    """`run_errand` for every run."""
    seconds, costs = np.empty(len(places)), np.empty(len(places))
    for run in range(len(places)):
        seconds[run], costs[run] = run_errand(problem, runs, run, places[run])
    return seconds, costs


@njit(cache=True)
def _exponential(streams: NDArray[np.uint64], office: int) -> float:
    return -math.log(uniform(streams[office : office + 1]) + 2.0**-53)
