"""Undirected exploration (the thesis's section 2.2.3). A value of -inf bars its action."""

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats


@njit(cache=True)
def boltzmann(values: Floats, temperature: float) -> Floats:
    """The probability of each action, in proportion to exp(Q / T) (equation 2.26)."""
    probabilities = np.empty(len(values))
    best, total = values.max(), 0.0
    for action, value in enumerate(values):
        probabilities[action] = np.exp((value - best) / temperature)
        total += probabilities[action]
    for action in range(len(values)):
        probabilities[action] /= total
    return probabilities


@njit(cache=True, inline="always")
def draw(probabilities: Floats, luck: float) -> int:
    """The action that `luck`, uniform in [0, 1), falls on."""
    action = 0
    while action < len(probabilities) - 1 and luck >= probabilities[action]:
        luck -= probabilities[action]
        action += 1
    while action > 0 and probabilities[action] == 0:  # rounding carried `luck` past the end
        action -= 1
    return action


@njit(cache=True)
def epsilon_greedy(values: Floats, epsilon: float) -> Floats:
    """The probability of each action: the best one, or any at random `epsilon` of the time."""
    probabilities, offered = np.empty(len(values)), 0
    for value in values:
        offered += value > -np.inf
    for action, value in enumerate(values):
        probabilities[action] = epsilon / offered if value > -np.inf else 0.0
    probabilities[values.argmax()] += 1 - epsilon
    return probabilities
