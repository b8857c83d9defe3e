"""Loops that run as plain Python until there is enough work to repay loading numba.

Nothing is compiled with fast-math, so both ways give the same bits.
"""

from collections.abc import Callable
from functools import cache
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

INTERPRETED_WORK = 600_000  # about what Python does in the time that numba takes to load


class Kernel(Generic[P, R]):
    """A function in numba's subset of Python, with the plain functions that it calls."""

    work_done = 0  # by all kernels, in this process

    def __init__(self, function: Callable[P, R], *helpers: Callable[..., object]) -> None:
        self.function = function
        self.helpers = helpers
        self.compiled: Callable[P, R] | None = None

    def for_work(self, work: int) -> Callable[P, R]:
        """The best way to run about `work` passes of an inner loop."""
        Kernel.work_done += work
        if self.compiled is None and Kernel.work_done > INTERPRETED_WORK:
            for helper in self.helpers:
                _register(helper)
            self.compiled = compiled(self.function)
        return self.compiled or self.function


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """The function under numba, cached on disk wherever a folder can be written."""
    from numba import njit

    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return njit(nogil=True, error_model="numpy")(function)


@cache
def _register(helper: Callable[..., object]) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(helper)
