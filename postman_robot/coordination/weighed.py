"""The `weighed` policy: collect, post and charge, each learned alone, mixed by three weights.

Each behaviour tends one pile: an office's letters, the letters carried, or the battery's cost. It
sees the pile as it will be on arrival and the way there, and either goes or leaves it for now.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from tqdm import tqdm

from postman_robot.coordination.ground import mean_cost, span_s
from postman_robot.coordination.problem import FULL, Problem
from postman_robot.coordination.scenes import Scenes, Survey, survey
from postman_robot.learning.arrays import Floats, Ints
from postman_robot.learning.ascent import ascend, perturbation_gradient
from postman_robot.learning.weighing import mix

COLLECT, POST, CHARGE = range(3)
GO, LEAVE = range(2)
PILES = np.append(0, 2 ** np.arange(-3, 14.0))
TRIPS = np.arange(0, 4.01, 0.25)
HORIZON_TRIPS = 0.8  # a reward this far off is worth 1/e
_SWEEPS, _SOFTNESS = 300, 0.3
_ROUNDS, _ROBOTS, _TRIPS_A_ROLLOUT, _ROLLOUT_WORK = 30, 32, 200, 40_000


@dataclass(frozen=True)
class WeighedPolicy:
    """`values[behaviour, pile, trips, action]` are the tables, and `weights` the zetas."""

    values: Floats
    weights: Floats

    method = "weighed"
    hysteresis = 0.1

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> "WeighedPolicy":
        """The inverse of `arrays`. A misfit is a ValueError."""
        values = arrays["values"].astype(float).reshape(3, len(PILES), len(TRIPS), 2)
        return cls(values, arrays["weights"].astype(float).reshape(3))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The tables and weights, for a policy file."""
        return {"values": self.values, "weights": self.weights}

    def rank(self, problem: Problem, survey: Survey, scenes: Scenes) -> Floats:
        """The mix's probability for each errand of each scene."""
        behaviours = np.full(len(problem.rates), COLLECT)
        behaviours[[problem.mailbox, problem.charger]] = POST, CHARGE
        piles = scenes.waiting + problem.rates * scenes.errand_s
        piles[:, problem.mailbox] = problem.carried_weight * scenes.carried
        level = scenes.battery - problem.drain * scenes.errand_s[:, problem.charger]
        # A slow charger is worth staying at until the battery is well clear of the threshold.
        docked = (scenes.here == problem.charger) & (problem.charge < np.inf)
        wanted = np.where(docked, (problem.threshold + FULL) / 2, problem.threshold)
        piles[:, problem.charger] = problem.battery_weight * np.maximum(wanted - level, 0)
        return _mix_scenes(
            self.values, self.weights, behaviours, piles, scenes.errand_s / survey.trip_s
        )


def train_weighed(problems: Sequence[Problem], seed: int, rounds: int = _ROUNDS) -> WeighedPolicy:
    """Learn each behaviour alone, and then the weights of their mix on these sites."""
    rng = np.random.default_rng(seed)
    growths = np.concatenate([_growths(problem, rng) for problem in problems], axis=1)
    policy = WeighedPolicy(np.array([learn_behaviour(each, rng) for each in growths]), np.zeros(3))

    def rollout(weights: Floats, mail: int) -> float:
        problem = problems[mail % len(problems)]
        robots = int(np.clip(_ROLLOUT_WORK // len(problem.rates) ** 2, 1, _ROBOTS))
        rank = replace(policy, weights=weights).rank
        cost = mean_cost(problem, rank, robots, span_s(problem, _TRIPS_A_ROLLOUT), mail)
        progress.update()
        return -float(np.log(cost + 1e-9))

    with tqdm(total=2 * rounds, desc="weighed", unit=" rollouts") as progress:
        weights = ascend(lambda at: perturbation_gradient(rollout, at, rng), np.zeros(3), rounds)
    return replace(policy, weights=weights - weights[COLLECT])


def learn_behaviour(growths: Floats, rng: np.random.Generator) -> Floats:
    """Q-learning in a scene with one pile, which grows by one of `growths` while it is left.

    Going earns the pile. Leaving it takes a trip, to a random distance. Every cell of the table
    gets one sampled transition a sweep.
    """
    values = np.zeros((len(PILES), len(TRIPS), 2))
    cells = values.shape[:2]
    for sweep in range(_SWEEPS):
        piles = PILES[:, None] + rng.choice(growths, cells)
        later = _read_all(values, piles.ravel(), rng.uniform(0.3, 1.7, piles.size)).max(1)
        targets = np.empty_like(values)
        targets[..., GO] = PILES[:, None] * np.exp(-TRIPS / HORIZON_TRIPS)
        targets[..., LEAVE] = later.reshape(cells) * np.exp(-1 / HORIZON_TRIPS)
        values += (targets - values) * 2 / (sweep + 2)
    return values


def _growths(problem: Problem, rng: np.random.Generator, count: int = 500) -> Floats:
    """Samples of how much each behaviour's pile grows in a trip."""
    trip_s = survey(problem).trip_s
    offices = np.delete(np.arange(len(problem.rates)), [problem.mailbox, problem.charger])
    bundles = rng.poisson(problem.rates / problem.batches * trip_s, (count, len(problem.rates)))
    letters = bundles * problem.batches
    return np.array(
        [
            letters[np.arange(count), rng.choice(offices, count)],
            problem.carried_weight * letters.sum(1),
            np.full(count, problem.battery_weight * problem.drain * trip_s),
        ]
    )


@njit(cache=True)
def _read(table: Floats, pile: float, trips: float, action: int) -> float:
    """Interpolate a table. Larger piles than it holds carry on in proportion."""
    row = min(max(int(np.log2(pile + 1e-9) + 4), 0), len(PILES) - 2)
    up = (pile - PILES[row]) / (PILES[row + 1] - PILES[row])
    along = min(trips, TRIPS[-1]) / TRIPS[1]
    column = min(int(along), len(TRIPS) - 2)
    out = along - column
    near = (1 - up) * table[row, column, action] + up * table[row + 1, column, action]
    far = (1 - up) * table[row, column + 1, action] + up * table[row + 1, column + 1, action]
    return float((1 - out) * near + out * far)


@njit(cache=True)
def _read_all(table: Floats, piles: Floats, trips: Floats) -> Floats:
    values = np.empty((len(piles), 2))
    for i in range(len(piles)):
        for action in (GO, LEAVE):
            values[i, action] = _read(table, piles[i], trips[i], action)
    return values


@njit(cache=True)
def _mix_scenes(
    tables: Floats, weights: Floats, behaviours: Ints, piles: Floats, trips: Floats
) -> Floats:
    scenes, places = piles.shape
    mixed = np.empty((scenes, places))
    policies, values = np.empty((places, places)), np.empty((places, places))
    for scene in range(scenes):
        for place, behaviour in enumerate(behaviours):
            table, pile, way = tables[behaviour], piles[scene, place], trips[scene, place]
            go, leave = _read(table, pile, way, GO), _read(table, pile, way, LEAVE)
            keen = 1 / (1 + np.exp((leave - go) / (_SOFTNESS * max(go, leave) + 1e-12)))
            keen *= pile > 0
            for errand in range(places):  # a behaviour that leaves its pile cares not where to
                policies[place, errand], values[place, errand] = (1 - keen) / places, leave
            policies[place, place] += keen
            values[place, place] = go
        for place, odds in enumerate(mix(weights, behaviours, policies, values)):
            mixed[scene, place] = odds
    return mixed
