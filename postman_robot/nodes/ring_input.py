"""One ring's topic, read into its beams."""

import math
import re

import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import LaserScan, Range

from postman_robot.navigation.guard import STALE_S
from postman_robot.nodes.inbox import either_qos
from postman_robot.nodes.shell import Shell
from postman_robot.sensing.readings import StuckRing, read_range, read_scan
from postman_robot.site import SensorRing

BEAM_PATIENCE_S = 3.0


class RingInput:
    """A Range belongs to the beam whose number ends its frame, such as sonar_3."""

    def __init__(self, node: Shell, ring: SensorRing) -> None:
        self.ring, self._stuck = ring, StuckRing(ring)
        kind, depth = (LaserScan, 1) if ring.kind == "lidar" else (Range, 4 * ring.count)
        self._inbox = node.inbox(kind, ring.name, either_qos(depth))
        self._beam_of: dict[str, int] = {}
        self._bad_frame, self._silent_s = "", math.inf
        self._beam_age_s = np.zeros(ring.count)

    def take(self, seconds: float, velocity: tuple[float, float]) -> NDArray[np.float64]:
        """Return the new readings after `seconds` at `velocity`; NaN where there is none."""
        ranges = np.full(self.ring.count, np.nan)
        self._silent_s += seconds
        for message in self._inbox.take():
            self._silent_s = 0.0
            if isinstance(message, LaserScan):
                angles = message.angle_min, message.angle_increment
                limits = message.range_min, message.range_max
                ranges = read_scan(self.ring, message.ranges, *angles, *limits)
            elif (beam := self._beam(message.header.frame_id)) is not None:
                ranges[beam] = read_range(message.range, message.min_range, message.max_range)
        self._stuck.watch(ranges, velocity[0] * seconds, velocity[1] * seconds)
        self._beam_age_s = np.where(np.isnan(ranges), self._beam_age_s + seconds, 0.0)
        # One dead ranger is a blind side, which is as unsafe as a dead ring.
        if self._stuck.stuck or self._dead_beams():
            ranges[:] = math.nan
        return ranges

    def fault(self) -> str:
        """Say why the ring gives no readings."""
        name, dead = self.ring.name, self._dead_beams()
        if self._silent_s > self.ring.sweep_s + STALE_S / 2:
            return self._inbox.why_silent()
        if self._stuck.stuck:
            return f"{name} is stuck: its readings stay the same while the robot moves"
        if self._bad_frame:
            last = self.ring.count - 1
            return f"{name}: frame '{self._bad_frame}' must end in a number from 0 to {last}"
        if 0 < len(dead) < self.ring.count:
            return f"{name}: sensor {dead[0]} is silent or sends only NaN"
        return f"{name} sends only NaN"

    def _dead_beams(self) -> list[int]:
        if self.ring.kind == "lidar":
            return []
        dead = self._beam_age_s > BEAM_PATIENCE_S + 2 * self.ring.sweep_s
        return list(dead.nonzero()[0])

    def _beam(self, frame: str) -> int | None:
        if frame not in self._beam_of:
            numbers = re.findall(r"\d{1,6}", frame) or ["-1"]
            beam = 0 if self.ring.count == 1 else int(numbers[-1])
            if not 0 <= beam < self.ring.count:
                self._bad_frame = frame
                return None
            self._beam_of[frame] = beam
        return self._beam_of[frame]
