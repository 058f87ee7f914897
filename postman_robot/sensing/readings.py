"""Real sensors' readings, made into the beams of a profile by the rules of REP-117."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from postman_robot.site import SensorRing

STUCK_AFTER_M, METRES_PER_RADIAN = 0.3, 0.5


def read_range(metres: float, least: float, most: float) -> float:
    """Return a ranger's reading, with the infinities for what lies outside its limits."""
    if metres < least:
        return -math.inf
    # Many drivers send exactly their maximum for no echo.
    return math.inf if metres >= most > least else metres


def read_scan(
    ring: SensorRing, ranges: ArrayLike, first: float, step: float, least: float, most: float
) -> NDArray[np.float64]:
    """Reduce a scan of any density to the ring's beams, each taking its nearest return."""
    metres = np.array(ranges, float)
    angles = first + step * np.arange(len(metres)) + ring.mount[2]
    # Lidars send 0 for a ray that failed, which says nothing about what is there.
    metres[np.isfinite(metres) & ~(metres >= max(least, 1e-3))] = np.nan
    metres[metres > most] = np.inf
    hit = np.isfinite(metres)
    x = ring.mount[0] + metres[hit] * np.cos(angles[hit])
    y = ring.mount[1] + metres[hit] * np.sin(angles[hit])
    metres[hit], angles[hit] = np.hypot(x, y) - ring.ring_radius_m, np.arctan2(y, x)
    metres[metres > ring.max_m] = np.inf

    spacing = abs(ring.angle_step) or math.tau
    turned = (angles - ring.first_angle) * math.copysign(1, ring.angle_step) + spacing / 2
    beam = np.nan_to_num(turned % math.tau // spacing, nan=ring.count).astype(int)
    beams = np.full(ring.count, np.nan)
    np.fmin.at(beams, beam[beam < ring.count], metres[beam < ring.count])
    return beams


class StuckRing:
    """Notices a ring that goes on repeating itself although the robot has moved."""

    def __init__(self, ring: SensorRing) -> None:
        self._last, self._moved_m = np.full(ring.count, np.nan), 0.0
        # Coarse levels rightly repeat along a wall, but not through a turn.
        self._per_metre = 0.0 if ring.levels else 1.0

    @property
    def stuck(self) -> bool:
        """Whether the ring is not to be believed."""
        return self._moved_m > STUCK_AFTER_M

    def watch(self, ranges: NDArray[np.float64], metres: float, radians: float) -> None:
        """Take one cycle's readings, and how far the robot moved and turned in it."""
        fresh = ~np.isnan(ranges)
        if (ranges[fresh] != self._last[fresh]).any():
            self._last[fresh], self._moved_m = ranges[fresh], 0.0
        elif fresh.any() and np.isfinite(self._last).sum() >= 2:
            self._moved_m += self._per_metre * abs(metres) + METRES_PER_RADIAN * abs(radians)
