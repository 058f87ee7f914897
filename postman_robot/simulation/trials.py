"""Driving a list of routes with the whole stack, and scoring them by the true poses."""

import math
from dataclasses import dataclass

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.navigation.pilots import Pilot
from postman_robot.navigation.skill import Status
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.simulation.trial_routes import Route
from postman_robot.site import OccupancyMap, RobotProfile

SUCCESS_M = 0.3


@dataclass(frozen=True)
class Trial:
    """How a route went. `failure` is "" for a success."""

    route: Route
    track: Array  # rows of time, x, y, yaw and whether the body touched anything
    errors: Array  # metres between the localiser's position and the true one
    guarded: int  # cycles in which the guard stepped in
    recoveries: int
    failure: str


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
