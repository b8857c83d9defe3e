"""Sparse `Rows`, and how to make them from signed copies of a table's rows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from certron._cone.rows import SearchRows
from certron._design.rows import DenseRows
from certron._kernel.primitives import grouped_products, rounded_entry_sums, short_decimals
from certron._support import Bools, Floats, Indices, Integers, Signs, Vector, mpq, to_float
from certron._support.csr import Csr, entry_rows, filled_columns, make_csr, row_blocks, with_values
from certron._support.rationals import over_one_denominator
from certron._support.wide import shared_fractions, spread
from certron._tables.cells import objects
from certron._tables.limits import check_size
from certron._tables.matrix import Matrix
from certron._tables.sparse_matrix import SparseMatrix


@dataclass(frozen=True, eq=False)
class SparseRows(SearchRows):
    """The rows of a sparse matrix, as they stand. Signs and sums cost what their entries do."""

    matrix: SparseMatrix
    is_sparse = True

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    def z(self, i: int) -> Vector:
        return self.matrix.row(i)

    def entries(self, i: int) -> tuple[Sequence[int], Vector]:
        columns, cells = self.matrix.row_entries(i)
        return columns, tuple(cells)

    def take(self, rows: Indices | slice) -> Self:
        return type(self)(self.matrix.take(rows))

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.matrix.select(columns))

    def csr(self) -> Csr:
        return self.matrix.csr

    def filled_columns(self) -> Sequence[int]:
        return self._filled

    @cached_property
    def _filled(self) -> list[int]:
        return list(filled_columns(self.csr()).tolist())

    def most_terms(self) -> int:
        return int(np.diff(self.csr().indptr).max(initial=0))

    def parts(self, columns: Sequence[int]) -> Iterator[tuple[slice, Self]]:
        chosen = self.select(columns)
        return ((block, chosen.take(block)) for block in row_blocks(chosen.csr()))

    def signs(self, w: Sequence[mpq], level: mpq | int = 0) -> Signs:
        """The exact signs. The latest are kept, as a search and the gate ask about one tuple."""
        for weights, known_level, signs in self._latest:
            if weights is w and known_level == level:
                return signs.copy()
        signs = super().signs(w, level)
        if isinstance(w, tuple):  # which cannot change
            self._latest[:] = [(w, level, signs.copy())]
        return signs

    @cached_property
    def _latest(self) -> list[tuple[Vector, mpq | int, Signs]]:
        return []

    def rounded_scores(self, factors: Floats) -> tuple[Floats, int] | None:
        csr = self.csr()
        return rounded_entry_sums(csr.data * factors.take(csr.indices), csr.indptr)

    def scores(self, u: Floats) -> Floats:
        return with_values(self.csr(), np.clip(self.matrix.stored, -1e200, 1e200)) @ u

    def exact_signs(self, w: Sequence[mpq], level: mpq) -> Integers:
        used = self.filled_columns()
        part = self.select(used)
        (cells, denominators), csr = part.whole_entries(), part.csr()
        *weights, whole_level = over_one_denominator([*map(w.__getitem__, used), level])[0]
        factors = _integers(weights)[csr.indices]
        scores = grouped_products(cells, factors, entry_rows(csr), len(self))
        if level:
            scores = scores - whole_level * np.array(denominators, dtype=object)
        return np.asarray(np.sign(scores))

    def combine(self, multipliers: Mapping[int, mpq]) -> Vector:
        part = self.take(np.array([*multipliers], np.intp))
        (cells, denominators), csr = part.whole_entries(), part.csr()
        shares = [a / below for a, below in zip(multipliers.values(), denominators, strict=True)]
        numerators, common = over_one_denominator(shares)
        factors = _integers(numerators)[entry_rows(csr)]
        sums = grouped_products(cells, factors, csr.indices, self.width)
        used = np.flatnonzero(sums)
        return spread(shared_fractions(sums[used], common), used, self.width)

    def whole_entries(self) -> tuple[Integers, list[int]]:
        """Each entry's numerator, and each row's denominator."""
        if self.matrix.long is None and (decimals := short_decimals(self.matrix.stored)):
            return decimals[0], [10 ** decimals[1]] * len(self)
        cells, runs = self.matrix.cells(), pairwise(self.csr().indptr.tolist())
        rows = [over_one_denominator(cells[start:stop]) for start, stop in runs]
        return _integers([n for row, _ in rows for n in row]), [below for _, below in rows]

    def whole(self) -> tuple[Integers, list[int]]:
        check_size(*self.matrix.shape, self.matrix.max_cells, of_sparse=True)
        numerators, denominators = self.whole_entries()
        cells = np.zeros(self.matrix.shape, numerators.dtype)
        cells[entry_rows(self.csr()), self.csr().indices] = numerators
        return cells, denominators

    def long_columns(self) -> Collection[int]:
        long = self.matrix.long
        return set() if long is None else set(self.csr().indices[long != 0].tolist())

    def constants(self) -> dict[int, mpq]:
        full = np.flatnonzero(np.bincount(self.csr().indices) == len(self)).tolist()
        found = self.select(full).dense().constants() if full else {}
        return {full[k]: factor for k, factor in found.items()}

    def dense(self) -> DenseRows:
        """The same rows, stored densely.

        Each is signed by the first column whose entries have one size, if there is one. That
        is how `DenseRows` knows an intercept, which lets a search centre the other columns.
        """
        matrix = self.matrix.dense()
        sizes = np.abs(matrix.floats[:1])
        even = np.flatnonzero((np.abs(matrix.floats) == sizes).all(axis=0) & sizes.any(axis=0))
        positive = matrix.floats[:, even[0]] > 0 if len(even) else np.ones(len(self), np.bool_)
        upright = signed_copies(self.matrix, 2 * positive.view(np.int8) - 1, intercept=False)
        return DenseRows(upright.matrix.dense(), positive, False)

    def groups(self) -> tuple[Indices, Indices]:
        return self.dense().groups()

    def floats(self) -> Floats:
        return self.matrix.dense().floats.copy()


def _integers(values: list[int]) -> Integers:
    short = max(map(abs, values), default=0) < 2**63
    return np.array(values, np.int64 if short else object)


def signed_copies(
    matrix: SparseMatrix, signs: Signs, *, intercept: bool, sources: Indices | None = None
) -> SparseRows:
    """Row k is signs[k] · (1, x), or signs[k] · x without an intercept, for x the row sources[k].

    A sign is 1 or -1. A row may be copied any number of times: by default, each once.
    """
    matrix = matrix if sources is None else matrix.take(sources)
    starts, columns = matrix.csr.indptr, matrix.csr.indices
    values, long = matrix.stored, matrix.long
    if intercept:
        first = starts[:-1]
        columns, values = np.insert(columns + 1, first, 0), np.insert(values, first, 1.0)
        long = None if long is None else np.insert(long, first, 0)
        starts = starts + np.arange(len(starts))
    flips = np.repeat(signs, np.diff(starts))
    csr = make_csr(values * flips, columns, starts, matrix.shape[1] + intercept)
    long = None if long is None else long * flips.astype(object)
    return SparseRows(SparseMatrix(csr, long, matrix.max_cells))


def row_differences(matrix: SparseMatrix, first: Indices, second: Indices) -> SparseRows:
    """Row first[k] less row second[k], for each k, exactly."""
    base = matrix.csr.nnz + 1
    numbered = with_values(matrix.csr, np.arange(1, base))  # so 0 stands for no entry
    both = numbered[first] * base + numbered[second]
    plus, minus = np.divmod(both.data, base)
    decimals = short_decimals(matrix.stored) if matrix.long is None else None
    if decimals and 2 * np.abs(decimals[0]).max(initial=0) < 10**15:  # they stay short decimals
        whole = np.append(0, decimals[0])
        values, long = (whole[plus] - whole[minus]) / 10.0 ** decimals[1], None
    else:
        cells, doubles = objects([0, *matrix.cells()]), np.append(0, matrix.stored)
        is_long = np.isin(np.arange(-1, base - 1), [*matrix.long_cells()])
        hard = np.flatnonzero(((plus > 0) & (minus > 0)) | is_long[plus] | is_long[minus])
        values, long = np.where(plus, doubles[plus], -doubles[minus]), np.zeros(len(plus), object)
        long[hard] = cells[plus[hard]] - cells[minus[hard]]
        values[hard] = list(map(to_float, long[hard]))
    cells_at = entry_rows(both), both.indices, values, long
    return SparseRows(SparseMatrix.of_cells(both.shape, *cells_at, matrix.max_cells))


def placed_blocks(
    shape: tuple[int, int], *parts: tuple[SparseRows, Indices, Indices]
) -> SparseRows:
    """Rows put together from copies that do not overlap, as for a model of many classes.

    A part is some rows, the row here that each goes to, and the column at which it starts there.
    """
    cells = []
    for rows, targets, offsets in parts:
        csr, long = rows.csr(), rows.matrix.long
        owners = entry_rows(csr)
        long = np.zeros(len(owners), object) if long is None else long
        cells.append((targets[owners], offsets[owners] + csr.indices, csr.data, long))
    rows_at, columns_at, values, long = map(np.concatenate, zip(*cells, strict=True))
    return SparseRows(SparseMatrix.of_cells(shape, rows_at, columns_at, values, long))


def table_rows(matrix: Matrix, intercept: bool, positive: Bools | None = None) -> SearchRows:
    """The rows label · (1, x) in the matrix's own storage. With no labels, a score is a value."""
    positive = np.ones(matrix.shape[0], np.bool_) if positive is None else positive
    if isinstance(matrix, SparseMatrix):
        return signed_copies(matrix, 2 * positive.view(np.int8) - 1, intercept=intercept)
    return DenseRows(matrix.dense(), positive, intercept)
