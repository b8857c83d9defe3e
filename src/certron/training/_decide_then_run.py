"""The perceptron without a number of epochs, made total by the decision procedure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from icontract import ensure

from certron._cone.decide import Witness
from certron._cone.routes import decide
from certron._cone.rows import SearchRows
from certron._cone.watch import reporting_to
from certron._support import Vector, mpq
from certron._support.progress import Reporter
from certron.training._ledger import Recorder
from certron.training._lemmas import PerceptronRun
from certron.training.bound import mistake_bound
from certron.training.engine import run_perceptron
from certron.verified.boundary.contracts import explained

BUDGET = 8e9  # ticks
TRIAL_EPOCHS = 100
_TRIAL_CELLS = 100_000


@dataclass(frozen=True)
class Outcome:
    """A run, and what the decision procedure found if it was asked."""

    run: PerceptronRun
    witness: Mapping[int, mpq] | None = None
    separator: Vector | None = None
    bound: int | None = None  # on the mistakes, by that separator


def mistakes_bounded(result: Outcome) -> bool:
    """On separable rows there are at most ⌊C / A⌋ mistakes, and one epoch more is enough fuel."""
    run, bound = result.run, result.bound
    return bound is None or (run.mistakes <= bound and (run.converged or run.epochs <= bound))


@explained
@ensure(mistakes_bounded)
def run_to_an_answer(
    rows: SearchRows, initial: Vector, recorder: Recorder, progress: Reporter, proved: bool = False
) -> Outcome:
    """A short trial, which easy data needs no more than. Then a witness, or the theorem's fuel."""
    epochs = max(1, min(TRIAL_EPOCHS, _TRIAL_CELLS // max(1, len(rows) * rows.width)))
    run_for = partial(run_perceptron, rows, initial, recorder=recorder, proved=proved)
    trial = run_for(epochs)
    if trial.converged:
        return Outcome(trial)

    with reporting_to(progress):
        found = decide(rows)
    if isinstance(found, Witness):
        return Outcome(trial, witness=found.multipliers)
    bound = mistake_bound(rows, initial, found.weights)
    run = run_for(bound + 1, budget=BUDGET, progress=progress)
    return Outcome(run, separator=found.weights, bound=bound)
