"""The guard: fixed rules between the skill and the wheels, which only ever slow the robot."""

import math
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.tables import beam_table, body_record, require_beams
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Velocity

STALE_S = 0.3  # for commands, and for each ring beyond its own sweep
MARGIN_M = 0.05  # kept clear round the body
CREEP_M_S, CREEP_MARGIN_M = 0.08, 0.03
BUMP_HOLD_S = 3.0  # after a bumper is released
STOP = (0.0, 0.0)


class Verdict(NamedTuple):
    """What the wheels may do, and why that is less than was asked ("" if it is not)."""

    velocity: Velocity
    reason: str


class Guard:
    """Holds the speed to one from which the robot can stop short of everything it senses."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._body, self._beams = robot, body_record(robot), beam_table(robot)
        self._sees = {way: (way * self._beams["cos"]).max() > 0.9 for way in (1, -1)}
        self._percept: Percept | None = None
        self._wanted, self._asked_at = STOP, -math.inf
        self._barred_until = {1: -math.inf, -1: -math.inf}  # ahead and astern
        # Compile now, not while the robot moves.
        safe_speed(self._body[0], self._beams, np.zeros(robot.beams), 1.0, 0.0, 0.0, 0.0, 0.0)

    def sense(self, percept: Percept) -> None:
        """Take the newest percept."""
        require_beams(percept.gaps, self._beams)
        self._percept = percept

    def bump(self, time: float, pressed: Array) -> None:
        """Take the state of the bumpers. One that is pressed bars the way until it is released."""
        for way, until in self._barred_until.items():
            if until > time + BUMP_HOLD_S:
                self._barred_until[way] = time + BUMP_HOLD_S
        for bumper in np.asarray(pressed).nonzero()[0]:
            ahead = math.cos(math.tau * bumper / len(pressed))
            for way in (1, -1):
                if way * ahead > -0.1:
                    self._barred_until[way] = math.inf

    def request(self, time: float, velocity: Velocity) -> None:
        """Take the wanted velocity."""
        self._wanted, self._asked_at = (float(velocity[0]), float(velocity[1])), time

    def command(self, time: float) -> Verdict:
        """Decide what the wheels get now."""
        (v, w), percept, robot = self._wanted, self._percept, self._robot
        if v == 0 and w == 0:
            return Verdict(STOP, "")
        if not abs(time - self._asked_at) <= STALE_S + 1e-6:
            return Verdict(STOP, "stale command")
        if not math.isfinite(v + w):
            return Verdict(STOP, "command is not finite")
        if percept is None or not (late := abs(time - percept.time)) <= STALE_S + 1e-6:
            return Verdict(STOP, "stale sensors")
        for ring, age in zip(robot.sensors, percept.ages.tolist(), strict=True):
            if not age + late <= ring.sweep_s + STALE_S + 1e-6:
                return Verdict(STOP, f"stale sensors: {ring.name}")
        way, speed = 1 if v > 0 else -1, min(abs(v), robot.max_speed)
        w = min(max(w, -robot.max_turn_rate), robot.max_turn_rate)
        if speed and time < self._barred_until[way]:
            return Verdict(STOP, "bump")
        moving, turning = map(float, percept.velocity)
        if not math.isfinite(moving + turning):
            return Verdict(STOP, "odometry is not finite")
        seen = self._body[0], self._beams, percept.gaps
        limit = safe_speed(*seen, float(way), moving, turning, float(w), float(late))
        reason = "near obstacle"
        # A turn bends the way that the robot still rolls, whichever way it is asked to go.
        rolls = math.copysign(1, moving)
        rolling = *seen, rolls, moving, turning
        turned = limit if rolls == way else safe_speed(*rolling, float(w), float(late))
        too_fast = turned < abs(moving) - 0.4 * robot.acceleration
        if too_fast and turned < safe_speed(*rolling, 0.0, float(late)):
            return Verdict((way * min(speed, limit), 0.0), reason)  # the turn waits for the brakes
        if limit > CREEP_M_S and time < self._barred_until[-way]:
            limit, reason = CREEP_M_S, "bump"
        elif limit > CREEP_M_S and not self._sees[way]:
            limit, reason = CREEP_M_S, "no sensor faces that way"
        return Verdict((way * limit, w), reason) if speed > limit else Verdict((way * speed, w), "")


@kernel
def _stopping_speed(body: Record, metres: float, lag: float) -> float:
    """Solve v lag + v^2 / 2a = metres."""
    lost = body.acceleration * lag
    return math.sqrt(lost * lost + 2 * body.acceleration * max(metres, 0.0)) - lost


@kernel
def safe_speed(
    body: Record,
    beams: Array,
    gaps: Array,
    way: float,
    v: float,
    turning: float,
    w: float,
    late: float,
) -> float:
    """Return the highest safe speed ahead (`way` 1) or astern (-1).

    The robot moves at (`v`, `turning`) and is asked to turn at `w`. Each echo is taken to come from
    the worst point of its cone, and commands to take a cycle longer than the profile says.
    """
    lag, speed = body.delay + body.period + late, max(way * v, 0.0)
    chord_s = (lag + speed / body.acceleration) / 2
    left, right = max(0.0, turning, w) * chord_s, max(0.0, -turning, -w) * chord_s
    horizon = body.speed * (body.speed / body.acceleration + lag + body.period) + MARGIN_M
    free = creep = math.inf
    for i in range(len(beams)):
        beam = beams[i]
        if gaps[i] > horizon:
            continue
        cos, sin = way * beam.cos, way * beam.sin
        distance = gaps[i] + body.radius
        slack = min(max(beam.half_sin, 0.15) + (left if sin > 0 else right), 1.0)
        free = min(free, _travel(distance, cos, sin, slack, body.radius + MARGIN_M))
        creep = min(creep, _travel(distance, cos, sin, beam.half_sin, body.radius + CREEP_MARGIN_M))
    slowly = min(CREEP_M_S, _stopping_speed(body, creep - speed * lag, lag + body.period))
    steadily = _stopping_speed(body, free, lag + body.period)
    return max(slowly, min(steadily, _stopping_speed(body, free - speed * lag, body.period)))


@kernel
def _travel(distance: float, cos: float, sin: float, slack_sin: float, radius: float) -> float:
    """Return how far a disc can go before it meets a point whose bearing is only roughly known."""
    slack_cos = math.sqrt(1 - slack_sin * slack_sin)
    ahead = distance if cos > slack_cos else distance * (cos * slack_cos + abs(sin) * slack_sin)
    overlap = radius * radius - distance * distance + ahead * ahead
    return ahead - math.sqrt(overlap) if ahead > 0 and overlap > 0 else math.inf
