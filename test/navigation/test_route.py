import math

import numpy as np
import pytest

from postman_robot.navigation.route import LOOK_AHEAD_M, follow, respace


def test_respacing_keeps_both_ends():
    points = respace(np.array([[0.0, 0], [0.25, 0]]))
    assert points[:, 0] == pytest.approx([0, 0.05, 0.15, 0.25])
    assert respace(np.ones((2, 2))).tolist() == [[1, 1], [1, 1]]


def test_the_guide_is_in_the_robots_frame_and_stops_at_the_end():
    route, points = respace(np.array([[0.0, 0], [2, 0]])), np.empty((4, 2))
    _, remaining = follow(route, 0, 0.53, 0.0, math.pi / 2, points)
    assert remaining == pytest.approx(1.47)
    assert points == pytest.approx(np.c_[np.zeros(4), -np.minimum(LOOK_AHEAD_M, 1.47)])


def test_it_does_not_jump_to_a_later_leg_that_passes_close():
    route = respace(np.array([[0.0, 0], [3, 0], [3, 0.2], [0, 0.2]]))
    assert follow(route, 4, 0.5, 0.19, 0.0, np.empty((4, 2)))[1] > 5
