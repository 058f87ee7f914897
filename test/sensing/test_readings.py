import dataclasses
from math import inf, isnan, nan, pi, tau

import numpy as np
import pytest

from postman_robot.sensing.readings import StuckRing, read_range, read_scan
from postman_robot.site import SensorRing

RING = SensorRing("scan", "lidar", 4, 0.1, 8.0, 0.0, pi / 2, 0.0)


def test_ranges_follow_rep_117():
    readings = [read_range(metres, 0.4, 6.5) for metres in (-inf, 0.1, 0.4, 3, 6.5, 9, inf)]
    assert readings == [-inf, -inf, 0.4, 3, inf, inf, inf]
    assert isnan(read_range(nan, 0.4, 6.5))


def test_a_dense_scan_keeps_its_nearest_returns():
    ranges = np.full(360, inf)
    ranges[[175, 185, 270]] = 2.0, 1.0, -inf  # from -180 degrees
    ranges[40:140], ranges[[0, 1]] = nan, (0.0, 30.0)
    beams = read_scan(RING, ranges, -pi, tau / 360, 0.1, 12.0)
    np.testing.assert_allclose(beams, [1.0, -inf, inf, nan])


def test_a_lidar_that_is_mounted_off_centre_and_backwards():
    ring = dataclasses.replace(RING, mount=(0.1, 0.0, pi))
    beams = read_scan(ring, [1.0, inf, 2.0, inf], 0.0, pi / 2, 0.1, 12.0)
    assert beams.tolist() == pytest.approx([2.1, inf, 0.9, inf])


def test_a_ring_is_stuck_only_if_the_robot_moves():
    watch, same = StuckRing(RING), np.array([1.0, 2.0, inf, 3.0])
    for _ in range(100):
        watch.watch(same, 0.0, 0.0)
    assert not watch.stuck
    for _ in range(8):
        watch.watch(same, 0.05, 0.0)
    assert watch.stuck
    watch.watch(same + 0.01, 0.0, 0.0)
    assert not watch.stuck
