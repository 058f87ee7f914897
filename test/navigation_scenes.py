"""Small worlds and a drive loop for the navigation tests."""

import dataclasses

import numpy as np

from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.skill import Status
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.site import OccupancyMap, load_robot

NOMAD, TURTLEBOT = load_robot(), load_robot("turtlebot")
FLAWLESS = dataclasses.replace(
    NOMAD,
    sensors=tuple(
        dataclasses.replace(ring, noise_m=0, noise_fraction=0, fault_rate=0)
        for ring in NOMAD.sensors
    ),
)


def room(*boxes, size=(10, 6), cell=0.05, origin=(0.0, 0.0, 0.0)):
    """A walled room with boxes (left, right, bottom, top), in metres from its corner."""
    solid = np.ones((round(size[1] / cell), round(size[0] / cell)), np.int8)
    solid[1:-1, 1:-1] = 0
    for box in boxes:
        left, right, bottom, top = (round(edge / cell) for edge in box)
        solid[bottom:top, left:right] = 1
    return OccupancyMap(solid * np.int8(100), cell, origin)


# A wall across x = 5, with doors at y = 1..2 and y = 4..5.
WALL = [(5, 5.1, 0, 1), (5, 5.1, 2, 4), (5, 5.1, 5, 6)]
LOW_DOOR, HIGH_DOOR = (5, 5.1, 1, 2), (5, 5.1, 4, 5)


def driver_in(map_, start, world=None, robot=NOMAD, policy="shipped", seed=1):
    return SimulatedDriver(map_, robot, start, seed, load_pilot(policy, robot), world)


def finish(driver, seconds=300):
    """Tick until the errand ends, and return its last step."""
    for _ in range(round(seconds * driver.base.robot.control_hz)):
        if (step := driver.tick()).status is not Status.RUNNING:
            return step
    raise AssertionError("the errand never ended")
