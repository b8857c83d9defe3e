"""The perceptron on `Rows` by the proved loop: their Gram matrix in, the weights out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from icontract import ensure

from certron._cone.rows import SearchRows
from certron._kernel.primitives import products
from certron._support import Integers, Vector, mpq
from certron._support.progress import Reporter
from certron._support.rationals import over_one_denominator
from certron.training._ledger import Counts, Recorder
from certron.training._lemmas import PerceptronRun
from certron.training._sums import plus_counts
from certron.training.dual import Gram, require_few_rows, run_dual
from certron.verified.boundary.contracts import explained


@dataclass(frozen=True, eq=False)
class WholeRows:
    """The rows times `scale`, which makes them integers."""

    cells: Integers
    scale: int

    @classmethod
    def of(cls, rows: SearchRows) -> Self:
        cells, denominators = rows.whole()
        factors, scale = over_one_denominator([mpq(1, below) for below in denominators])
        if max(factors, default=1) > 1:
            cells = cells * np.array(factors, dtype=object)[:, None]
        return cls(cells, scale)

    def gram(self) -> Gram:
        """scale² z·z'. By Cauchy-Schwarz, its largest entry is on the diagonal."""
        long = self.cells.astype(object)
        n, width = long.shape
        largest = int(np.square(long).sum(axis=1).max(initial=0))
        entry_ticks = 30 + width * (70 + largest.bit_length() ** 2 / 3000)
        if largest >= 2**63:
            return Gram(n, largest, lambda block: long[block] @ long.T, entry_ticks)
        short = long.astype(np.int64)
        return Gram(n, largest, lambda block: products(short[block], short), entry_ticks)

    def scores(self, weights: Vector) -> tuple[int, ...]:
        """scale² w·z, rounded up. That keeps `score <= 0` as it is, whatever integers are added."""
        numerators, below = over_one_denominator(weights)
        sums = products(self.cells, np.array([numerators], dtype=object))[:, 0]
        return tuple(-(-total * self.scale // below) for total in sums.tolist())


def weights_give_scores(whole: WholeRows, scores: tuple[int, ...], result: Vector) -> bool:
    """The weights that the counts give have exactly the scores that the loop holds."""
    return whole.scores(result) == scores


@explained
@ensure(weights_give_scores)
def _weights(
    rows: SearchRows, initial: Vector, counts: Counts, whole: WholeRows, scores: tuple[int, ...]
) -> Vector:
    return plus_counts(initial, rows, counts)


def run_proved(
    rows: SearchRows,
    initial: Vector,
    epochs: int,
    budget: float,
    recorder: Recorder,
    progress: Reporter,
) -> PerceptronRun:
    require_few_rows(len(rows))
    whole = WholeRows.of(rows)
    recorder.start(rows, initial)
    start = whole.scores(initial)
    run = run_dual(
        whole.gram(), epochs, scores=start, budget=budget, recorder=recorder, progress=progress
    )
    weights = _weights(rows, initial, run.counts, whole, run.scores)
    return PerceptronRun(run.converged, run.epochs, run.mistakes, weights, initial, run.counts)
