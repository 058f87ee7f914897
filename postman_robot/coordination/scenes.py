"""What a coordinator sees when it chooses, for many robots at once, and the battery rule."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from postman_robot.coordination.problem import FULL, Problem
from postman_robot.learning.arrays import Flags, Floats, Ints

DRAIN_MARGIN = 1.35  # a battery may drain 30% faster than stated, and a trip may run late
RESERVE_PERCENT = 2.0


class Scenes(NamedTuple):
    """A row per robot. `here` is -1 between places, and `errand_s` is the time to each place.

    `phases` is how far each periodic office is from its last bundle to its next, from 0 to 1.
    """

    here: Ints
    errand_s: Floats
    waiting: Floats
    phases: Floats
    carried: Floats
    battery: Floats


class Survey(NamedTuple):
    """What follows from a problem alone: its scales, and how each place lies among the mail.

    `trip_s` is a typical errand and `letters` a typical load. `trips_to[a, b]` is the way from b to
    a, in such trips. `remoteness` is the mean way to the next letter, and `busyness` the share of
    the mail that comes close by.
    """

    trip_s: float
    letters: float
    trips_to: NDArray[np.float32]
    remoteness: Floats
    busyness: Floats


def survey(problem: Problem) -> Survey:
    """Measure a problem."""
    shares = problem.rates + 1e-12
    shares /= shares.sum()
    apart_s = problem.errand_s.copy()
    np.fill_diagonal(apart_s, 0)
    visits = 0.8 * shares
    visits[[problem.mailbox, problem.charger]] += 0.1
    trip_s = float(visits @ apart_s @ visits / (1 - visits @ visits))
    trips = apart_s / trip_s
    return Survey(
        trip_s,
        float(problem.rates.sum() * trip_s + shares @ problem.batches / 2),
        np.ascontiguousarray(trips.T, np.float32),
        trips @ shares,
        1 / (1 + 9 * trips**2) @ shares,
    )


def needed_percent(problem: Problem, errand_s: Floats) -> Floats:
    """The charge that each errand and the way back may take. The last axis is the place."""
    round_trip_s = errand_s + problem.errand_s[:, problem.charger]
    return DRAIN_MARGIN * problem.drain * round_trip_s + RESERVE_PERCENT


def within_range(problem: Problem, errand_s: Floats, battery: Floats | float) -> Flags:
    """The errands after which the charger is still in reach."""
    allowed = needed_percent(problem, errand_s) <= battery
    allowed[..., problem.charger] = True
    return allowed


def served(problem: Problem) -> Flags:
    """The places that a full battery reaches and comes back from."""
    return within_range(problem, problem.errand_s[problem.charger], FULL)
