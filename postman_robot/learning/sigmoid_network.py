"""A network with one hidden layer and one output, all sigmoid (the thesis's section 2.3.2).

Its weights are one flat array: for each hidden unit those of the inputs, the context and a bias,
then the output's for the hidden units and a bias. The context of an Elman network is its hidden
layer at the step before; a feed-forward network's is empty.
"""

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Floats


def weight_count(inputs: int, context: int, hidden: int) -> int:
    """The length of a network's weights."""
    return hidden * (inputs + context + 1) + hidden + 1


@njit(cache=True, inline="always")
def _sigmoid(total: float) -> float:
    return float(1 / (1 + np.exp(min(-total, 50.0))))


@njit(cache=True, fastmath=True)
def forward(weights: Floats, inputs: Floats, context: Floats, hidden: Floats) -> float:
    """The output, in (0, 1). Fills `hidden` with the hidden layer's."""
    width = len(inputs) + len(context) + 1
    output = weights[-1]
    for unit in range(len(hidden)):
        own = weights[unit * width : (unit + 1) * width]
        total = own[-1]
        for i in range(len(inputs)):
            total += own[i] * inputs[i]
        for i in range(len(context)):
            total += own[len(inputs) + i] * context[i]
        hidden[unit] = _sigmoid(total)
        output += weights[len(hidden) * width + unit] * hidden[unit]
    return _sigmoid(output)


@njit(cache=True, fastmath=True)
def backward(
    weights: Floats, inputs: Floats, context: Floats, hidden: Floats, output: float, into: Floats
) -> None:
    """Fill `into` with the gradient of `forward`'s output (equations 2.40 to 2.42).

    As in Elman's training, the context counts as an input.
    """
    width = len(inputs) + len(context) + 1
    slope = output * (1 - output)
    into[-1] = slope
    for unit, level in enumerate(hidden):
        into[len(hidden) * width + unit] = slope * level
        error = slope * weights[len(hidden) * width + unit] * level * (1 - level)
        own = into[unit * width : (unit + 1) * width]
        for i in range(len(inputs)):
            own[i] = error * inputs[i]
        for i in range(len(context)):
            own[len(inputs) + i] = error * context[i]
        own[-1] = error
