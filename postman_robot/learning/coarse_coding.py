"""Sigmoid coarse coding (the thesis's section 4.4.2)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_STEEPNESS = 4.0  # per spacing, which makes neighbouring units overlap as in figure 4.8


@njit(cache=True)
def coarse_code(value: float, low: float, high: float, units: NDArray[np.float64]) -> None:
    """Fill `units` with sigmoids of `value`, whose centres are spread evenly from low to high.

    Each unit is near 1 below its centre and near 0 above it.
    """
    position = (value - low) / (high - low) * len(units)
    odds = np.exp(min(_STEEPNESS * (position - 0.5), 700.0))
    for unit in range(len(units)):
        units[unit] = 1 / (1 + odds)
        odds *= np.exp(-_STEEPNESS)
