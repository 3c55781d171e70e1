"""How the learners get compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.extending import register_jitable

from tabmc.fingerprint import fingerprint

# Kernels allocate nothing, so they can do without numba's reference counting, which would
# otherwise cost more than the learning does.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def jitable[F: Callable[..., Any]](function: F) -> F:
    """Stays plain Python, and is compiled into any kernel that calls it."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel[F: Callable[..., Any]](function: F, *parts: Callable[..., Any]) -> F:
    """Compile on first use, and keep the result on disk. `parts` are what a closure captures.

    numba's cache overlooks changes in other files. It names its files after the function,
    so the name is made to hold a hash of all the source that goes in.
    """
    code = fingerprint(function.__module__, *(part.__module__ for part in parts))
    function.__qualname__ = "_".join([function.__name__, *(p.__name__ for p in parts), code])
    return cast(F, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
