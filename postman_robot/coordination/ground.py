"""Robots on the errand model as a policy sees them, and what a policy costs there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from postman_robot.coordination.problem import Problem
from postman_robot.coordination.scenes import Scenes, Survey, served, survey, within_range
from postman_robot.learning.arrays import Flags, Floats
from postman_robot.simulation.errands import Runs, run_errands, start_runs

Ranking = Callable[[Problem, Survey, Scenes], Floats]
_MOST_BUNDLES_A_TRIP = 20  # at one office; more are drawn as fewer and larger ones, for speed
_MOST_WAITS_A_TRIP = 10


@dataclass(frozen=True)
class Ground:
    """A problem, and the robots that practise on it."""

    problem: Problem
    survey: Survey
    runs: Runs

    @classmethod
    def of(cls, problem: Problem, robots: int, seed: int) -> "Ground":
        """Start robots on a problem, less the mail that they cannot reach."""
        problem = problem._replace(rates=problem.rates * served(problem))
        least = np.ceil(problem.rates * survey(problem).trip_s / _MOST_BUNDLES_A_TRIP)
        problem = problem._replace(batches=np.maximum(problem.batches, least))
        return cls(problem, survey(problem), start_runs(problem, robots, seed))

    def look(self) -> tuple[Scenes, Flags]:
        """What each robot sees, and which errands its battery allows."""
        problem, runs = self.problem, self.runs
        phases = np.zeros_like(runs.waiting)
        if (timed := problem.periodic & (problem.rates > 0)).any():
            ahead_s = runs.next_bundle_s[:, timed] - runs.time[:, None]
            phases[:, timed] = 1 - ahead_s * (problem.rates / problem.batches)[timed]
        errand_s = problem.errand_s[runs.here]
        scenes = Scenes(runs.here, errand_s, runs.waiting, phases, runs.carried, runs.battery)
        return scenes, within_range(problem, errand_s, runs.battery[:, None])


def span_s(problem: Problem, trips: int) -> float:
    """The seconds of so many typical trips, or fewer where they could hold very many waits."""
    return trips * min(survey(problem).trip_s, _MOST_WAITS_A_TRIP * float(problem.errand_s[0, 0]))


def mean_cost(problem: Problem, rank: Ranking, robots: int, seconds: float, seed: int) -> float:
    """The cost a second of always taking the best-ranked errand. A seed fixes the mail."""
    ground = Ground.of(problem, robots, seed)
    cost = 0.0
    while (left_s := seconds - ground.runs.time).max() > 0:
        scenes, allowed = ground.look()
        indexes = np.where(allowed, rank(ground.problem, ground.survey, scenes), -np.inf)
        took_s, costs = run_errands(ground.problem, ground.runs, indexes.argmax(1))
        cost += costs @ np.clip(left_s / took_s, 0, 1)
    return float(cost / robots / seconds)
