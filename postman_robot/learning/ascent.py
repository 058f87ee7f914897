"""Gradient ascent on a few weights, from any rollout."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from postman_robot.learning.arrays import Floats


def likelihood_gradient(scores: Floats, rewards: Floats, memory: float) -> Floats:
    """The gradient of the mean reward, from one run of a stochastic policy (GPOMDP).

    `scores[t]` is the gradient of the log probability of the action that earned `rewards[t]`.
    An action is credited with later rewards, discounted by `memory` a step.
    """
    credit = rewards - rewards.mean()
    for step in range(len(credit) - 2, -1, -1):
        credit[step] += memory * credit[step + 1]
    return np.asarray(credit @ scores / len(rewards))


def perturbation_gradient(
    rollout: Callable[[Floats, int], float],
    weights: Floats,
    rng: np.random.Generator,
    spread: float = 0.5,
) -> Floats:
    """The gradient of `rollout(weights, seed)`, a reward, from two rollouts (SPSA).

    The rollout may be anything, a greedy choice or a memory included. Both get the same seed, so
    that luck cancels.
    """
    nudge = spread * rng.choice((-1.0, 1.0), len(weights))
    seed = int(rng.integers(2**31))
    return (rollout(weights + nudge, seed) - rollout(weights - nudge, seed)) / (2 * nudge)


def ascend(
    gradient: Callable[[Floats], Floats], start: ArrayLike, rounds: int, step: float = 0.5
) -> Floats:
    """Climb a noisy gradient. Moves start at about `step`, whatever its scale, and shrink."""
    weights = np.array(start, dtype=np.float64)
    power = 0.0
    for done in range(rounds):
        slope = gradient(weights)
        power += (float(np.mean(slope**2)) - power) / min(done + 1, 10)
        if power > 0:
            weights = weights + step * (1 - done / rounds) * slope / np.sqrt(power)
    return weights
