"""How sure a figure from a few seeds is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def interval(samples: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean over the first axis, and the half-width of its 95% interval (Student's t)."""
    from scipy.special import stdtrit

    samples = np.asarray(samples, dtype=float)
    count = len(samples)
    return samples.mean(0), stdtrit(count - 1, 0.975) * samples.std(0, ddof=1) / np.sqrt(count)


def median_interval(samples: Sequence[float]) -> dict[str, float]:
    """The median, and the ranks that hold it with 95% confidence whatever the distribution.

    Fewer than six samples cannot give that much, and get their whole range.
    """
    from scipy.special import bdtr

    ranked, count = sorted(samples), len(samples)
    outside = max(int(np.sum(bdtr(np.arange(count), count, 0.5) <= 0.025)) - 1, 0)
    return {"median": float(np.median(ranked)), "low": ranked[outside], "high": ranked[~outside]}
