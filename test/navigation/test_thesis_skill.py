import math

import numpy as np
import pytest

from postman_robot.learning.specification import ALL_ERRANDS, hamiltonian
from postman_robot.navigation.thesis_skill import INPUTS, QUANTITIES, encode, specification


def level(blocked_sectors, deviation):
    state = np.append(np.full(16, 5.0), deviation)
    state[list(blocked_sectors)] = 0.0
    return hamiltonian(specification().criterion(QUANTITIES), state, ALL_ERRANDS)


def test_the_whole_zone_costs_as_much_as_facing_away_and_the_rear_nothing():
    assert level(range(16), 0.0) == pytest.approx(level([], math.pi))
    assert level(range(5, 12), 0.0) == 0
    assert level([0], 0.0) > level([4], 0.0) == level([12], 0.0) > 0


def test_inputs():
    inputs = np.empty(INPUTS)
    encode(np.full(16, 0.5), 0.0, inputs)
    assert inputs[:16] == pytest.approx(1 / math.e)
    assert inputs[16:].round().tolist() == [0, 0, 0, 0, 1, 1, 1, 1]
