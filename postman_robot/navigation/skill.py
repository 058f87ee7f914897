"""The navigation skill: plan, let a pilot drive, go round what is sensed, and know when to stop."""

import math
from collections.abc import Generator
from enum import Enum
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.navigation.course import Course
from postman_robot.navigation.follower import turn_toward
from postman_robot.navigation.guard import CREEP_M_S, MARGIN_M, STOP
from postman_robot.navigation.pilots import Pilot
from postman_robot.navigation.planner import FOUND, SEARCHING
from postman_robot.navigation.route import Guide
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.pose import relative, wrap
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose, Velocity

ARRIVED_M, ARRIVED_RAD = 0.18, 0.06
STUCK_S, MAP_FREE_STUCK_S = 3.0, 400.0  # without progress
PROGRESS_M = 0.1
WAIT_S, BACK_OFF_S = 2.0, 2.0
MOST_RECOVERIES, MOST_DEAD_ENDS = 10, 5  # in a row, without getting nearer

Moves = Generator[Velocity, None, None]  # one velocity a cycle


class Status(Enum):
    """How an errand stands."""

    RUNNING = "running"
    ARRIVED = "arrived"
    ABORTED = "aborted"


class Step(NamedTuple):
    """One cycle's outcome. `reason` says why the errand was aborted."""

    velocity: Velocity
    status: Status
    reason: str
    distance_remaining: float
    recoveries: int


class _Abort(Exception):
    """The errand cannot be done."""


def roomiest_bearing(distances: Array) -> float:
    """Return the bearing that leads away from the nearest things; astern, if all is equal."""
    angles = np.linspace(0, math.tau, len(distances), endpoint=False)
    closing = np.maximum(np.cos(angles[:, None] - angles) + 0.3, 1e-3)
    room = (np.clip(distances, 0.01, 0.3) / closing).min(1)
    return wrap(float(angles[(room * (1 - 0.05 * np.cos(angles))).argmax()]))


class Skill:
    """Drives to one goal at a time. Call `step` once a cycle, until it is no longer RUNNING."""

    def __init__(self, map: OccupancyMap, robot: RobotProfile, pilot: Pilot) -> None:
        self._map, self._robot, self._pilot = map, robot, pilot
        self._course = Course(map, robot, pilot.follows_route)
        self._moves: Moves | None = None
        self._status, self._reason = Status.ABORTED, "no goal was given"
        self._remaining, self._recoveries, self._clock, self._last_time = 0.0, 0, 0.0, math.inf

    @property
    def route(self) -> Array:
        """The planned way as map points; empty until the first step has planned it."""
        return self._map.to_world(self._course.route / self._map.resolution)

    def start(self, goal_xy: tuple[float, float], yaw: float | None = None) -> None:
        """Drop the present errand, and head for a point on the map. Turn to `yaw` there."""
        x, y, heading = relative(
            self._map.origin, (float(goal_xy[0]), float(goal_xy[1]), yaw or 0.0)
        )
        self._course.begin((x, y))
        self._pilot.reset(goal_xy)
        self._status, self._reason, self._recoveries = Status.RUNNING, "", 0
        self._moves = self._errand(None if yaw is None else heading)

    def step(self, percept: Percept, pose: Pose) -> Step:
        """Advance the errand by one cycle, given the robot's pose on the map."""
        # A pause between steps, such as an emergency stop, does not count as being stuck.
        self._clock += min(max(percept.time - self._last_time, 0.0), 3 * self._robot.period_s)
        self._last_time, velocity = percept.time, STOP
        if self._moves and math.isfinite(sum(pose) + sum(percept.velocity)):
            self._percept, self._pose = percept, relative(self._map.origin, pose)
            self._course.observe(self._pose, percept.ranges)
            try:
                velocity = next(self._moves)
            except StopIteration:
                self._moves, self._status, self._remaining = None, Status.ARRIVED, 0.0
            except _Abort as abort:
                self._moves, self._status, self._reason = None, Status.ABORTED, str(abort)
        return Step(velocity, self._status, self._reason, self._remaining, self._recoveries)

    def _errand(self, yaw: float | None) -> Moves:
        if not math.isfinite(sum(self._course.goal) + (yaw or 0.0)):
            raise _Abort("the goal is not finite")
        self._remaining = self._to_goal()
        if self._remaining > ARRIVED_M:
            if not self._course.goal_has_room():
                raise _Abort("the goal is off the map, in a wall or too near one")
            if not (yield from self._plan_or_forget()):
                raise _Abort("the map has no way to the goal that is wide enough")
        nearest, failures, dead_ends, stuck_at = math.inf, 0, 0, (math.inf, math.inf)
        while not (yield from self._drive()):
            if self._remaining < nearest - 1.0:
                nearest, failures, dead_ends = self._remaining, 0, 0
            failures, self._recoveries = failures + 1, self._recoveries + 1
            if failures > MOST_RECOVERIES or not self._pilot.follows_route:
                raise _Abort("stuck: the robot makes no progress")
            again, stuck_at = math.dist(stuck_at, self._pose[:2]) < 0.4, self._pose[:2]
            if again:
                self._course.avoid_next(self._pose)
            if again or self._percept.distances.min() < MARGIN_M:
                yield from self._back_off()
            if not (yield from self._plan()):
                dead_ends += 1
                if dead_ends > MOST_DEAD_ENDS:
                    raise _Abort("blocked: every way to the goal is closed by an obstacle")
                yield from self._hold(STOP, WAIT_S)
                yield from self._plan_or_forget()
        if yaw is not None:
            yield from self._face(yaw)

    def _plan(self) -> Generator[Velocity, None, bool]:
        self._course.begin_search(self._pose)
        while (outcome := self._course.search()) == SEARCHING:
            yield STOP
        return outcome == FOUND

    def _plan_or_forget(self) -> Generator[Velocity, None, bool]:
        """Plan on the bare map if what was sensed closes every way, since that may move."""
        if (yield from self._plan()):
            return True
        self._course.obstacles.forget()
        return (yield from self._plan())

    def _drive(self) -> Generator[Velocity, None, bool]:
        """Let the pilot drive. Return True at rest on the goal, and False when stuck."""
        robot, best, since = self._robot, math.inf, self._clock
        patience = STUCK_S if self._pilot.follows_route else MAP_FREE_STUCK_S
        patience += 2 * PROGRESS_M / robot.max_speed
        # Detours excuse a rise in the distance left, so they need a limit of their own.
        deadline = self._clock + 20 * patience + 4 * self._course.length / robot.max_speed
        while self._clock < min(since + patience, deadline):
            v = abs(self._percept.velocity[0])
            coast = v * (robot.command_delay_s + v / (2 * robot.acceleration))
            left = max(self._to_goal(), self._remaining - 0.3)  # a wall may lie between
            if left <= (ARRIVED_M if v < 0.02 else coast + ARRIVED_M / 2):
                yield from self._settle()
                if self._to_goal() <= ARRIVED_M:
                    return True
                continue
            best += self._course.repair(self._pose, self._clock)
            guide = self._course.guide(self._pose)
            self._remaining = guide.remaining
            bearing = math.atan2(guide.points[1, 1], guide.points[1, 0])
            if (left := guide.remaining + 0.5 * abs(bearing)) < best - PROGRESS_M:
                best, since = left, self._clock
            yield self._approach(guide, *self._pilot.steer(self._percept, guide))
        return False

    def _approach(self, guide: Guide, v: float, w: float) -> Velocity:
        """Keep slow enough that the goal never falls inside the turning circle."""
        if self._pilot.follows_route and guide.remaining < 1.0:
            x, y = guide.goal
            v = min(v, 0.8 * self._robot.max_turn_rate * (x * x + y * y) / (2 * abs(y) + 1e-9))
        return v, w

    def _back_off(self) -> Moves:
        """Turn the front or the back to where there is most room, and creep that way."""
        bearing = roomiest_bearing(self._percept.distances)
        way = 1 if abs(bearing) < math.pi / 2 else -1
        yield from self._face(self._pose[2] + bearing + math.pi * (way < 0))
        yield from self._hold((way * CREEP_M_S, 0.0), BACK_OFF_S)

    def _face(self, yaw: float) -> Moves:
        deadline = self._clock + 10 + math.tau / self._robot.max_turn_rate
        while abs(wrap(yaw - self._pose[2])) > ARRIVED_RAD:
            while abs(error := wrap(yaw - self._pose[2])) > ARRIVED_RAD / 2:
                if self._clock > deadline:
                    raise _Abort("stuck: the robot cannot turn")
                error -= self._percept.velocity[1] * self._robot.command_delay_s
                yield 0.0, turn_toward(error, self._robot)
            yield from self._settle()

    def _settle(self) -> Moves:
        """Brake until the commands under way have run out, and the robot is at rest."""
        robot = self._robot
        yield from self._hold(STOP, robot.command_delay_s + 1.5 * robot.period_s)
        deadline = self._clock + 1 + robot.max_speed / robot.acceleration
        while max(map(abs, self._percept.velocity)) > 0.02 and self._clock < deadline:
            yield STOP

    def _hold(self, velocity: Velocity, seconds: float) -> Moves:
        until = self._clock + seconds
        while self._clock < until:
            yield velocity

    def _to_goal(self) -> float:
        return math.dist(self._pose[:2], self._course.goal)
