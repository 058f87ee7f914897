"""From Gazebo's exact rays and contacts to the rings and bumpers of a robot profile."""

import math
from typing import Any

import numpy as np

from postman_robot.gazebo.model import RAYS, ray_angles
from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.learning.streams import new_stream
from postman_robot.sensing.pose import compose, relative
from postman_robot.sensing.tables import beam_table
from postman_robot.simulation.body import reading
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Pose, Velocity


class GazeboReadings:
    """What `SimulatedBase` offers, from the relay's cycles, with the same sensor faults.

    A run that follows another starts from that one's `time`, `odometry` and `contacts`.
    """

    def __init__(
        self,
        robot: RobotProfile,
        seed: int,
        time: float = 0.0,
        odometry: Pose = (0.0, 0.0, 0.0),
        contacts: int = 0,
    ) -> None:
        self._robot, self._beams, self._stream = robot, beam_table(robot), new_stream([seed, 0])
        self._cones = _cones(robot)
        self._start_s, self._origin, self._cycles = time, odometry, 0
        self.time, self.odometry, self.contacts, self.touching = time, odometry, contacts, False

    def update(self, cycle: dict[str, Any]) -> None:
        """Take in one cycle."""
        if not self._cycles:
            self._start_s += self._robot.period_s - cycle["time"]
        self.time = self._start_s + cycle["time"]
        self.odometry = compose(self._origin, cycle["odometry"])
        self.velocity: Velocity = tuple(cycle["velocity"])
        self.true_pose: Pose = tuple(cycle["true_pose"])
        distances = np.array(cycle["rays"])[self._cones].min(axis=1)
        self.ranges = np.empty(len(distances))
        _sense(self._beams, distances, self._cycles, self._stream, self.ranges)
        self._cycles += 1

        self.contacts += bool(cycle["touches"]) and not self.touching
        self.touching = bool(cycle["touches"])
        touches = (relative(self.true_pose, (x, y, 0.0)) for x, y in cycle["touches"])
        self.bumpers = self._robot.pressed_by(math.atan2(y, x) for x, y, _ in touches)


def _cones(robot: RobotProfile) -> Array:
    """Return, for each beam, the rays that lie in its cone: at the least, the nearest ray."""
    axes = np.concatenate([ring.angles for ring in robot.sensors])
    halves = np.concatenate([np.full(ring.count, ring.cone / 2) for ring in robot.sensors])
    spread = np.linspace(-1, 1, math.ceil(halves.max() / math.pi * RAYS) + 1)
    directions = axes[:, None] + halves[:, None] * spread * (1 - 1e-6)
    return np.round((directions - ray_angles()[0]) / math.tau * RAYS).astype(int) % RAYS


@kernel
def _sense(beams: Array, distances: Array, cycle: int, stream: Array, ranges: Array) -> None:
    for i in range(len(beams)):
        beam, true = beams[i], max(distances[i] - beams[i].offset, 0.0)
        if cycle > 0 and cycle % beam.every != beam.phase:
            ranges[i] = math.nan
        else:
            ranges[i] = reading(beam, true if true < beam.max else math.inf, stream)
