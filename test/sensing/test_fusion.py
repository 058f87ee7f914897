import dataclasses
import math

import numpy as np
import pytest
from navigation_scenes import NOMAD, TURTLEBOT

from postman_robot.sensing.fusion import FAR_M, Fusion

INSET = 0.04  # from the Nomad's rings to its edge


def feed(fusion, time, readings, speed=0.0, others=math.inf, beams=32):
    ranges = np.full(beams, others)
    ranges[list(readings)] = list(readings.values())
    return fusion.update(time, (0.0, 0.0, 0.0), (speed, 0.0), ranges)


def test_a_sector_takes_its_nearest_beam_and_beta_shapes_the_feature():
    percept = feed(Fusion(NOMAD, beta=3.0), 0.0, {0: 2.0, 4: -math.inf, 20: 0.1})
    assert percept.distances[[0, 4, 8]] == pytest.approx([2 - INSET, 0.1 - INSET, FAR_M])
    assert percept.features == pytest.approx(np.exp(-3 * percept.distances))


def test_a_lidar_reduces_to_the_same_sectors():
    percept = feed(Fusion(TURTLEBOT), 0.0, {44: 1.0, 46: 2.0}, beams=180)
    assert percept.distances[4] == pytest.approx(1 - TURTLEBOT.radius_m)
    assert (percept.distances < FAR_M).sum() == 1


def test_an_old_reading_moves_with_the_robot_while_its_ring_ages():
    fusion = Fusion(NOMAD)
    feed(fusion, 0.0, {0: 1.0, 8: 1.0})
    percept = feed(fusion, 0.2, {16: math.inf}, speed=0.5, others=math.nan)
    assert percept.distances[[0, 8]] == pytest.approx([0.9 - INSET, 1.1 - INSET])
    assert percept.ages.tolist() == [0.2, 0]


def test_one_lost_echo_does_not_clear_an_obstacle_but_two_do():
    fusion, readings = Fusion(NOMAD), [3.0, 0.6, math.inf, 0.6, 5.0, 5.0]
    ahead = [feed(fusion, 0.4 * i, {0: r}).distances[0] + INSET for i, r in enumerate(readings)]
    assert ahead == pytest.approx([3, 0.6, 0.6, 0.6, 0.6, 5])


def test_glass_that_only_the_sonar_sees_keeps_coming_nearer():
    fusion = Fusion(NOMAD)
    ahead = [feed(fusion, 0.1 * i, {0: -math.inf}, speed=0.5).distances[0] for i in range(5)]
    assert ahead == pytest.approx(0.4 - INSET - 0.05 * np.arange(5))


def test_too_near_means_touching_when_no_other_ring_can_tell():
    fusion = Fusion(dataclasses.replace(NOMAD, sensors=NOMAD.sensors[:1]))
    assert feed(fusion, 0.0, {0: -math.inf}, beams=16).distances[0] == 0


def test_any_readings_give_finite_distances():
    fusion, random = Fusion(NOMAD), np.random.default_rng(0)
    for time in random.uniform(0, 5, 200):
        ranges = random.choice([math.nan, math.inf, -math.inf, -1, 0, 0.3, 2, 1e30], 32)
        speed = random.choice([0.5, -0.5, math.nan])
        distances = fusion.update(time, (0, 0, 0), (speed, 0.0), ranges).distances
        assert ((distances >= 0) & (distances <= FAR_M)).all()


def test_the_wrong_number_of_beams_is_refused():
    with pytest.raises(ValueError, match="32 beams, not 16"):
        feed(Fusion(NOMAD), 0.0, {0: 1.0}, beams=16)
