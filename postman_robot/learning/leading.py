"""The led mix: follow one configuration at a time, while the others may veto its actions.

Averaging policies, as `weighing.mix` does, has two faults. Two configurations that pull opposite
ways hold the agent between them, and an average can dilute a fatal action but never rule it out.

The advice comes in the same arrays as there. A configuration's worth is the value that its own
policy expects. Those worth something can lead; the rest guard. The only memory is the lead's index.
"""

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats, Ints
from postman_robot.learning.exploration import draw

# The columns of `weights`, which has a row of positive numbers per behaviour.
TRAITS = ("appeal", "focus", "loyalty", "sharpness", "doubt", "reluctance")
APPEAL, FOCUS, LOYALTY, SHARPNESS, DOUBT, RELUCTANCE = range(len(TRAITS))
# How far, in log odds, a refused action falls behind the others.
_REFUSAL = 4.0


@njit(cache=True, inline="always")
def choose_lead(weights: Floats, behaviours: Ints, worths: Floats, lead: int, luck: float) -> int:
    """Draw the configuration to follow, or -1 if none is worth anything.

    Its chance is in proportion to appeal * worth * (worth / its behaviour's best) ** focus, times
    loyalty if it is the present `lead`. `luck` is uniform in [0, 1).
    """
    chosen, total = -1, 0.0
    for c, behaviour in enumerate(behaviours):
        if worths[c] > 0:
            best = worths[c]
            for other in range(len(behaviours)):
                if behaviours[other] == behaviour:
                    best = max(best, worths[other])
            chance = weights[behaviour, APPEAL] * worths[c]
            if worths[c] < best:
                chance *= (worths[c] / best) ** weights[behaviour, FOCUS]
            if c == lead:
                chance *= weights[behaviour, LOYALTY]
            if chance > 0:
                # One pass, one random number: what is left of `luck` is stretched back over [0, 1).
                total += chance
                share = chance / total
                if luck < share:
                    chosen, luck = c, luck / share
                elif share < 1:
                    luck = (luck - share) / (1 - share)
    return chosen


@njit(cache=True, inline="always")
def follow(
    weights: Floats,
    behaviours: Ints,
    policies: Floats,
    values: Floats,
    opposites: Ints,
    lead: int,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Choose an action. Returns it, and the lead to pass in next time (at first, -1).

    The lead proposes an action by its policy to the power of its sharpness. Each guard lets it pass
    with probability exp(sharpness * Q). A lead with rivals withdraws it at odds of its doubt. In
    place of a refused action the agent takes another that passes. It shuns `opposites[refused]` by
    the lead's reluctance, in log odds, since the lead would only bring it straight back.
    """
    count, actions = policies.shape
    worths, chances, caution = np.zeros(count), np.empty(actions), np.zeros(actions)
    rivals = 0
    for c in range(count):
        for action in range(actions):
            worths[c] += policies[c, action] * values[c, action]
        if worths[c] > 0:
            rivals += 1
        else:
            for action in range(actions):
                caution[action] += weights[behaviours[c], SHARPNESS] * min(values[c, action], 0.0)
    lead = choose_lead(weights, behaviours, worths, lead, rng.random())
    if lead >= 0:
        for action in range(actions):
            chances[action] = policies[lead, action] ** weights[behaviours[lead], SHARPNESS]
        proposed = draw(chances, rng.random() * chances.sum())
        doubt = weights[behaviours[lead], DOUBT] if rivals > 1 else 0.0
        if rng.random() * (1 + doubt) < np.exp(caution[proposed]):
            return proposed, lead
        caution[proposed] -= _REFUSAL
        caution[opposites[proposed]] -= weights[behaviours[lead], RELUCTANCE]
    safest = caution.max()
    for action in range(actions):
        chances[action] = np.exp(caution[action] - safest)
    return draw(chances, rng.random() * chances.sum()), lead
