import math

import numpy as np
import pytest

from postman_robot.gazebo.model import ray_angles
from postman_robot.gazebo.readings import GazeboReadings
from postman_robot.site import load_robot


def cycle(time, rays=None, touches=()):
    return {
        "time": time,
        "rays": [math.inf] * len(ray_angles()) if rays is None else rays.tolist(),
        "odometry": (1.0, 0.0, 0.0),
        "velocity": (0.0, 0.0),
        "true_pose": (5.0, 5.0, math.pi / 2),
        "touches": touches,
    }


def test_whatever_one_ray_meets_is_in_a_cone():
    readings = GazeboReadings(load_robot(), seed=1)
    for ray, angle in enumerate(ray_angles()):
        readings.update(cycle(0.1 * ray, np.where(ray_angles() == angle, 0.425, math.inf)))
        ir = readings.ranges[16:]
        assert ir[round(angle / math.tau * 16) % 16] == pytest.approx(0.2, abs=0.013)
        assert np.isfinite(ir).sum() <= 2


def test_a_touch_presses_the_bumper_on_that_side_and_counts_once():
    readings = GazeboReadings(load_robot(), seed=1)
    for time in (0.1, 0.2):
        readings.update(cycle(time, touches=[(4.735, 5.0)]))
    assert (np.flatnonzero(readings.bumpers).tolist(), readings.contacts) == ([5], 1)


def test_a_second_run_carries_on_from_the_first():
    readings = GazeboReadings(load_robot(), 1, time=60.0, odometry=(2, 3, math.pi / 2), contacts=4)
    readings.update(cycle(0.8))
    assert (readings.time, *readings.odometry) == pytest.approx((60.1, 2, 4, math.pi / 2))
    assert readings.contacts == 4
