"""Seeded random numbers for compiled code."""

from typing import Any

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel


def new_stream(seed: int | list[int]) -> Array:
    """Return the state of a random stream for `uniform` and `normal`."""
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@kernel
def _bits(stream: Array) -> Any:
    """SplitMix64."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def uniform(stream: Array) -> float:
    """Draw from [0, 1)."""
    return float(np.int64(_bits(stream) >> np.uint64(11))) / 2.0**53


@kernel
def normal(stream: Array) -> float:
    """Draw a bell-shaped number of mean 0 and variance 1: the sum of four uniform ones."""
    z = np.int64(_bits(stream))
    total = (z & 0xFFFF) + (z >> 16 & 0xFFFF) + (z >> 32 & 0xFFFF) + (z >> 48 & 0xFFFF)
    return float(total - 2 * 0xFFFF) * (3.0**0.5 / 65536)
