"""Weighed behaviours (Buffet, Dutech and Charpillet, AAMAS 2002).

A basic behaviour is learned alone, on one small configuration of objects. A scene of any size is
split into every configuration that some behaviour applies to, and their advice is mixed with one
weight per behaviour.

The mixes take the advice as arrays with a row per configuration, so it may come from tables,
networks or anything else, and they can be called from Python or from Numba:

- ``behaviours[c]``: the behaviour that configuration ``c`` belongs to;
- ``policies[c, a]``: the probability it gives to the scene's action ``a``;
- ``values[c, a]``: what it expects that action to earn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats, Ints


@dataclass(frozen=True)
class BasicBehaviour:
    """A stochastic policy and its values, with a row per percept of one object of each kind."""

    kinds: tuple[str, ...]
    policy: Floats
    values: Floats

    def noisier(self, share: float) -> "BasicBehaviour":
        """The same behaviour, acting at random `share` of the time."""
        return replace(self, policy=(1 - share) * self.policy + share / self.policy.shape[1])


def split_scene(types: Sequence[Sequence[str]], objects: Sequence[str]) -> tuple[Ints, Ints]:
    """Every configuration in a scene (the paper's section 4).

    `types[b]` names the kinds of object that behaviour b attends to, and `objects` the kind of each
    object in the scene. Returns each configuration's behaviour, and its objects' indexes in a row
    padded with -1.
    """
    found = [
        (behaviour, members)
        for behaviour, kinds in enumerate(types)
        for members in product(*([i for i, o in enumerate(objects) if o == kind] for kind in kinds))
        if len(set(members)) == len(members)
    ]
    table = np.full((len(found), max(map(len, types), default=0)), -1, dtype=np.int64)
    for row, (_, members) in zip(table, found, strict=True):
        row[: len(members)] = members
    return np.array([behaviour for behaviour, _ in found], dtype=np.int64), table


@njit(cache=True)
def influence(weights: Floats, behaviours: Ints, values: Floats) -> Floats:
    """Each configuration's share of the mix, in proportion to exp(zeta_b) max_a |Q_b(c, a)|.

    Where nothing is at stake in any of them, they share alike.
    """
    shares = np.empty(len(behaviours))
    largest = weights.max()
    for c, behaviour in enumerate(behaviours):
        stake = 1e-100
        for value in values[c]:
            stake = max(stake, abs(value))
        shares[c] = np.exp(max(weights[behaviour] - largest, -300.0)) * stake
    total = shares.sum()
    for c in range(len(shares)):
        shares[c] /= total
    return shares


@njit(cache=True)
def mix(weights: Floats, behaviours: Ints, policies: Floats, values: Floats) -> Floats:
    """The probability of each action (the paper's section 5); uniform in an empty scene."""
    actions = policies.shape[1]
    if len(behaviours) == 0:
        return np.full(actions, 1 / actions)
    mixed = np.zeros(actions)
    for c, share in enumerate(influence(weights, behaviours, values)):
        for action in range(actions):
            mixed[action] += share * policies[c, action]
    return mixed


@njit(cache=True)
def mix_gradient(
    weights: Floats, behaviours: Ints, policies: Floats, values: Floats, action: int
) -> Floats:
    """The gradient of log `mix(...)[action]` with respect to the weights."""
    probability = mix(weights, behaviours, policies, values)[action]
    gradient = np.zeros(len(weights))
    for c, share in enumerate(influence(weights, behaviours, values)):
        gradient[behaviours[c]] += share * (policies[c, action] / probability - 1)
    return gradient
