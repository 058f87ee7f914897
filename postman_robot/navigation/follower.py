"""The hand-written baseline: pure pursuit of the route, leaning away from what is near."""

import math

import numpy as np

from postman_robot.navigation.route import Guide
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.tables import SECTORS
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Velocity

SHY_M, SHYNESS = 0.25, 0.8  # the gap below which it leans away, and by how many radians at most
TURN_GAIN = 2.0
CRUISE_RAD, HALT_RAD = 0.25, 0.9  # heading errors for full speed and for turning on the spot


class Follower:
    """Steers for a point on the route, and slows as the heading error grows."""

    follows_route = True

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot

    def reset(self, goal_xy: tuple[float, float]) -> None:
        """It remembers nothing."""

    def steer(self, percept: Percept, guide: Guide) -> Velocity:
        """Return the wanted velocity for this cycle."""
        robot, (v, w) = self._robot, percept.velocity
        near, far = guide.points[:2].tolist()
        blend = min(abs(v) * 1.2, 1.0)
        x, y = (a + blend * (b - a) for a, b in zip(near, far, strict=True))
        error = math.atan2(y, x) - w * robot.command_delay_s
        if abs(error) < HALT_RAD and guide.remaining > 0.4:
            nearness = np.maximum(1 - percept.distances / SHY_M, 0).tolist()
            quarter = SECTORS // 4
            error += SHYNESS * (max(nearness[-quarter:]) - max(nearness[1 : quarter + 1])) / 2
        share = min(max((HALT_RAD - abs(error)) / (HALT_RAD - CRUISE_RAD), 0.0), 1.0)
        return share * robot.max_speed, turn_toward(error, robot)


def turn_toward(error: float, robot: RobotProfile) -> float:
    """Return a turn rate that closes a heading error without overshooting."""
    braking = math.sqrt(robot.turn_acceleration * abs(error))
    return math.copysign(min(TURN_GAIN * abs(error), braking, robot.max_turn_rate), error)
