import numpy as np
from navigation_scenes import NOMAD, room

from postman_robot.navigation.obstacles import Obstacles
from postman_robot.navigation.planner import Planner, clearance_at
from postman_robot.simulation.base import SimulatedBase


def watch(obstacles, world):
    base = SimulatedBase(world, NOMAD, (1.0, 1.0, 0.0), 1)
    for _ in range(30):
        base.step(0, 0.3)
        obstacles.observe(base.true_pose, base.ranges)
    obstacles.apply()


def test_a_box_is_marked_while_it_is_there_and_mapped_walls_never_are():
    planner = Planner(room(), NOMAD)
    obstacles = Obstacles(planner, NOMAD)
    watch(obstacles, room((2, 2.4, 0.8, 1.2)))
    assert clearance_at(planner.clearance, planner.cell, 2.0, 1.0) < 0.12
    watch(obstacles, room())
    assert np.array_equal(planner.clearance, planner.mapped)


def test_what_was_felt_stays_until_it_is_forgotten():
    planner = Planner(room(), NOMAD)
    obstacles = Obstacles(planner, NOMAD)
    watch(obstacles, room())
    obstacles.feel(2.0, 1.0)
    obstacles.feel(-5.0, 99.0)
    watch(obstacles, room())
    assert clearance_at(planner.clearance, planner.cell, 2.0, 1.0) < 0.12
    obstacles.forget()
    assert np.array_equal(planner.clearance, planner.mapped)
