"""Declare a behaviour as an objective with constraints, and derive its reward (thesis, 4.3).

Terms are written over named quantities. Their sum is the thesis's Hamiltonian F, which the
behaviour keeps low. A term may name the errand that answers for it, which makes it part of that
errand's own share of F.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats, Ints

ALL_ERRANDS = -1


@dataclass(frozen=True)
class Cost:
    """A part of the objective: `weight` times the quantity."""

    quantity: str
    weight: float = 1.0
    errand: str | None = None


@dataclass(frozen=True)
class Constraint:
    """Bounds on a quantity, with `penalty` for each unit outside them (an exterior penalty)."""

    quantity: str
    penalty: float
    at_least: float = -math.inf
    at_most: float = math.inf
    errand: str | None = None


class Criterion(NamedTuple):
    """A specification in the form that Numba takes, with an entry per term."""

    quantities: Ints
    errands: Ints
    slopes: Floats
    penalties: Floats
    lows: Floats
    highs: Floats


@dataclass(frozen=True)
class Specification:
    """A behaviour. With `timed`, F counts once for each second that a decision lasts."""

    terms: tuple[Cost | Constraint, ...]
    timed: bool = False

    def adding(self, *terms: Cost | Constraint) -> "Specification":
        """The same behaviour with more terms."""
        return Specification((*self.terms, *terms), self.timed)

    def criterion(self, quantities: Sequence[str], errands: Sequence[str] = ()) -> Criterion:
        """Bind the terms to a world's quantities and errands."""
        numbers = np.array([_numbers(term) for term in self.terms], float).reshape(-1, 4)
        owners = [
            ALL_ERRANDS if term.errand is None else _find("errand", term.errand, errands)
            for term in self.terms
        ]
        return Criterion(
            np.array([_find("quantity", t.quantity, quantities) for t in self.terms], np.int64),
            np.array(owners, np.int64),
            *(column.copy() for column in numbers.T),
        )


def _numbers(term: Cost | Constraint) -> tuple[float, float, float, float]:
    if isinstance(term, Cost):
        if not math.isfinite(term.weight):
            raise ValueError(f"{term} needs a finite weight")
        return term.weight, 0.0, -math.inf, math.inf
    if not (0 <= term.penalty < math.inf and term.at_least <= term.at_most):
        raise ValueError(f"{term} needs a finite penalty of 0 or more, and at_least <= at_most")
    return 0.0, term.penalty, term.at_least, term.at_most


def _find(kind: str, name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise ValueError(f"unknown {kind} '{name}'; choose from {', '.join(names)}")
    return names.index(name)


@njit(cache=True)
def hamiltonian(criterion: Criterion, state: Floats, errand: int) -> float:
    """F (equation 4.2), or one errand's share of it (section 5.5).

    Every errand has the terms that name none in its share: its choice may affect them.
    """
    total = 0.0
    for term, owner in enumerate(criterion.errands):
        if errand == ALL_ERRANDS or owner in (errand, ALL_ERRANDS):
            value = state[criterion.quantities[term]]
            excess = max(criterion.lows[term] - value, value - criterion.highs[term], 0.0)
            total += criterion.slopes[term] * value + criterion.penalties[term] * excess
    return total


@njit(cache=True, inline="always")
def reinforcement(before: float, after: float, largest: float) -> float:
    """The fall in F, or in F x duration (equation 4.3), scaled so that `largest` gives 0.1.

    It is held within +-0.1, which keeps sigmoid units from overshooting.
    """
    return 0.1 * min(max((before - after) / largest, -1.0), 1.0)
