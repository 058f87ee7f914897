"""The bound on how long a letter waits."""

import numpy as np
from numba import njit

from postman_robot.coordination.problem import FULL, Problem
from postman_robot.coordination.scenes import DRAIN_MARGIN, RESERVE_PERCENT
from postman_robot.learning.arrays import Floats, Ints

_LEAST_DEFAULT_S, _TIME_MARGIN = 3600.0, 1.1


def default_max_wait_s(problem: Problem) -> float:
    """An hour, or on a large site twice as long as a round of all places in random order."""
    return max(_LEAST_DEFAULT_S, 2 * float(problem.errand_s.mean(0).sum()))


@njit(cache=True)
def lateness(
    problem: Problem, here: int, errand_s: Floats, battery: float, due: Ints, left_s: Floats
) -> Floats:
    """For each errand, by how many seconds the worst deadline is missed if it comes first.

    After it the robot takes the places `due`, which have `left_s` each, in that order. It charges
    whenever the battery rule would make it.
    """
    times, charger, drain = problem.errand_s, problem.charger, problem.drain
    worst = np.full(len(errand_s), -np.inf)
    for first, now in enumerate(errand_s):
        at, level = first, battery - drain * now
        if first == charger and (first == here or problem.charge == np.inf):
            level = min(FULL, battery + problem.charge * now)
        for turn, place in enumerate(due):
            if place == first:
                worst[first] = max(worst[first], _TIME_MARGIN * errand_s[first] - left_s[turn])
                continue
            if level < _needed(problem, at, place):
                way_s = 0.0 if at == charger else times[at, charger]
                at, level, now = charger, level - drain * way_s, now + way_s
                wanted = FULL if problem.charge == np.inf else _needed(problem, at, place)
                now += max(wanted - level, 0.0) / problem.charge
                level = max(wanted, level)
            at, level, now = place, level - drain * times[at, place], now + times[at, place]
            worst[first] = max(worst[first], _TIME_MARGIN * now - left_s[turn])
    return worst


@njit(cache=True)
def _needed(problem: Problem, at: int, place: int) -> float:
    round_trip_s = problem.errand_s[at, place] + problem.errand_s[place, problem.charger]
    return float(DRAIN_MARGIN * problem.drain * round_trip_s + RESERVE_PERCENT)
