"""Loops that run as plain Python until there is enough work to repay loading numba.

Nothing is compiled with fast-math, so both ways give the same bits.
"""

from collections.abc import Callable
from functools import cache, partial, wraps
from hashlib import sha256
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar

from certron._support.progress import run_interruptibly

P = ParamSpec("P")
R = TypeVar("R")

# Work is counted in ticks, of about a nanosecond each.
COLD_START = 200e6  # Python gets this long before numba is worth loading,
WARM_START = 0.3e6  # and this long once it is loaded
_PASS_TICKS = 333  # for one pass of an inner loop in Python

# Read now, so that an upgrade under a running process cannot give old code the new source's name.
_FILES = sorted(Path(__file__).parents[1].rglob("[!.]*.py"))
_SOURCE = sha256(b"\0".join(map(Path.read_bytes, _FILES))).digest()


def python_allowance() -> float:
    """The ticks that a job may take as plain Python, before compiled code is the better way."""
    return WARM_START if Loop.is_warm else COLD_START


class Loop(Generic[P, R]):
    """A function in numba's subset of Python, with the plain functions that it calls."""

    work_done = 0  # by all loops, in this process
    is_warm = False  # whether this process has paid for loading numba

    def __init__(self, function: Callable[P, R], *helpers: Callable[..., object]) -> None:
        self.function, self.compiled = function, compiled(function, *helpers)

    def for_work(self, work: int) -> Callable[P, R]:
        """The best way to run about `work` passes of an inner loop."""
        Loop.work_done += work
        return self.compiled if Loop.work_done * _PASS_TICKS > python_allowance() else self.function


def compiled(function: Callable[P, R], *helpers: Callable[..., object]) -> Callable[P, R]:
    """The function under numba, for Python to call. The first call compiles it, or loads it."""
    ready: list[Callable[P, R]] = []

    def first_call(*args: P.args, **kwargs: P.kwargs) -> R:
        from certron._cone._dispatcher import Dispatcher

        for helper in helpers:
            _register(helper)
        dispatcher: Callable[P, R] = Dispatcher(function, _SOURCE)
        result = dispatcher(*args, **kwargs)
        ready.append(dispatcher)
        Loop.is_warm = True
        return result

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if not ready:
            return run_interruptibly(partial(first_call, *args, **kwargs))
        try:
            return ready[0](*args, **kwargs)
        except SystemError as error:
            raise _unwrapped(error) from None

    return call


def _unwrapped(error: BaseException) -> BaseException:
    """The exception inside numba's SystemErrors, such as a Ctrl-C while it returned an array."""
    while isinstance(error, SystemError) and error.__cause__:
        error = error.__cause__
    return error


@cache
def _register(helper: Callable[..., object]) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(helper)
