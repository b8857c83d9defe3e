"""Labelled rows as the mathematics sees them: z = label · (1, x)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron.data._matrix import Bools, Floats, Indices, Matrix, Signs, Vector, over_one_denominator
from certron.data._signs import signs
from certron.verified.gmp import mpq, mpz


def score_signs(matrix: Matrix, weights: Sequence[mpq], intercept: bool) -> Signs:
    """The exact sign of each row's score. With an intercept, the weights list the bias first."""
    if intercept:
        return signs(matrix, weights[1:], weights[0])
    return signs(matrix, weights, mpq(0))


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows z = label · (1, x), or label · x without an intercept. w is right when w·z > 0."""

    matrix: Matrix
    positive: Bools
    intercept: bool

    def __len__(self) -> int:
        return len(self.positive)

    @property
    def width(self) -> int:
        """The length of a row z, and so of a weight vector."""
        return self.matrix.shape[1] + self.intercept

    @property
    def labels(self) -> Signs:
        """The labels as +1 and -1."""
        return self.positive.astype(np.int8) * np.int8(2) - np.int8(1)

    def z(self, i: int) -> Vector:
        row = (mpq(1),) * self.intercept + self.matrix.row(i)
        return row if self.positive[i] else tuple(-x for x in row)

    def floats(self) -> Floats:
        """A new array of all rows z as doubles, good for guiding a search."""
        cells = self.matrix.floats
        if self.intercept:
            cells = np.column_stack([np.ones(len(self)), cells])
        return np.asarray(cells * self.labels[:, None], dtype=np.float64)

    def take(self, rows: Indices | slice) -> "Examples":
        return Examples(self.matrix.take(rows), self.positive[rows], self.intercept)

    def signs(self, weights: Sequence[mpq]) -> Signs:
        """The exact sign of w·z for each row."""
        return score_signs(self.matrix, weights, self.intercept) * self.labels

    def integers(self) -> tuple[NDArray[Any], list[int]]:
        """(N, D) with entry j of row i equal to N[i, j] / D[j], in integers of any size."""
        cells, scales = self.matrix.integers()
        if self.intercept:
            cells, scales = np.column_stack([np.ones(len(self), dtype=object), cells]), [1, *scales]
        cells[~self.positive] *= -1
        return cells, scales

    def combine(self, multipliers: Mapping[int, mpq]) -> Vector:
        """Σ λ z over the rows that `multipliers` lists."""
        cells, scales = self.take(np.array(list(multipliers), dtype=np.intp)).integers()
        numerators, common = over_one_denominator(multipliers.values())
        factors = list(map(mpz, numerators))  # GMP multiplies long numbers faster than Python
        return tuple(
            mpq(sum(map(mul, factors, column)), common * scale)
            for column, scale in zip(cells.T.tolist(), scales, strict=True)
        )
