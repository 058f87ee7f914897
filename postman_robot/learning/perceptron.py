"""A small ReLU network with one output, and its optimiser, in NumPy.

A network is a list of matrices. It has no biases: give it a constant input.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Layers = list[Matrix]


def new_layers(sizes: Sequence[int], rng: np.random.Generator) -> Layers:
    """Draw a network with these input and hidden sizes, whose output starts at 0."""
    hidden = [rng.normal(0, (1 / a) ** 0.5, (a, b)) for a, b in pairwise(sizes)]
    return [layer.astype(np.float32) for layer in (*hidden, np.zeros((sizes[-1], 1)))]


def activations(layers: Layers, rows: Matrix) -> list[Matrix]:
    """The input of each layer, and then the output."""
    found = [rows.reshape(-1, rows.shape[-1])]
    for layer in layers[:-1]:
        sums = found[-1] @ layer
        found.append(np.maximum(sums, np.zeros(sums.shape[1], np.float32), out=sums))
    return [*found, (found[-1] @ layers[-1]).reshape(rows.shape[:-1])]


def outputs(layers: Layers, rows: Matrix) -> Matrix:
    """One number for each row."""
    return activations(layers, rows)[-1]


def gradients(layers: Layers, found: list[Matrix], slopes: NDArray[np.floating]) -> Layers:
    """Carry the loss's slope at each output back through the `activations` found."""
    back = slopes.reshape(-1, 1).astype(np.float32)
    result = [found[-2].T @ back]
    back = back * layers[-1].T
    for depth in range(len(layers) - 2, -1, -1):
        back *= found[depth + 1] > 0
        result.append(found[depth].T @ back)
        if depth:
            back = back @ layers[depth].T
    return result[::-1]


class Soap:
    """Adam in the eigenbasis of each layer's gradients (Vyas et al. 2024), updating in place.

    On networks this small the rotations cost little, and save most of the samples.
    """

    MOMENTUM, MEMORY, REFRESH_EVERY = 0.9, 0.99, 40

    def __init__(self, layers: Layers) -> None:
        self._layers, self._steps = layers, 0
        self._means = [np.zeros_like(layer) for layer in layers]
        self._squares = [np.zeros_like(layer) for layer in layers]
        self._spreads = [[np.zeros((n, n), np.float32) for n in layer.shape] for layer in layers]
        self._bases = [[np.eye(n, dtype=np.float32) for n in layer.shape] for layer in layers]

    def step(self, slopes: Layers, rate: float) -> None:
        """Move the layers against their gradients."""
        self._steps += 1
        rate *= (1 - self.MEMORY**self._steps) ** 0.5 * min(1, self._steps / self.REFRESH_EVERY)
        for depth, slope in enumerate(slopes):
            mean, square = self._means[depth], self._squares[depth]
            for spread, side in zip(self._spreads[depth], (slope, slope.T), strict=True):
                spread += (1 - self.MEMORY) * (side @ side.T - spread)
            if self._steps % self.REFRESH_EVERY == 2:
                self._refresh(depth)
            left, right = self._bases[depth]
            mean += (1 - self.MOMENTUM) * (slope - mean)
            square += (1 - self.MEMORY) * ((left.T @ slope @ right) ** 2 - square)
            move = left.T @ mean @ right / (np.sqrt(square) + 1e-7)
            self._layers[depth] -= rate * (left @ move @ right.T)

    def _refresh(self, depth: int) -> None:
        old = self._bases[depth]
        new = [np.linalg.eigh(spread)[1] for spread in self._spreads[depth]]
        left, right = ((a.T @ b) ** 2 for a, b in zip(new, old, strict=True))
        self._squares[depth][:] = left @ self._squares[depth] @ right.T
        self._bases[depth] = new
