"""The engine's postconditions. They need only the mistake counts, however long the run."""

from dataclasses import dataclass
from functools import cached_property

from certron._cone.rows import SearchRows
from certron._support import Vector, mpq
from certron._support.wide import square_length
from certron.training._recorder import Counts
from certron.training.bound import lower_constant, upper_constant


@dataclass(frozen=True, eq=False)
class PerceptronRun:
    """Where the perceptron stood after `epochs` whole epochs."""

    converged: bool
    epochs: int
    mistakes: int
    weights: Vector
    initial: Vector
    counts: Counts

    @cached_property
    def distance(self) -> mpq:
        """|w_k - w_0|²."""
        if not any(self.initial):
            return square_length(self.weights)
        return square_length(tuple(map(mpq.__sub__, self.weights, self.initial)))


def counts_add_up(result: PerceptronRun) -> bool:
    """The counts add up to the mistakes logged, and no row errs twice in an epoch."""
    most = int(result.counts.max(initial=0))
    return int(result.counts.sum()) == result.mistakes and most <= result.epochs - result.converged


def soundness(rows: SearchRows, result: PerceptronRun, threshold: mpq | int = 0) -> bool:
    """If the perceptron converges, its weights score above the threshold on every row."""
    return not result.converged or bool((rows.signs(result.weights, threshold) > 0).all())


def AC_upper_bound(rows: SearchRows, result: PerceptronRun, threshold: mpq | int = 0) -> bool:
    """|w_k - w_0|² ≤ (C + 2 threshold) k after k mistakes, on any rows."""
    growth = upper_constant(rows, result.initial) + 2 * threshold
    return result.distance <= growth * result.mistakes


def AC_lower_bound(rows: SearchRows, result: PerceptronRun) -> bool:
    """A k² ≤ |w_k - w_0|² after k mistakes, with the converged weights as the separator."""
    if not result.converged:
        return True
    return lower_constant(rows, result.weights) * result.mistakes**2 <= result.distance
