"""The thesis's navigation skill (section 4.5.1): its inputs, its actions and its purpose."""

import math

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats
from postman_robot.learning.coarse_coding import coarse_code
from postman_robot.learning.exploration import draw, epsilon_greedy
from postman_robot.learning.specification import Constraint, Cost, Specification
from postman_robot.sensing.tables import SECTORS

BETA = 2.0  # per metre
BEARING_UNITS = 8
INPUTS = SECTORS + BEARING_UNITS  # the networks add their two context units
HIDDEN = 2
# Each action is a turn, then a step.
TURNS_RAD = (math.pi / 8, 0.0, -math.pi / 8)
STEP_M = 0.25
GOAL_M = 0.5  # a trial ends this near the goal
# Without some chance, a reactive robot that has gone round once goes round for ever.
RESIDUAL_EXPLORATION = 0.1

QUANTITIES = (*(f"distance.{sector}" for sector in range(SECTORS)), "deviation")
# The safety zone's depth from the body's edge, from straight ahead round to either side.
ZONE_M = (0.4, 0.35, 0.25, 0.18, 0.12)


def specification() -> Specification:
    """Face the goal, keeping the zone of the nine front sectors clear (equation 4.14).

    The whole zone violated costs as much as facing away from the goal.
    """
    depths = {side % SECTORS: ZONE_M[abs(side)] for side in range(1 - len(ZONE_M), len(ZONE_M))}
    penalty = math.pi / sum(depths.values())
    zone = (Constraint(QUANTITIES[s], penalty, at_least=depth) for s, depth in depths.items())
    return Specification((Cost("deviation"), *zone))


@njit(cache=True)
def encode(distances: Floats, bearing: float, inputs: Floats) -> None:
    """Fill `inputs` from each sector's metres and the goal's bearing in [-pi, pi]."""
    for sector in range(SECTORS):
        inputs[sector] = math.exp(-BETA * distances[sector])
    coarse_code(bearing, -np.pi, np.pi, inputs[SECTORS:])


@njit(cache=True)
def choose(values: Floats, luck: float) -> int:
    """The action of a trained skill. `luck` is uniform in [0, 1)."""
    return draw(epsilon_greedy(values, RESIDUAL_EXPLORATION), luck)


@njit(cache=True)
def turn_away(luck: float) -> float:
    """The reflex after a blocked step: radians to turn, to face anywhere behind."""
    return math.pi * (0.5 + luck)
