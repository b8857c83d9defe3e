"""The fast exact perceptron: it chooses tiers, meters their work and checks where they end up."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module
from math import inf
from time import monotonic
from typing import Protocol

import numpy as np

from certron._cone.compilation import Loop, python_allowance
from certron._kernel.rows import Rows
from certron._support import Vector
from certron._support.progress import Progress, Reporter, run_interruptibly
from certron.training._exact import Exact
from certron.training._ledger import Ledger, Recorder
from certron.training._lemmas import (
    AC_lower_bound,
    AC_upper_bound,
    PerceptronRun,
    counts_add_up,
    soundness,
)
from certron.verified.contracts import ensures

# Work is counted in ticks, of about a nanosecond each.
SHORTEST_SLICE, LONGEST_SLICE = 0.1e6, 20e6  # Ctrl-C is heard between slices
_LEAST_CELL_TICKS = 200  # for Python to read a cell and visit it once
_SECONDS_BETWEEN_REPORTS = 0.1


class Tier(Protocol):
    def advance(self, stop: int, ticks: float) -> float: ...
    def exact_weights(self) -> Vector: ...


@dataclass(eq=False)
class _Attempt:
    """One run from the initial weights, taken in slices."""

    rows: Rows
    epochs: int
    budget: float
    ledger: Ledger
    progress: Reporter
    spent: float = 0.0
    reported_at: float = -inf

    @property
    def is_over(self) -> bool:
        return self.ledger.visit >= min(self.epochs * len(self.rows), self.ledger.clean_at)

    def take_slice(self, tier: Tier) -> None:
        ledger, n = self.ledger, len(self.rows)
        ticks = min(max(self.spent, SHORTEST_SLICE), LONGEST_SLICE)
        before = ledger.mistakes
        self.spent += tier.advance(self.epochs * n, ticks)
        self.spent += (ledger.mistakes - before) * ledger.recorder.ticks
        if self.spent >= self.budget and ledger.visit < ledger.clean_at:
            self.epochs = min(self.epochs, _round_up(-(-ledger.visit // n)))
        if self.progress and monotonic() - self.reported_at >= _SECONDS_BETWEEN_REPORTS:
            self.reported_at = monotonic()
            total = self.epochs if self.budget == inf else None
            detail = f"{ledger.mistakes:,} mistakes"
            self.progress(Progress(ledger.visit // n, total, "epochs", detail))

    def in_python(self, initial: Vector) -> Tier | None:
        """The whole run in the exact tier, unless it is long enough to repay compiled code."""
        allowance = python_allowance()
        if not self.is_over and len(self.rows) * self.rows.width * _LEAST_CELL_TICKS > allowance:
            return None
        tier = Exact(self.rows, initial, self.ledger)
        while not self.is_over and self.spent < allowance:
            self.take_slice(tier)
        return tier if self.is_over else None

    def compiled(self, initial: Vector) -> Tier:
        """The whole run in doubles, or from some point on exactly, if they leave too much doubt."""
        if not Loop.is_warm:
            run_interruptibly(partial(import_module, "numba"))
        from certron.training._doubles import Doubles

        tier: Doubles | Exact = Doubles(self.rows, initial, self.ledger)
        spent, visit = 0.0, 0
        while not self.is_over:
            self.take_slice(tier)
            if isinstance(tier, Doubles) and self.spent - spent > LONGEST_SLICE:
                if tier.is_dearer_than_exact(self.spent - spent, self.ledger.visit - visit):
                    tier = Exact(self.rows, tier.exact_weights(), self.ledger)
                spent, visit = self.spent, self.ledger.visit
        return tier


@ensures(AC_lower_bound)
@ensures(AC_upper_bound)
@ensures(soundness)
@ensures(counts_add_up)
def run_perceptron(
    rows: Rows,
    initial: Vector,
    epochs: int,
    *,
    budget: float = inf,
    recorder: Recorder | None = None,
    progress: Reporter = None,
) -> PerceptronRun:
    """At most `epochs` epochs, the final clean one included, and about `budget` ticks at most."""

    def start(progress: Reporter) -> _Attempt:
        ledger = Ledger(np.zeros(len(rows), np.int64), recorder or Recorder())
        ledger.recorder.start(rows, initial)
        return _Attempt(rows, epochs, budget, ledger, progress)

    # Starting afresh makes the count of work the same whether or not numba was loaded before.
    attempt = start(None)
    if (tier := attempt.in_python(initial)) is None:
        attempt = start(progress)
        tier = attempt.compiled(initial)
    ledger = attempt.ledger
    needed = ledger.last // len(rows) + 2 if ledger.mistakes else 1
    converged = needed <= attempt.epochs
    ran = min(needed, attempt.epochs)
    return PerceptronRun(
        converged, ran, ledger.mistakes, tier.exact_weights(), initial, ledger.counts
    )


def _round_up(epochs: int) -> int:
    """To two digits, so that the end of a budget seldom depends on how a processor rounds."""
    unit: int = 10 ** max(0, len(str(epochs)) - 2)
    return -(-epochs // unit) * unit
