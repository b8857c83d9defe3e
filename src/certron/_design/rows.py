"""A dense table of two classes as `Rows`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from certron._cone.rows import Packed, SearchRows
from certron._kernel.primitives import equal_rows, rounded_sums, short_decimals
from certron._support import Bools, Floats, Indices, Integers, Signs, Vector, mpq, sample_rows
from certron._support.rationals import over_one_denominator
from certron._tables.matrix import DenseMatrix, Matrix
from certron.verified.boundary.number import rational

_MANY_CELLS = 20_000  # reading so many long decimals in bulk repays the import of pyarrow


@dataclass(frozen=True, eq=False)
class DenseRows(SearchRows):
    """The rows z = label · (1, x), or label · x without an intercept."""

    matrix: DenseMatrix
    positive: Bools
    intercept: bool

    @classmethod
    def unlabelled(cls, matrix: Matrix, intercept: bool) -> Self:
        """The rows (1, x), on which a score is the model's value."""
        return cls(matrix.dense(), np.ones(matrix.shape[0], np.bool_), intercept)

    def __len__(self) -> int:
        return len(self.positive)

    @property
    def width(self) -> int:
        return self.matrix.shape[1] + self.intercept

    @cached_property
    def labels(self) -> Signs:
        """The labels as +1 and -1."""
        return self.positive.astype(np.int8) * np.int8(2) - np.int8(1)

    def z(self, i: int) -> Vector:
        row = (mpq(1),) * self.intercept + self.matrix.row(i)
        return row if self.positive[i] else tuple(-x for x in row)

    def take(self, rows: Indices | slice) -> Self:
        return type(self)(self.matrix.take(rows), self.positive[rows], self.intercept)

    def select(self, columns: Sequence[int]) -> Self:
        features = [j - self.intercept for j in columns if j >= self.intercept]
        return type(self)(self.matrix.select(features), self.positive, len(features) < len(columns))

    def whole(self) -> tuple[Integers, list[int]]:
        floats = self.matrix.floats
        if not self.matrix.exact and (decimals := short_decimals(floats)):
            cells, unit = decimals[0], 10 ** decimals[1]
            units = np.full(len(self), unit, np.int64 if unit < 2**63 else object)
        elif not self.matrix.exact and floats.size > _MANY_CELLS:
            from certron._tables.arrow import decimal_digits

            digits, places = decimal_digits(floats)
            most = places.max(axis=1, initial=0)
            powers = 10 ** np.arange(most.max() - min(0, places.min()) + 1).astype(object)
            cells, units = digits.astype(object) * powers[most[:, None] - places], powers[most]
        else:
            rows = [over_one_denominator(self.z(i)) for i in range(len(self))]
            cells = np.array([row for row, _ in rows], dtype=object).reshape(len(self), self.width)
            return cells, [denominator for _, denominator in rows]
        if self.intercept:
            cells = np.column_stack([units, cells])
        return cells * self.labels[:, None], units.tolist()

    def groups(self) -> tuple[Indices, Indices]:
        plain = [j for j in range(self.matrix.shape[1]) if j not in self.matrix.exact]
        keys = np.empty((len(self), len(plain) + 2))
        keys[:, 2:] = self.matrix.floats.take(plain, axis=1) * self.labels[:, None]
        keys[:, 0], keys[:, 1] = self.labels * self.intercept, 0
        if long := sorted(self.long_columns()):  # rank their entries where the rest are equal
            group, apart = equal_rows(keys)[1], self.select(long)
            alike = np.flatnonzero(np.bincount(group)[group] > 1)
            cells = [apart.z(i) for i in alike.tolist()]
            ranks = {cell: rank for rank, cell in enumerate(sorted(set(cells)))}
            keys[alike, 1] = [ranks[cell] for cell in cells]
        return equal_rows(keys)

    def floats(self) -> Floats:
        z = np.empty((len(self), self.width))
        np.multiply(self.matrix.floats, self.labels[:, None], out=z[:, self.intercept :])
        z[:, : self.intercept] = self.labels[:, None]
        return z

    def rounded_scores(self, factors: Floats) -> tuple[Floats, int] | None:
        bias = factors[0] if self.intercept else 0.0
        found = rounded_sums(self.matrix.floats * factors[self.intercept :], bias)
        if found is None:
            return None
        sums, k = found
        return sums * self.labels, k

    def scores(self, u: Floats) -> Floats:
        scores = self._finite @ u[self.intercept :]
        scores += u[0] if self.intercept else 0
        scores *= self.labels
        return scores

    @cached_property
    def _finite(self) -> Floats:
        cells = self.matrix.floats
        overflows = self.matrix.exact and not np.isfinite(cells).all()
        return np.nan_to_num(cells, posinf=1e200, neginf=-1e200) if overflows else cells

    def packed(self) -> Packed:
        return Packed(self.matrix.floats, self.labels, self.intercept)

    def long_columns(self) -> Collection[int]:
        return {j + self.intercept for j in self.matrix.exact}

    def constants(self) -> dict[int, mpq]:
        return self._constants

    @cached_property
    def _constants(self) -> dict[int, mpq]:
        matrix, found = self.matrix, {0: mpq(1)} if self.intercept else {}
        sample = matrix.floats[sample_rows(len(self), 255)]
        for j in np.flatnonzero((sample == sample[0]).all(axis=0)).tolist():
            if (matrix.floats[:, j] == sample[0, j]).all():
                values = set(matrix.column(j)) if j in matrix.exact else {rational(sample[0, j])}
                if len(values) == 1:
                    found[j + self.intercept] = values.pop()
        return found
