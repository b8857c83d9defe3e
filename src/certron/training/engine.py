"""The fast exact perceptron: it chooses tiers, meters their work and checks where they end up."""

from functools import partial
from importlib import import_module
from math import inf
from typing import Protocol

import numpy as np
from icontract import ensure

from certron._cone.compilation import Loop, python_allowance
from certron._cone.rows import SearchRows
from certron._support import Vector
from certron._support.progress import Reporter, run_interruptibly
from certron.training._attempt import LONGEST_SLICE, Advancing, Attempt
from certron.training._exact import ExactTier
from certron.training._ledger import Ledger, Recorder
from certron.training._lemmas import (
    AC_lower_bound,
    AC_upper_bound,
    PerceptronRun,
    counts_add_up,
    soundness,
)
from certron.training._proved import run_proved
from certron.training._sparse import SparseTier
from certron.verified.boundary.contracts import explained

_LEAST_CELL_TICKS = 200  # for Python to read a cell and visit it once


class Tier(Advancing, Protocol):
    def exact_weights(self) -> Vector: ...


def _in_python(attempt: Attempt, rows: SearchRows, initial: Vector) -> Tier | None:
    """The whole run in the exact tier, unless it is long enough to repay compiled code."""
    allowance = python_allowance()
    if not attempt.is_over and len(rows) * rows.width * _LEAST_CELL_TICKS > allowance:
        return None
    tier = ExactTier(rows, initial, attempt.ledger)
    while not attempt.is_over and attempt.spent < allowance:
        attempt.take_slice(tier)
    return tier if attempt.is_over else None


def _compiled(attempt: Attempt, rows: SearchRows, initial: Vector) -> Tier:
    """The whole run in doubles, or from some point on exactly, if they leave too much doubt."""
    if not Loop.is_warm:
        run_interruptibly(partial(import_module, "numba"))
    from certron.training._doubles import DoublesTier

    ledger = attempt.ledger
    tier: DoublesTier | ExactTier = DoublesTier(rows, initial, ledger)
    spent, visit = 0.0, 0
    while not attempt.is_over:
        attempt.take_slice(tier)
        if isinstance(tier, DoublesTier) and attempt.spent - spent > LONGEST_SLICE:
            if tier.is_dearer_than_exact(attempt.spent - spent, ledger.visit - visit):
                tier = ExactTier(rows, tier.exact_weights(), ledger)
            spent, visit = attempt.spent, ledger.visit
    return tier


@explained
@ensure(AC_lower_bound)
@ensure(AC_upper_bound)
@ensure(soundness)
@ensure(counts_add_up)
def run_perceptron(
    rows: SearchRows,
    initial: Vector,
    epochs: int,
    *,
    budget: float = inf,
    recorder: Recorder | None = None,
    progress: Reporter = None,
    proved: bool = False,
) -> PerceptronRun:
    """At most `epochs` epochs, the final clean one included, and about `budget` ticks at most."""
    if proved:
        return run_proved(rows, initial, epochs, budget, recorder or Recorder(), progress)

    def start(progress: Reporter) -> Attempt:
        ledger = Ledger(np.zeros(len(rows), np.int64), recorder or Recorder())
        ledger.recorder.start(rows, initial)
        return Attempt(epochs, budget, ledger, progress)

    # Starting afresh makes the count of work the same whether or not numba was loaded before.
    attempt = start(None)
    tier: Tier | None
    if rows.is_sparse:
        attempt = start(progress)
        tier = SparseTier(rows, initial, attempt.ledger)
        attempt.finish(tier)
    elif (tier := _in_python(attempt, rows, initial)) is None:
        attempt = start(progress)
        tier = _compiled(attempt, rows, initial)
    ledger, weights = attempt.ledger, tier.exact_weights()
    return PerceptronRun(*attempt.ending(), ledger.mistakes, weights, initial, ledger.counts)
