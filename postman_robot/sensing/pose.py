"""Planar poses (x, y, yaw). These functions also work inside compiled kernels."""

import math

from numba.extending import register_jitable

from postman_robot.site.geometry import Pose


@register_jitable
def wrap(angle: float) -> float:
    """Bring an angle into [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


@register_jitable
def compose(frame: Pose, local: Pose) -> Pose:
    """Return the pose that is `local` as seen from `frame`."""
    cos, sin = math.cos(frame[2]), math.sin(frame[2])
    x, y = frame[0] + cos * local[0] - sin * local[1], frame[1] + sin * local[0] + cos * local[1]
    return x, y, wrap(frame[2] + local[2])


@register_jitable
def relative(frame: Pose, pose: Pose) -> Pose:
    """Return `pose` as seen from `frame`: the inverse of `compose`."""
    cos, sin = math.cos(frame[2]), math.sin(frame[2])
    x, y = pose[0] - frame[0], pose[1] - frame[1]
    return cos * x + sin * y, cos * y - sin * x, wrap(pose[2] - frame[2])
