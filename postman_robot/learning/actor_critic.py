"""Learn a tabular stochastic policy and its values by policy gradient.

With partial sight the best memoryless policy is stochastic, which Q-learning cannot find.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats, Ints

TRACE_DECAY = 0.87
POLICY_RATE = 0.15
VALUE_RATE = 0.005
ENTROPY_BONUS = 0.01


class Tables(NamedTuple):
    """What is learned, with a row per percept and a column per action."""

    policy: Floats
    values: Floats
    visits: Floats


def blank_tables(percepts: int, actions: int) -> Tables:
    """A uniform policy that has seen nothing."""
    shape = (percepts, actions)
    return Tables(np.full(shape, 1 / actions), np.zeros(shape), np.zeros(shape))


@njit(cache=True)
def improve(
    tables: Tables, percepts: Ints, actions: Ints, rewards: Floats, discount: float, pace: float
) -> None:
    """Learn in place from one run's lambda-returns.

    A run that was cut short, and did not end, has one more percept than it has actions. `pace`
    scales the policy's steps and the entropy bonus: lower it from 1 to 0 over training.
    """
    policy, values, visits = tables
    outlook = 0.0
    for step in range(len(percepts) - 1, -1, -1):
        seen = percepts[step]
        expected = 0.0
        for other in range(policy.shape[1]):
            expected += policy[seen, other] * values[seen, other]
        if step == len(actions):
            outlook = expected
            continue
        action = actions[step]
        earned = rewards[step] + discount * outlook
        outlook = TRACE_DECAY * earned + (1 - TRACE_DECAY) * expected
        visits[seen, action] += 1
        rate = max(1 / visits[seen, action], VALUE_RATE)
        values[seen, action] += rate * (earned - values[seen, action])

        surprise = -np.log(policy.shape[1] * policy[seen, action])
        push = pace * POLICY_RATE * (earned - expected + pace * ENTROPY_BONUS * surprise)
        total = 0.0
        for other in range(policy.shape[1]):
            policy[seen, other] *= np.exp(push * ((other == action) - policy[seen, other]))
            total += policy[seen, other]
        for other in range(policy.shape[1]):
            policy[seen, other] /= total
