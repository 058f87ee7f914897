import numpy as np
import pytest
from navigation_scenes import FLAWLESS, NOMAD, WALL, driver_in, finish, room

from postman_robot.navigation.skill import Status
from postman_robot.simulation.base import SimulatedBase
from postman_robot.simulation.trial_routes import random_paths


def test_a_person_echoes_and_is_solid():
    base = SimulatedBase(room(), FLAWLESS, (2, 3, 0), 1)
    base.add_person([(4, 3), (4, 3.1)], speed=0)
    for _ in range(4):
        base.step(0, 0)
    assert base.ranges[0] == pytest.approx(2 - 0.2 - 0.225)
    for _ in range(60):
        base.step(0.5, 0)
    assert base.contacts == 1


def test_a_person_walks_round_a_robot_in_the_way():
    base = SimulatedBase(room(), NOMAD, (5, 3, 0), 1)
    base.add_person(np.linspace((1, 3), (9, 3), 81))
    track = np.array([base.step(0, 0) or base.people[0] for _ in range(200)])
    assert track[:, 0].max() > 8
    assert np.linalg.norm(track - (5, 3), axis=1).min() >= 0.265 + 0.2 + 0.15 - 1e-9


def test_errands_through_a_crowd_touch_nobody():
    driver = driver_in(map_ := room(*WALL), (1.0, 1.0, 0.0))
    for path in random_paths(map_, NOMAD, 5, 1):
        driver.base.add_person(path)
    for goal in [(9, 5), (1, 1)] * 3:
        driver.go(goal)
        assert finish(driver).status is Status.ARRIVED
    assert driver.base.contacts == 0
