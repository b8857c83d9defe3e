"""Rows that compare two of a table's, and the pairs of the conditional model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from certron._cone.rows import SearchRows
from certron._design.families._family import MAX_COMPARISONS, DerivedRows
from certron._design.rows import DenseRows
from certron._design.sparse_rows import row_differences, table_rows
from certron._support import (
    Bools,
    Floats,
    Indices,
    InputError,
    Integers,
    Signs,
    Vector,
    blocks,
    mpq,
)
from certron._tables.limits import stays_sparse
from certron._tables.matrix import Matrix, joined_columns
from certron._tables.sparse_matrix import SparseMatrix


def conditional_pairs(is_case: Bools, strata: Indices) -> tuple[Indices, Indices]:
    """Each case with each control of its stratum."""
    cases, controls = np.flatnonzero(is_case), np.flatnonzero(~is_case)
    sizes = np.bincount(strata[controls], minlength=strata.max(initial=0) + 1)
    counts, starts = sizes[strata[cases]], (np.cumsum(sizes) - sizes)[strata[cases]]
    if (total := int(counts.sum())) > MAX_COMPARISONS:
        raise InputError(
            f"the strata hold {total:,} pairs of a case and a control, and the limit is "
            f"{MAX_COMPARISONS:,}: with strata so large, make them a category of a binary model"
        )
    places = np.arange(total) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return np.repeat(cases, counts), controls[np.argsort(strata[controls], kind="stable")][places]


def difference_rows(table: Matrix, first: Indices, second: Indices) -> SearchRows:
    """x_i - x_j for each pair, which stay sparse if the table is."""
    if isinstance(table, SparseMatrix):
        entries = int(np.diff(table.csr.indptr)[np.append(first, second)].sum())
        if stays_sparse(len(first), table.shape[1], entries, table.max_cells):
            return row_differences(table, first, second)
    return DifferenceRows(table, np.arange(table.shape[1]), first, second)


@dataclass(frozen=True, eq=False)
class DifferenceRows(DerivedRows):
    """x_i - x_j for each pair. Subtracting the doubles would not give that, so both are kept."""

    table: Matrix
    columns: Indices
    first: Indices
    second: Indices

    def __len__(self) -> int:
        return len(self.first)

    @property
    def width(self) -> int:
        return len(self.columns)

    def z(self, i: int) -> Vector:
        x, other = self.table.row(int(self.first[i])), self.table.row(int(self.second[i]))
        return tuple(x[j] - other[j] for j in self.columns.tolist())

    def take(self, rows: Indices | slice) -> Self:
        return replace(self, first=self.first[rows], second=self.second[rows])

    def select(self, columns: Sequence[int]) -> Self:
        return replace(self, columns=self.columns[list(columns)])

    def _side_by_side(self) -> DenseRows:
        """The rows (x_i, x_j)."""
        halves = (self.table.take(rows) for rows in (self.first, self.second))
        both = joined_columns(len(self), [x.select(self.columns.tolist()).dense() for x in halves])
        return DenseRows.unlabelled(both, False)

    def whole(self) -> tuple[Integers, list[int]]:
        cells, denominators = self._side_by_side().whole()
        return cells[:, : self.width] - cells[:, self.width :], denominators

    def signs(self, w: Sequence[mpq], level: mpq | int = 0) -> Signs:
        signs, both = np.empty(len(self), np.int8), [*w, *(-weight for weight in w)]
        for block in blocks(len(self), self.width // 2 + 1):
            signs[block] = self.take(block)._side_by_side().signs(both, level)
        return signs

    def rough_floats(self) -> Floats:
        cells = np.nan_to_num(self._side_by_side().matrix.floats, posinf=1e200, neginf=-1e200)
        return cells[:, : self.width] - cells[:, self.width :]

    def scores(self, u: Floats) -> Floats:
        weights = np.zeros(self.table.shape[1])
        weights[self.columns] = u
        values = np.nan_to_num(table_rows(self.table, False).scores(weights))
        return values[self.first] - values[self.second]
