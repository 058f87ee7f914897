"""An emulated Nomad in a bare room, for tests."""

import time

import numpy as np

from postman_robot.nomad.emulator import Emulator
from postman_robot.simulation.base import SimulatedBase
from postman_robot.site import OccupancyMap, load_robot


def emulator_in_room(profile="nomad200", pose=(2.0, 3.0, 0.0), side_m=8.0):
    room = OccupancyMap.from_free(np.pad(np.ones((round(side_m * 10) - 2,) * 2, bool), 1), 0.1)
    return Emulator(SimulatedBase(room, load_robot(profile), pose, seed=1))


def eventually(condition, patience_s=30):
    deadline = time.monotonic() + patience_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
    return result
