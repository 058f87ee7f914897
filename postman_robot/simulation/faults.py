"""Faults of a base, on demand, to see what the rest of the stack makes of them."""

import math

import numpy as np
from numpy.typing import NDArray

from postman_robot.sensing.pose import compose
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Pose

FAULTS = ("ring_silent", "ring_stuck", "odometry_nan", "odometry_jump", "clock_pause", "clock_back")
FAULT_S = 5.0


class BaseFaults:
    """A ring fault hits the first ring of the profile. A fault that lasts does so for FAULT_S."""

    def __init__(self, robot: RobotProfile, seed: int) -> None:
        self._cycles = round(FAULT_S * robot.control_hz)
        self._ring = robot.ring_slices[robot.sensors[0].name]
        self._rng = np.random.default_rng(seed)
        self._cycles_left = dict.fromkeys(FAULTS, 0)
        self._last_ranges = np.full(robot.beams, np.nan)
        self._odometry_frame: Pose = (0.0, 0.0, 0.0)

    def start(self, kind: str) -> str:
        """Begin a fault, and say so."""
        self._cycles_left[kind] = self._cycles
        return f"injected {kind}"

    def take(self, kind: str) -> bool:
        """Say whether a fault that strikes once is due."""
        due, self._cycles_left[kind] = self._cycles_left[kind] > 0, 0
        return due

    def spoil(
        self, odometry: Pose, ranges: NDArray[np.float64]
    ) -> tuple[Pose, NDArray[np.float64]]:
        """Return one cycle's readings as the faulty base gives them."""
        ranges = ranges.copy()
        if self._lasts("ring_stuck"):
            ranges[self._ring] = self._last_ranges[self._ring]
        np.copyto(self._last_ranges, ranges, where=~np.isnan(ranges))
        if self._lasts("ring_silent"):
            ranges[self._ring] = np.nan
        if self.take("odometry_jump"):
            x, y, yaw = self._rng.uniform(-3, 3, 3).tolist()
            self._odometry_frame = x, y, yaw
        if self._lasts("odometry_nan"):
            return (math.nan, math.nan, math.nan), ranges
        return compose(self._odometry_frame, odometry), ranges

    def _lasts(self, kind: str) -> bool:
        left = self._cycles_left[kind]
        self._cycles_left[kind] = max(0, left - 1)
        return left > 0
