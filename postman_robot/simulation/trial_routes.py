"""The routes that a navigator is scored on, drawn or read from a CSV file."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.navigation.route import SPACING_M
from postman_robot.simulation.buildings import draw_routes
from postman_robot.site import InputError, OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose
from postman_robot.site.table import read_table

_COLUMNS = ("start_x", "start_y", "start_yaw", "goal_x", "goal_y")


class Route(NamedTuple):
    """An errand to try. `shortest_m` is NaN when it is not known."""

    number: int
    start: Pose
    goal: tuple[float, float]
    shortest_m: float


def read_routes(path: Path, world: OccupancyMap, robot: RobotProfile) -> list[Route]:
    """Read a CSV of route, start_x, start_y, start_yaw, goal_x, goal_y and perhaps shortest_m."""
    table = read_table(path, {"route": int} | dict.fromkeys(_COLUMNS, float), {"shortest_m": float})
    if not len(table):
        raise InputError(path, "there are no routes")
    shortest = table.columns.get("shortest_m", np.full(len(table), math.nan))
    routes: dict[int, Route] = {}
    for row, number in enumerate(table["route"].tolist()):
        x, y, yaw, goal_x, goal_y = (float(table[name][row]) for name in _COLUMNS)
        if number in routes:
            raise table.error(row, f"route {number} is repeated")
        if (cell := world.cell((x, y))) is None or world.clearance[cell] < robot.radius_m:
            raise table.error(row, f"route {number} starts off the map, in a wall or against one")
        routes[number] = Route(number, (x, y, yaw), (goal_x, goal_y), float(shortest[row]))
    return list(routes.values())


def random_paths(world: OccupancyMap, robot: RobotProfile, count: int, seed: int) -> list[Array]:
    """Return `count` planned ways between random spots, as map points. People can walk them."""
    random = np.random.default_rng([seed, 7])
    paths: list[Array] = []
    while len(paths) < count:
        if not (more := draw_routes(random, world, robot, count - len(paths) + 10)):
            raise InputError(world.path or "map", "the robot has no room for a route of 1 m")
        paths += [world.to_world(path / world.resolution) for path in more]
    return paths[:count]


def random_routes(world: OccupancyMap, robot: RobotProfile, count: int, seed: int) -> list[Route]:
    """Draw routes. Their `shortest_m` is that of the planned way, which keeps clear of walls."""
    yaws = np.random.default_rng([seed, 8]).uniform(-math.pi, math.pi, count)
    return [
        Route(i, (path[0, 0], path[0, 1], yaws[i]), tuple(path[-1]), (len(path) - 1) * SPACING_M)
        for i, path in enumerate(random_paths(world, robot, count, seed))
    ]
