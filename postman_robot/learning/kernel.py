"""What the compiled inner loops share: one way to compile, and seeded random numbers."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one element of a structured array, which kernels change in place
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Loads a kernel without first setting up the compiler, which costs each node half a second."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        return self._load_overload(sig, target_context)


def kernel(function: _Function) -> _Function:
    """Compile a function that allocates nothing, keeping the meaning of NaN and infinity.

    Reference counting is off, because it costs more than most of these functions' own work.
    """
    options = {"fastmath": {"contract", "reassoc", "nsz", "arcp"}, "error_model": "numpy"}
    compiled = numba.njit(nogil=True, _nrt=False, no_cfunc_wrapper=True, **options)(function)
    compiled._cache = _QuickCache(function)
    return cast(_Function, compiled)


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
