"""Compilation, cached on disk wherever a folder can be written."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from numba import njit
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """A loop that Python calls."""
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return njit(nogil=True, error_model="numpy")(function)


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """A part of such a loop. Its sums may be taken in any order, so its bounds allow for that."""
    return register_jitable(fastmath={"reassoc", "contract"}, error_model="numpy")(function)
