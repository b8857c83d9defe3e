"""The proved loop, `verified.learners.dual.dual_loop`, on any matrix of integers.

Its code runs under numba for as many epochs as `epochs_in_64_bits` allows from the scores at hand,
and as plain Python where that is none. Nothing else here decides a mistake.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import unwrap
from math import inf
from operator import index
from types import FunctionType
from typing import TypeAlias, cast

import numpy as np

from certron._cone.compilation import compiled, python_allowance
from certron._support import InputError, Integers, blocks
from certron._support.arrays import largest_integer
from certron._support.progress import Reporter
from certron.training._attempt import Attempt
from certron.training._ledger import Counts, Ledger, Recorder
from certron.verified.learners.dual import dual_loop, epochs_in_64_bits

MAX_ROWS = 10_000  # in 64 bits, the matrix then takes 800 MB
_KEPT_ENTRIES = 1 << 22  # as Python's integers
_CACHED_ENTRIES = 1 << 21
_LONGEST_LOG = 1 << 19
_CALL_TICKS = 20_000

WholeNumbers: TypeAlias = Sequence[int] | Integers
DualLoop: TypeAlias = Callable[[int, object, WholeNumbers], tuple[WholeNumbers, WholeNumbers, bool]]

# Coq proves the contracts, and checking them would read the whole matrix at each slice.
in_python = cast("DualLoop", unwrap(dual_loop))
_epochs_that_fit = unwrap(epochs_in_64_bits)
# The same code object. numba has no tuple of unknown length, so an array stands in for one.
_ARRAYS = {"__name__": __name__, "list": np.copy, "tuple": np.asarray}
in_64_bits: DualLoop = compiled(FunctionType(in_python.__code__, _ARRAYS))


@dataclass(frozen=True)
class Gram:
    """A square matrix of integers, whose rows are computed when they are needed."""

    size: int
    largest: int  # no entry is larger in absolute value
    rows: Callable[[slice], Integers]
    entry_ticks: float = 30  # to compute an entry as one of Python's integers

    @classmethod
    def of(cls, matrix: Integers) -> "Gram":
        """From an array of machine integers, or of Python's."""
        if matrix.shape != (len(matrix),) * 2 or matrix.dtype.kind not in "iO":
            raise InputError(f"{matrix.dtype} in shape {matrix.shape} is no square of integers")
        return cls(len(matrix), largest_integer(matrix), matrix.__getitem__)


@dataclass(frozen=True, eq=False)
class DualResult:
    """Where the dual stood after `epochs` whole epochs. The weights are w₀ + Σ count · z."""

    converged: bool
    epochs: int
    mistakes: int
    counts: Counts
    scores: tuple[int, ...]


def require_few_rows(n: int) -> None:
    if n > MAX_ROWS:
        raise InputError(
            f"the proved loop keeps a number for each pair of rows, so it takes at most "
            f"{MAX_ROWS:,} rows, and there are {n:,}: use fewer rows, or the default engine"
        )


def run_dual(
    gram: Gram,
    epochs: int,
    *,
    scores: Sequence[int] | None = None,
    budget: float = inf,
    recorder: Recorder | None = None,
    progress: Reporter = None,
) -> DualResult:
    """At most `epochs` epochs and about `budget` ticks, from `scores`, which are 0 by default.

    >>> run = run_dual(Gram.of(np.array([[5, -3], [-3, 2]])), 100)
    >>> run.converged, run.epochs, run.counts.tolist(), run.scores
    (True, 9, [5, 8], (1, 1))
    """
    require_few_rows(gram.size)
    start = [0] * gram.size if scores is None else list(map(index, scores))
    if len(start) != gram.size:
        raise InputError(f"there are {len(start)} scores for {gram.size} rows: give one for each")
    ledger = Ledger(np.zeros(gram.size, np.int64), recorder or Recorder())
    attempt, tier = Attempt(epochs, budget, ledger, progress), _Dual(gram, start, ledger)
    attempt.finish(tier)
    return DualResult(
        *attempt.ending(), ledger.mistakes, ledger.counts, tuple(tier.scores.tolist())
    )


class _Dual:
    """Takes the loop through whole epochs. `dual_loop_refines` lets each call resume the last."""

    def __init__(self, gram: Gram, scores: Sequence[int], ledger: Ledger) -> None:
        self.gram, self.ledger = gram, ledger
        self.scores: Integers = np.array(scores, dtype=object)
        self.tuples = _Tuples(gram)
        self.python_ticks = 0.0

    def advance(self, stop: int, ticks: float) -> float:
        ledger, n = self.ledger, self.gram.size
        safe = _epochs_that_fit(n, self.gram.largest, largest_integer(self.scores))
        # The price follows the range and not who runs, so a budget ends at the same epoch always.
        per_visit, per_mistake = self._compiled_prices if safe else self._python_prices
        dearest = n * (per_visit + per_mistake + ledger.recorder.ticks)
        epochs = min((stop - ledger.visit) // n, 1 + int(ticks / dearest), _LONGEST_LOG // n)
        epochs = min(epochs, safe or epochs)
        if safe and not self._suits_python(epochs):
            visits, scores, converged = in_64_bits(
                epochs, self._words, self.scores.astype(np.int64)
            )
            self.scores = np.asarray(scores)
        else:
            visits, scores, converged = in_python(epochs, self.tuples, self.scores.tolist())
            self.scores = np.array(scores, dtype=object)
        log = np.asarray(visits, np.int64)
        if converged:
            epochs = int(log[-1]) // n + 2 if len(log) else 1
        known = np.count_nonzero(ledger.counts)
        ledger.counts += np.bincount(log - log // n * n, minlength=n)
        ledger.record(log + ledger.visit, ledger.visit + epochs * n)
        computed = np.count_nonzero(ledger.counts) - known if n * n <= _KEPT_ENTRIES else len(log)
        reading = 0 if safe else int(computed) * n * self.gram.entry_ticks
        return _CALL_TICKS + epochs * n * per_visit + len(log) * per_mistake + reading

    @property
    def _compiled_prices(self) -> tuple[float, float]:
        """Of a visit and of a mistake. A large matrix comes from main memory."""
        n = self.gram.size
        return 1.0, 25 + n * (0.15 if n * n < _CACHED_ENTRIES else 0.5)

    @property
    def _python_prices(self) -> tuple[float, float]:
        entry = 100 + self.gram.largest.bit_length() / 30
        return 40 + 300 / self.gram.size, 200 + entry * self.gram.size

    def _suits_python(self, epochs: int) -> bool:
        """Whether the run so far and these epochs are too short to repay loading numba."""
        n = self.gram.size
        self.python_ticks += epochs * n * sum(self._python_prices)
        return self.python_ticks <= python_allowance()

    @cached_property
    def _words(self) -> Integers:
        """The matrix for numba. Its entries may be stored in 32 bits, and are added in 64."""
        n = self.gram.size
        words: Integers = np.empty((n, n), np.int32 if self.gram.largest < 2**31 else np.int64)
        for block in blocks(n, n // 8):
            words[block] = self.gram.rows(block)
        return words


class _Tuples(dict[int, tuple[int, ...]]):
    """The rows as Python's integers. Only those with mistakes are ever computed."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram

    def __missing__(self, i: int) -> tuple[int, ...]:
        if len(self) * self.gram.size >= _KEPT_ENTRIES:
            self.popitem()  # the newest, as epochs come back to the oldest first
        self[i] = tuple(self.gram.rows(slice(i, i + 1))[0].tolist())
        return self[i]
