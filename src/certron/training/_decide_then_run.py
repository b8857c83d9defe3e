"""A perceptron's run, which without a number of epochs is made total by the decision procedure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from icontract import ensure

from certron._cone.decide import Witness
from certron._cone.routes import decide
from certron._cone.rows import SearchRows
from certron._cone.watch import reporting_to
from certron._support import Vector, mpq
from certron._support.progress import Reporter
from certron.training._lemmas import PerceptronRun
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
    bound: int | None = None  # on the mistakes, by the best separator at hand


def mistakes_bounded(result: Outcome) -> bool:
    """On separable rows there are at most ⌊C / A⌋ mistakes, and one epoch more is enough fuel."""
    run, bound = result.run, result.bound
    return bound is None or (run.mistakes <= bound and (run.converged or run.epochs <= bound))


@explained
@ensure(mistakes_bounded)
def run_to_an_answer(
    rows: SearchRows,
    run_for: Callable[..., PerceptronRun],
    bound_by: Callable[[Vector], int],
    epochs: int | None,
    progress: Reporter,
) -> Outcome:
    """Run so many epochs. Without them: a short trial, then a witness or the theorem's fuel.

    `run_for(epochs, budget=, progress=)` runs the learner on the rows, in any one order, and
    `bound_by(separator)` gives the most mistakes that its theorem allows.
    """
    separator, bounds = None, []
    if epochs is not None:
        run = run_for(epochs, progress=progress)
    else:
        trial = max(1, min(TRIAL_EPOCHS, _TRIAL_CELLS // max(1, len(rows) * rows.width)))
        run = run_for(trial, budget=BUDGET, progress=None)
    if epochs is None and not run.converged:
        with reporting_to(progress):
            found = decide(rows)
        if isinstance(found, Witness):
            return Outcome(run, witness=found.multipliers)
        separator, bounds = found.weights, [bound_by(found.weights)]
        run = run_for(bounds[0] + 1, budget=BUDGET, progress=progress)
    if run.converged:
        bounds.append(bound_by(run.weights))
    return Outcome(run, separator=separator, bound=min(bounds, default=None))
