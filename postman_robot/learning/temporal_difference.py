"""Update rules of temporal-difference control, as in the thesis's figures 2.6 and 2.9.

Weights and traces have a row per action, which may hold a table's entries or a network's weights.
`gradient` is that of Q(x, a) with respect to the row of the action taken.
"""

from numba import njit

from postman_robot.learning.arrays import Floats


@njit(cache=True, inline="always")
def td_error(reward: float, discount: float, next_value: float, value: float) -> float:
    """r + gamma Q(y, b) - Q(x, a). Sarsa takes b as chosen, and Q-learning the best."""
    return reward + discount * next_value - value


@njit(cache=True, fastmath=True)
def apply_errors(
    weights: Floats,
    traces: Floats,
    gradient: Floats,
    action: int,
    rate: float,
    error: float,
    trace_error: float,
) -> None:
    """w += alpha * (trace_error * e + error * grad Q(x, a)), with e decayed but not yet marked.

    Sarsa(lambda) gives one error for both. Peng's Q(lambda) measures `trace_error` from the best
    value at x, so that earlier steps are not blamed for an exploring one.
    """
    for row in range(len(weights)):
        for column in range(len(gradient)):
            weights[row, column] += rate * trace_error * traces[row, column]
    for column in range(len(gradient)):
        weights[action, column] += rate * error * gradient[column]


@njit(cache=True, fastmath=True)
def advance_traces(
    traces: Floats, gradient: Floats, action: int, decay: float, replacing: bool
) -> None:
    """Mark the action just taken, then decay every trace by gamma * lambda for the next step.

    An accumulating trace adds the gradient. A replacing one takes its place, and clears the other
    actions' traces, for the parameters that the state involves.
    """
    for row in range(len(traces)):
        for column in range(len(gradient)):
            trace = 0.0 if replacing and gradient[column] != 0 else traces[row, column]
            trace += gradient[column] if row == action else 0.0
            # An action that is never taken would decay into denormals, which are very slow.
            traces[row, column] = decay * trace if abs(trace) > 1e-30 else 0.0
