"""The thesis's hand-coded rule (section 4.5.2)."""

import math

import numpy as np
from numba import njit

from postman_robot.coordination.problem import NEARLY_FULL, Problem
from postman_robot.coordination.scenes import Scenes, Survey
from postman_robot.learning.arrays import Floats

_ROUNDING = 1e-6


@njit(cache=True)
def hand_coded_indexes(
    problem: Problem, here: int, waiting: Floats, carried: float, battery: float
) -> Floats:
    """Rank the places: a low battery first, then wherever the most letters are, carried included.

    Ties go to the first place, and the robot waits only at a charger that takes time, until the
    battery is full.
    """
    indexes = waiting.copy()
    indexes[problem.mailbox] = carried - 0.5  # it posts only what is more than any office has
    filling = here == problem.charger and problem.charge < math.inf and battery < NEARLY_FULL
    indexes[problem.charger] = -1.0
    if here >= 0 and indexes[here] <= 0:
        indexes[here] = -1.0
    if battery < problem.threshold - _ROUNDING or filling:
        indexes[problem.charger] = indexes.max() + 1
    return indexes


@njit(cache=True)
def hand_coded_errand(
    problem: Problem, here: int, waiting: Floats, carried: float, battery: float
) -> int:
    """The place that the rule goes to."""
    return int(hand_coded_indexes(problem, here, waiting, carried, battery).argmax())


class HandCodedPolicy:
    """The rule as a policy. Its indexes count letters."""

    method, hysteresis = "heuristic", 3.0

    def rank(self, problem: Problem, survey: Survey, scenes: Scenes) -> Floats:
        """An index for each errand of each scene."""
        seen = zip(scenes.here, scenes.waiting, scenes.carried, scenes.battery, strict=True)
        return np.array([hand_coded_indexes(problem, *scene) for scene in seen])
