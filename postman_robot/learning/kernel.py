"""How the inner loops of sensing, navigation and simulation are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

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
