"""The perceptron on a table's rows, by the proved loop, with its theorems checked at the end."""

from math import inf

from icontract import ensure

from certron._cone.rows import SearchRows
from certron._support import Vector, mpq
from certron._support.progress import Reporter
from certron.training._exact import ExactWeights
from certron.training._lemmas import (
    AC_lower_bound,
    AC_upper_bound,
    PerceptronRun,
    counts_add_up,
    soundness,
)
from certron.training._recorder import Recorder
from certron.training._run import Run, finished_run
from certron.verified.boundary.contracts import explained

_LEAST_CELL_TICKS = 1800  # for Python to read a cell and visit it once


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
    threshold: mpq | int = 0,
    budget: float = inf,
    recorder: Recorder | None = None,
    progress: Reporter = None,
) -> PerceptronRun:
    """At most `epochs` epochs, the final clean one included, and about `budget` ticks at most.

    A mistake is a score of at most `threshold`, which must not be negative.
    """
    listener = recorder or Recorder()

    def start() -> Run[ExactWeights]:
        listener.start(rows, initial)
        return Run(ExactWeights(rows, initial, mpq(threshold)), epochs, budget, listener)

    cells = rows.csr().nnz if rows.is_sparse else len(rows) * rows.width
    run = finished_run(start, cells * _LEAST_CELL_TICKS, progress)
    return PerceptronRun(*run.ending(), tuple(run.exact.weights), initial, run.counts)
