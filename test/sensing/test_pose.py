import math

import numpy as np
import pytest

from postman_robot.sensing.pose import compose, relative, wrap


def test_compose_turns_then_moves():
    assert compose((1, 2, math.pi / 2), (3, 0, math.pi)) == pytest.approx((1, 5, -math.pi / 2))


def test_relative_undoes_compose():
    for frame, (x, y, yaw) in np.random.default_rng(0).uniform(-9, 9, (50, 2, 3)):
        assert relative(frame, compose(frame, (x, y, yaw))) == pytest.approx((x, y, wrap(yaw)))
