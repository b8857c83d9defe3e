"""A table of exact rationals that stores only the cells that are not 0."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support import Bools, Floats, Indices, Vector, dot, mpq, to_float
from certron._support.csr import Csr, entry_rows, make_csr, with_values
from certron._support.wide import spread
from certron._tables.limits import MAX_CELLS, check_size
from certron._tables.matrix import DenseMatrix, Matrix, is_plain, joined_rows, read_cell

Long: TypeAlias = NDArray[np.object_] | None


class SparseMatrix(Matrix):
    """SciPy's CSR matrix of doubles, and the exact value of each entry that its double misses.

    An entry is the shortest decimal of its double, unless `long` has a rational other than 0 in
    its place. One that is too small for a double is stored as 0.0 or -0.0, and no other zero is
    stored. The columns of a row increase. `dense` refuses to make more than `max_cells` cells.
    """

    def __init__(self, csr: Csr, long: Long = None, max_cells: int = MAX_CELLS) -> None:
        self.csr, self.max_cells = csr, max_cells
        self.long = long if long is not None and long.any() else None

    @classmethod
    def of_cells(
        cls,
        shape: tuple[int, int],
        rows: NDArray[np.integer],
        columns: NDArray[np.integer],
        values: Floats,
        long: Long = None,
        max_cells: int = MAX_CELLS,
    ) -> "SparseMatrix":
        """From cells in any order, with no place given twice. Zeros are left out."""
        kept = np.flatnonzero(values != 0 if long is None else (values != 0) | (long != 0))
        places = rows[kept].astype(np.int64) * shape[1] + columns[kept]
        kept = kept[np.argsort(places, kind="stable")]
        starts = np.append(0, np.cumsum(np.bincount(rows[kept], minlength=shape[0])))
        csr = make_csr(values[kept], columns[kept], starts, shape[1])
        return cls(csr, None if long is None else long[kept], max_cells)

    @classmethod
    def of(cls, matrix: Matrix) -> "SparseMatrix":
        """The same cells, stored sparse."""
        if isinstance(matrix, SparseMatrix):
            return matrix
        dense = matrix.dense()
        values, long = dense.floats, None
        if dense.exact:
            values, long = values.copy(), np.zeros(dense.shape, object)
            for j, cells in dense.exact.items():
                values[:, j], long[:, j] = split_long(dense.floats[:, j], cells)
        rows, columns = np.nonzero(values if long is None else (values != 0) | (long != 0))
        long = None if long is None else long[rows, columns]
        return cls.of_cells(dense.shape, rows, columns, values[rows, columns], long)

    def __repr__(self) -> str:
        return f"<SparseMatrix: {self.shape}, {len(self.stored):,} entries>"

    @property
    def shape(self) -> tuple[int, int]:
        return self.csr.shape

    @property
    def stored(self) -> Floats:
        return self.csr.data

    def dense(self) -> DenseMatrix:
        return self._dense

    @cached_property
    def _dense(self) -> DenseMatrix:
        check_size(*self.shape, self.max_cells, of_sparse=True)
        rows, columns = entry_rows(self.csr), self.csr.indices
        floats, exact = np.zeros(self.shape), dict[int, Any]()
        floats[rows, columns] = self.stored
        for k, cell in self.long_cells().items():
            if (j := int(columns[k])) not in exact:
                exact[j] = floats[:, j].astype(object)
            exact[j][rows[k]] = cell
        return DenseMatrix(floats, exact)

    def long_cells(self) -> dict[int, mpq]:
        """The entries that their doubles do not tell, by their places."""
        if self.long is None:
            return {}
        places = np.flatnonzero(self.long)
        return dict(zip(places.tolist(), self.long[places], strict=True))

    def finite(self) -> Bools:
        """Whether each entry is a number. Only a matrix that is being read has others."""
        finite = np.isfinite(self.stored)
        return finite if self.long is None else finite | (self.long != 0)

    def cells(self, places: slice = slice(None)) -> list[mpq]:
        """The entries in these places, exactly."""
        cells = self.stored[places].tolist()
        if self.long is not None:
            cells = [long or cell for long, cell in zip(self.long[places], cells, strict=True)]
        return list(map(read_cell, cells))

    def row_entries(self, i: int) -> tuple[list[int], list[mpq]]:
        """The columns in which row i is not 0, and its cells there."""
        places = slice(self.csr.indptr[:-1][i], self.csr.indptr[1:][i])
        return self.csr.indices[places].tolist(), self.cells(places)

    def row(self, i: int) -> Vector:
        columns, cells = self.row_entries(i)
        return spread(cells, columns, self.shape[1])

    def column(self, j: int) -> Vector:
        return self.select([j]).transposed().row(0)

    def product(self, i: int, weights: Vector) -> mpq:
        columns, cells = self.row_entries(i)
        return dot(map(weights.__getitem__, columns), cells)

    def sums_and_sizes(self, weights: Floats) -> tuple[Floats, Floats]:
        return self.csr @ weights, with_values(self.csr, np.abs(self.stored)) @ np.abs(weights)

    def take(self, rows: Indices | slice) -> "SparseMatrix":
        if isinstance(rows, slice) and rows == slice(0, self.shape[0]):
            return self
        return _rearranged([self], lambda parts: parts[0][rows])

    def select(self, columns: Sequence[int] | Indices) -> "SparseMatrix":
        chosen = np.asarray(columns, np.intp)
        if not (np.diff(chosen) > 0).all():
            return _rearranged([self], lambda parts: parts[0][:, chosen].sorted_indices())
        if len(chosen) == self.shape[1]:
            return self
        return _rearranged([self], lambda parts: parts[0][:, chosen])

    def transposed(self) -> "SparseMatrix":
        return _rearranged([self], lambda parts: parts[0].T.tocsr())


def side_by_side(rows: int, parts: Sequence[Matrix], max_cells: int = MAX_CELLS) -> SparseMatrix:
    """Matrices of so many rows, joined from left to right and stored sparse."""
    from scipy.sparse import hstack

    sparse = [SparseMatrix.of(part) for part in parts or [DenseMatrix(np.empty((rows, 0)))]]
    joined = _rearranged(sparse, lambda blocks: hstack(blocks, format="csr"))
    return SparseMatrix(joined.csr, joined.long, max_cells)


def stacked(parts: Sequence[Matrix]) -> Matrix:
    """Matrices of one width, each below the one before. The result is sparse if any of them is."""
    if not any(isinstance(part, SparseMatrix) for part in parts):
        return joined_rows([part.dense() for part in parts])
    from scipy.sparse import vstack

    sparse = [SparseMatrix.of(part) for part in parts]
    return _rearranged(sparse, lambda blocks: vstack(blocks, format="csr"))


def _rearranged(parts: Sequence[SparseMatrix], move: Callable[[list[Csr]], Csr]) -> SparseMatrix:
    """The matrix that `move` makes of the parts, by copying entries to new places.

    SciPy cannot hold rationals. So where there are long cells, it moves the entries' numbers.
    """
    max_cells = max(part.max_cells for part in parts)
    if all(part.long is None for part in parts):
        return SparseMatrix(move([part.csr for part in parts]), None, max_cells)
    numbered, longs, count = [], [], 0
    for part in parts:
        numbered.append(with_values(part.csr, count + 1 + np.arange(part.csr.nnz)))
        longs.append(np.zeros(part.csr.nnz, object) if part.long is None else part.long)
        count += part.csr.nnz
    moved = move(numbered)
    stored, long = parts[0].stored, longs[0]
    if len(parts) > 1:
        stored, long = np.concatenate([part.stored for part in parts]), np.concatenate(longs)
    origins = moved.data - 1
    return SparseMatrix(with_values(moved, stored[origins]), long[origins], max_cells)


def split_long(doubles: Floats, cells: Any) -> tuple[Floats, Long]:
    """A column of a `DenseMatrix`, with its exact `cells` if it has any, as values and `long`.

    NaN, for a cell that has yet to be read, stays.
    """
    if cells is None:
        return doubles, None
    column, values = DenseMatrix(doubles[:, None], {0: cells}), doubles.copy()
    rows, long = column.doubtful_rows(0), np.zeros(len(doubles), object)
    rows = rows[~np.isnan(doubles[rows])]
    for i, cell in zip(rows.tolist(), column.take(rows).column(0), strict=True):
        values[i], long[i] = to_float(cell), 0 if is_plain(cell) else cell
    return values, long
