"""Driving a list of routes with the whole stack, and scoring them by the true poses."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from postman_robot.learning.kernel import Array
from postman_robot.navigation.pilots import Pilot
from postman_robot.navigation.route import SPACING_M
from postman_robot.navigation.skill import Status
from postman_robot.sensing.pose import Pose
from postman_robot.simulation.buildings import draw_routes
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.site import InputError, OccupancyMap, RobotProfile
from postman_robot.site.table import read_table

SUCCESS_M = 0.3
_COLUMNS = ("start_x", "start_y", "start_yaw", "goal_x", "goal_y")


class Route(NamedTuple):
    """An errand to try. `shortest_m` is NaN when it is not known."""

    number: int
    start: Pose
    goal: tuple[float, float]
    shortest_m: float


@dataclass(frozen=True)
class Trial:
    """How a route went. `failure` is "" for a success."""

    route: Route
    track: Array  # rows of time, x, y, yaw and whether the body touched anything
    errors: Array  # metres between the localiser's position and the true one
    guarded: int  # cycles in which the guard stepped in
    recoveries: int
    failure: str


def read_routes(path: Path, world: OccupancyMap, robot: RobotProfile) -> list[Route]:
    """Read a CSV of route, start_x, start_y, start_yaw, goal_x, goal_y and perhaps shortest_m."""
    table = read_table(path, {"route": int} | dict.fromkeys(_COLUMNS, float))
    if not len(table):
        raise InputError(path, "there are no routes")
    try:
        shortest = read_table(path, {"shortest_m": float})["shortest_m"]
    except InputError as error:
        if "no header row" not in str(error):
            raise
        shortest = np.full(len(table), math.nan)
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


def run_trial(
    map_: OccupancyMap,
    world: OccupancyMap,
    robot: RobotProfile,
    pilot: Pilot,
    route: Route,
    seed: int,
) -> Trial:
    """Drive one route from rest to rest."""
    own_seed = int(np.random.SeedSequence([seed, abs(route.number)]).generate_state(1)[0])
    driver = SimulatedDriver(map_, robot, route.start, own_seed, pilot, world)
    driver.go(route.goal)
    base, errors, guarded, recoveries, reason = driver.base, [], 0, 0, ""
    track = [(0.0, *base.true_pose, False)]
    while (step := driver.tick()) or any(base.velocity):
        errors.append(math.dist(track[-1][1:3], driver.localiser.pose[:2]))
        track.append((base.time, *base.true_pose, base.touching))
        guarded += bool(driver.verdict.reason)
        if step and step.status is not Status.RUNNING:
            recoveries, reason = step.recoveries, step.reason
    missed = math.dist(base.true_pose[:2], route.goal) > SUCCESS_M
    failure = "contact" if base.contacts else (reason or "stopped away from the goal") * missed
    return Trial(route, np.array(track), np.array(errors), guarded, recoveries, failure)


def summarise(trials: list[Trial], robot: RobotProfile) -> dict[str, float | None]:
    """Score trials. Pace is the shortest ways' time at top speed over the time that they took."""
    good = [trial for trial in trials if not trial.failure]
    ideal = sum(trial.route.shortest_m for trial in good) / robot.max_speed
    errors = np.concatenate([trial.errors for trial in trials])
    return {
        "routes": len(trials),
        "success": round(len(good) / len(trials), 4),
        "contacts": sum(trial.failure == "contact" for trial in trials),
        "pace": round(float(ideal / sum(t.track[-1, 0] for t in good)), 3) if ideal > 0 else None,
        "guarded_share": round(sum(trial.guarded for trial in trials) / len(errors), 4),
        "recoveries": sum(trial.recoveries for trial in trials),
        "position_error_p99_m": round(float(np.percentile(errors, 99)), 3),
    }
