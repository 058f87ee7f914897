"""Keeping one's place along a route, and what a pilot is told of it."""

import math
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel

SPACING_M = 0.1
LOOK_AHEAD_M = (0.4, 0.8, 1.4, 2.2)


class Guide(NamedTuple):
    """The way on, in the robot's frame: x ahead and y to the left, in metres."""

    points: Array  # on the route, LOOK_AHEAD_M further along
    goal: tuple[float, float]
    remaining: float


def respace(points: Array) -> Array:
    """Return the same line with points SPACING_M apart, counted back from its end."""
    steps = np.diff(points, axis=0)
    along = np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])
    wanted = along[-1] - SPACING_M * np.arange(math.ceil(along[-1] / SPACING_M + 1e-9), -1, -1)
    return np.column_stack([np.interp(wanted, along, points[:, axis]) for axis in (0, 1)])


@kernel
def follow(
    route: Array, index: int, x: float, y: float, yaw: float, points: Array
) -> tuple[int, float]:
    """Find the robot's place near `index` and fill in a guide's `points`.

    Return the new index and the metres left, which count a little for being off the route.
    """
    last, best = len(route) - 1, math.inf
    for i in range(max(index - 3, 0), min(index + 9, last)):
        squared = (route[i, 0] - x) ** 2 + (route[i, 1] - y) ** 2
        if squared < best:
            best, index = squared, i
    dx, dy = route[index + 1, 0] - route[index, 0], route[index + 1, 1] - route[index, 1]
    past = ((x - route[index, 0]) * dx + (y - route[index, 1]) * dy) / SPACING_M**2
    place = index + min(max(past, -1.0), 1.0)
    cos, sin, remaining = math.cos(yaw), math.sin(yaw), 0.0
    for k in range(len(LOOK_AHEAD_M)):
        at = min(place + LOOK_AHEAD_M[k] / SPACING_M, last)
        i = min(int(at), last - 1)
        dx = route[i, 0] + (at - i) * (route[i + 1, 0] - route[i, 0]) - x
        dy = route[i, 1] + (at - i) * (route[i + 1, 1] - route[i, 1]) - y
        points[k, 0], points[k, 1] = cos * dx + sin * dy, cos * dy - sin * dx
        if k == 1:
            remaining = math.sqrt(dx * dx + dy * dy) + (last - at) * SPACING_M
    return index, remaining
