"""The thesis's learner: one sigmoid network per action, trained by Sarsa(lambda) or Q(lambda).

It knows inputs, actions and rewards, and nothing of the task. At each decision call `evaluate`,
choose an action (by `explore` or otherwise), and call `learn`; where a trial ends, call `finish`.
All of these can be called from Python or from Numba.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats
from postman_robot.learning.exploration import boltzmann, draw, epsilon_greedy
from postman_robot.learning.sigmoid_network import backward, forward, weight_count
from postman_robot.learning.temporal_difference import advance_traces, apply_errors, td_error

NONE = -1
_COLDEST = 0.01  # of the starting temperature
_ACTION, _VALUE, _BEST = range(3)


class Settings(NamedTuple):
    """How to learn. The defaults are the thesis's (section 4.5.1).

    Exploration falls from 1 to 0 over N `exploring_steps`, or, if `lingering`, as N / (N + step).
    It is epsilon, or, given a `temperature`, the share of that which Boltzmann exploration uses.
    """

    sarsa: bool = False
    replacing: bool = False
    rate: float = 2.0
    discount: float = 0.99
    trace_decay: float = 0.5
    exploring_steps: int = 1500
    lingering: bool = False
    temperature: float = 0.0


class Learner(NamedTuple):
    """The networks, a row per action, and what they remember of the last decision."""

    weights: Floats
    traces: Floats
    context: Floats
    hidden: Floats
    values: Floats
    gradient: Floats
    last: Floats


def new_learner(
    inputs: int, hidden: int, actions: int, rng: np.random.Generator, elman: bool = False
) -> Learner:
    """Networks with weights drawn from +-0.1."""
    count = weight_count(inputs, hidden * elman, hidden)
    return learner_with(rng.uniform(-0.1, 0.1, (actions, count)), hidden, elman)


def learner_with(weights: Floats, hidden: int, elman: bool = False) -> Learner:
    """Networks with these weights, before their first decision."""
    actions, count = weights.shape
    return Learner(
        weights,
        np.zeros_like(weights),
        np.zeros((actions, hidden * elman)),
        np.zeros((actions, hidden)),
        np.zeros(actions),
        np.zeros(count),
        np.full(3, float(NONE)),
    )


@njit(cache=True)
def evaluate(learner: Learner, inputs: Floats, barred: int) -> Floats:
    """Each action's value, with -inf for the `barred` one, which may be `NONE`.

    The array is the learner's own, and the next call overwrites it.
    """
    for action in range(len(learner.values)):
        learner.values[action] = forward(
            learner.weights[action], inputs, learner.context[action], learner.hidden[action]
        )
    if barred != NONE:
        learner.values[barred] = -np.inf
    return learner.values


@njit(cache=True)
def remember(learner: Learner) -> None:
    """Make the hidden layers of the last `evaluate` the context of the next."""
    for action in range(len(learner.context)):
        for unit in range(learner.context.shape[1]):
            learner.context[action, unit] = learner.hidden[action, unit]


@njit(cache=True)
def explore(values: Floats, settings: Settings, step: int, luck: float) -> int:
    """Choose the action for decision number `step`. `luck` is uniform in [0, 1)."""
    steps = settings.exploring_steps
    left = max(steps - step, 0) / max(steps, 1)
    if settings.lingering:
        left = steps / max(steps + step, 1)
    if settings.temperature > 0:
        return draw(boltzmann(values, settings.temperature * max(left, _COLDEST)), luck)
    return draw(epsilon_greedy(values, left), luck)


@njit(cache=True)
def learn(learner: Learner, settings: Settings, reward: float, inputs: Floats, action: int) -> None:
    """Credit the last decision with `reward`, and note that `action` was chosen on `inputs`.

    `inputs` must be those of the last `evaluate`.
    """
    values = learner.values
    _credit(learner, settings, reward, values[action] if settings.sarsa else values.max())
    evaluate(learner, inputs, values.argmin() if values.min() == -np.inf else NONE)
    context, hidden = learner.context[action], learner.hidden[action]
    backward(learner.weights[action], inputs, context, hidden, values[action], learner.gradient)
    learner.last[_ACTION], learner.last[_VALUE] = action, values[action]
    learner.last[_BEST] = values.max()
    remember(learner)


@njit(cache=True)
def finish(learner: Learner, settings: Settings, reward: float, final_value: float) -> None:
    """Credit the last decision of a trial, whose end is worth `final_value`, then forget it."""
    _credit(learner, settings, reward, final_value)
    learner.traces.fill(0.0)
    learner.context.fill(0.0)
    learner.last[_ACTION] = NONE


@njit(cache=True)
def _credit(learner: Learner, settings: Settings, reward: float, next_value: float) -> None:
    action = int(learner.last[_ACTION])
    if action == NONE:
        return
    error = td_error(reward, settings.discount, next_value, learner.last[_VALUE])
    greedy_error = td_error(reward, settings.discount, next_value, learner.last[_BEST])
    trace_error = error if settings.sarsa else greedy_error
    traces, gradient = learner.traces, learner.gradient
    apply_errors(learner.weights, traces, gradient, action, settings.rate, error, trace_error)
    decay = settings.discount * settings.trace_decay
    advance_traces(traces, gradient, action, decay, settings.replacing)
