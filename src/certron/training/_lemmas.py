"""The engine's postconditions. They need only the mistake counts, however long the run."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from icontract import ensure

from certron._cone.rows import SearchRows
from certron._support import Floats, Vector, mpq
from certron._support.rationals import to_doubles
from certron._support.wide import square_length
from certron.training._ledger import Counts
from certron.training._sums import plus_counts
from certron.training.bound import lower_constant, upper_constant
from certron.verified.boundary.contracts import explained

# For each weight, the loop's own value and how far that may be off. None where it has overflowed.
Estimate: TypeAlias = tuple[tuple[mpq, mpq] | None, ...]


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


def weights_are_sum(estimate: Estimate, result: Vector) -> bool:
    """The weights that the counts give are those that the loop holds."""
    pairs = zip(estimate, result, strict=True)
    return all(held is None or abs(w - held[0]) <= held[1] for held, w in pairs)


def counts_add_up(result: PerceptronRun) -> bool:
    """The counts add up to the mistakes logged, and no row errs twice in an epoch."""
    most = int(result.counts.max(initial=0))
    return int(result.counts.sum()) == result.mistakes and most <= result.epochs - result.converged


def soundness(rows: SearchRows, result: PerceptronRun) -> bool:
    """If the perceptron converges, its weights separate the rows."""
    return not result.converged or bool((rows.signs(result.weights) > 0).all())


def AC_upper_bound(rows: SearchRows, result: PerceptronRun) -> bool:
    """|w_k - w_0|² ≤ C k after k mistakes, whether or not the rows are separable."""
    return result.distance <= upper_constant(rows, result.initial) * result.mistakes


def AC_lower_bound(rows: SearchRows, result: PerceptronRun) -> bool:
    """A k² ≤ |w_k - w_0|² after k mistakes, with the converged weights as the separator."""
    if not result.converged:
        return True
    return lower_constant(rows, result.weights) * result.mistakes**2 <= result.distance


@explained
@ensure(weights_are_sum)
def weights_from_counts(
    rows: SearchRows, start: Vector, counts: Counts, estimate: Estimate
) -> Vector:
    """start + Σ count · z, checked against the loop's `estimate`."""
    return plus_counts(start, rows, counts)


def weights_are_held(held: Floats, drift: Floats, result: Vector) -> bool:
    """As `weights_are_sum`, for many weights. It allows for their rounding to doubles."""
    with np.errstate(all="ignore"):
        return not (np.abs(to_doubles(result) - held) > 2 * drift).any()


@explained
@ensure(weights_are_held)
def sparse_weights_from_counts(
    rows: SearchRows, start: Vector, counts: Counts, held: Floats, drift: Floats
) -> Vector:
    """start + Σ count · z, checked against the doubles that the loop holds."""
    return plus_counts(start, rows, counts)
