"""The route of one errand, kept clear of the obstacles found on the way, in the grid's frame."""

import math

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.navigation.obstacles import Obstacles
from postman_robot.navigation.planner import FOUND, Planner, clearance_at
from postman_robot.navigation.route import LOOK_AHEAD_M, SPACING_M, Guide, follow, respace
from postman_robot.sensing.pose import relative
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Point, Pose

SEARCH_BUDGET, REPAIR_BUDGET = 200_000, 4000  # places a cycle: about 40 ms and 1 ms
REPAIR_EVERY_S = 0.35
REJOIN_M, DETOUR_M = 4.0, 6.0  # a repair meets the route this far on, at this much extra cost
CROWDED_M = 0.25  # a gap to a new obstacle that calls for a repair


class Course:
    """Plans, repairs and follows a route. If not `planned`, it is the straight line to the goal."""

    def __init__(self, map_: OccupancyMap, robot: RobotProfile, planned: bool) -> None:
        self._radius, self._beams, self._planned = robot.radius_m, robot.beams, planned
        self._turning_radius = robot.max_speed / robot.max_turn_rate
        self._planner = Planner(map_, robot)
        self.obstacles = Obstacles(self._planner, robot)
        self._rehearse()
        self.begin((0.0, 0.0))

    def _rehearse(self) -> None:
        """Call every kernel once, so that none is first compiled while the robot is moving."""
        planner, pose = self._planner, (0.0, 0.0, 0.0)
        planner.begin(pose[:2], pose[:2])
        planner.advance(1)
        self.goal, self.route, self._index = pose[:2], planner.route(), 0
        self.goal_has_room()
        self.guide(pose)
        self.obstacles.observe(pose, np.full(self._beams, math.nan))
        self.avoid_next(pose)
        self.obstacles.apply()
        planner.cost(self.route)
        _crowded(self.route, planner.clearance, planner.mapped, planner.cell, self._radius)

    def begin(self, goal: Point) -> None:
        """Start afresh for another goal."""
        self.goal, self.route, self._index = goal, np.zeros((0, 2)), 0
        self._repair_at = -math.inf
        self.obstacles.forget()

    @property
    def length(self) -> float:
        """Metres of route from the robot's last place on it."""
        return (len(self.route) - self._index) * SPACING_M

    def goal_has_room(self) -> bool:
        """Say whether the robot could stand on the goal, by the map."""
        return clearance_at(self._planner.mapped, self._planner.cell, *self.goal) >= self._radius

    def observe(self, pose: Pose, ranges: Array) -> None:
        """Look for obstacles that the map lacks."""
        if self._planned:
            self.obstacles.observe(pose, ranges)

    def avoid_next(self, pose: Pose) -> None:
        """Take it that something unseen bars the route, just in front of the robot."""
        x, y = self.guide(pose).points[0]
        reach, onward = self._radius + 0.05, pose[2] + math.atan2(y, x)
        for angle in (onward - 0.5, onward, onward + 0.5):
            self.obstacles.feel(
                pose[0] + reach * math.cos(angle), pose[1] + reach * math.sin(angle)
            )

    def begin_search(self, pose: Pose) -> None:
        """Start to plan the whole way from `pose`."""
        self.obstacles.apply()
        self._planner.begin(pose[:2], self.goal)
        if not self._planned:
            self.route = respace(np.array([pose[:2], self.goal]))

    def search(self) -> int:
        """Plan for one cycle. Return SEARCHING, FOUND or NO_WAY; the last keeps the old route."""
        if not self._planned:
            return FOUND
        outcome = self._planner.advance(SEARCH_BUDGET)
        if outcome == FOUND:
            self.route, self._index = self._planner.route(), 0
        return outcome

    def repair(self, pose: Pose, time: float) -> float:
        """Bend the route round new obstacles if a short detour will do. Return the metres added."""
        if time < self._repair_at or not len(self.route):
            return 0.0
        self._repair_at, planner = time + REPAIR_EVERY_S, self._planner
        rejoin = min(self._index + round(REJOIN_M / SPACING_M), len(self.route) - 1)
        ahead = self.route[self._index : rejoin + 1]
        changed = self.obstacles.apply()
        crowded = changed and _crowded(
            ahead, planner.clearance, planner.mapped, planner.cell, self._radius
        )
        astray = self._planned and math.dist(pose[:2], self.route[self._index]) > 0.8
        if not (crowded or astray):
            return 0.0
        planner.begin(pose[:2], tuple(self.route[rejoin]), 1.5 * REJOIN_M + DETOUR_M)
        if planner.advance(REPAIR_BUDGET) != FOUND:
            return 0.0
        before, detour = self.length, planner.route()
        if not astray and self._effort(pose, ahead) < self._effort(pose, detour):
            return 0.0
        self.route, self._index = np.vstack([detour, self.route[rejoin + 1 :]]), 0
        return self.length - before

    def _effort(self, pose: Pose, points: Array) -> float:
        """Count the turn onto a way too, so that the robot does not dither between two."""
        x, y, _ = relative(pose, (*points[min(8, len(points) - 1)], 0.0))
        return self._planner.cost(points) + self._turning_radius * abs(math.atan2(y, x))

    def guide(self, pose: Pose) -> Guide:
        """Advance along the route, and say how it goes on from `pose`."""
        goal, points = relative(pose, (*self.goal, 0.0))[:2], np.empty((len(LOOK_AHEAD_M), 2))
        if not (self._planned and len(self.route)):
            points[:] = goal
            return Guide(points, goal, math.hypot(*goal))
        self._index, remaining = follow(self.route, self._index, *pose, points)
        return Guide(points, goal, remaining)


@kernel
def _crowded(points: Array, clearance: Array, mapped: Array, cell: float, radius: float) -> bool:
    for point in points:
        room = clearance_at(clearance, cell, point[0], point[1])
        if (
            room < radius + CROWDED_M
            and room < clearance_at(mapped, cell, point[0], point[1]) - 0.02
        ):
            return True
    return False
