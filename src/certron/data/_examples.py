"""Labelled rows as the mathematics sees them: z = label · (1, x)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from certron.data._matrix import Bools, Floats, Indices, Matrix, Signs, Vector
from certron.data._signs import signs
from certron.verified.gmp import mpq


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

    def combine(self, multipliers: Mapping[int, mpq]) -> Vector:
        """Σ λ z over the rows that `multipliers` lists."""
        rows = np.fromiter(multipliers, dtype=np.intp, count=len(multipliers))
        factors = [factor if self.positive[i] else -factor for i, factor in multipliers.items()]
        bias = (sum(factors, mpq(0)),) * self.intercept
        return bias + self.matrix.take(rows).weighted_sum(factors)
