"""Invented sites of every kind, on which the shared coordinators are trained."""

import math

import numpy as np

from postman_robot.coordination.problem import Problem
from postman_robot.learning.arrays import Floats

_OFFICE_RANGES, _OFFICE_ODDS = ((2, 8), (1, 64), (64, 500)), (0.33, 0.62, 0.05)


def random_problem(rng: np.random.Generator, offices: int | None = None) -> Problem:
    """Draw a building, its mail and a battery. The last two places are the mailbox and charger."""

    def between(low: float, high: float) -> float:
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    offices = offices or int(between(*rng.choice(_OFFICE_RANGES, p=_OFFICE_ODDS)))
    trip_s = between(25, 100)
    errand_s = _layout(rng, offices + 2, trip_s)
    np.fill_diagonal(errand_s, 10 if rng.random() < 0.7 else round(between(3, 30)))

    style = rng.choice(("single", "bundled", "periodic", "mixed"), p=(0.25, 0.5, 0.1, 0.15))
    batches = np.full(offices, round(between(2, 25)) if style == "bundled" else 1, float)
    periodic = np.full(offices, style == "periodic")
    if style == "mixed":
        batches, periodic = rng.choice((1.0, 1, 3, 6), offices), rng.random(offices) < 0.2
    bundles_per_trip = between(0.08, 2) if style == "bundled" else between(0.3, 15)
    bundles_per_trip *= 0.2 if rng.random() < 0.1 else 1
    shares = rng.lognormal(0, rng.uniform(0.1, 1.3), offices)
    rates = batches * shares / shares.sum() * bundles_per_trip / trip_s

    farthest_s = errand_s[-1].max()
    range_s = max(3.5 * farthest_s, trip_s * between(6, 20 if rng.random() < 0.35 else 300))
    return Problem(
        errand_s,
        np.append(rates, (0, 0)),
        np.append(batches, (1, 1)),
        np.append(periodic, (False, False)),
        offices,
        offices + 1,
        float(100 / range_s),
        rng.uniform(10, 80),
        float(100 / range_s * between(3, 40)) if rng.random() < 0.25 else math.inf,
        0.5 if rng.random() < 0.7 else between(0.1, 3),
        0.2 if rng.random() < 0.7 else between(0.01, 10),
    )


def _layout(rng: np.random.Generator, places: int, trip_s: float) -> Floats:
    """Whole seconds between rooms on an open floor, a grid of corridors or one long corridor."""
    points = rng.random((places, 2)) * (1, rng.uniform(0.2, 1))
    offsets = np.abs(points[:, None] - points)
    apart = np.linalg.norm(offsets, ord=rng.choice((1, 2)), axis=2)
    doors = rng.random(places) * rng.uniform(0.02, 0.4)
    apart += doors[:, None] + doors
    return np.ceil(apart * trip_s / apart[np.triu_indices(places, 1)].mean())
