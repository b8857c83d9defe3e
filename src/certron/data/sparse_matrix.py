"""A table of exact rationals that stores only the cells that are not 0."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._kernel.entries import Entries
from certron._support import Bools, Floats, Indices, Vector, dot, mpq, to_float
from certron._support.wide import spread
from certron.data._limits import MAX_CELLS, check_size
from certron.data.matrix import Matrix, is_plain, read_cell

Long: TypeAlias = NDArray[np.object_] | None


class SparseMatrix(Matrix):
    """Each entry is the shortest decimal of its double, unless `long` has a rational for it.

    `long` has 0 for the other entries. `floats` and `exact` are those of `dense`, so code that
    knows only a `Matrix` gets a dense copy, or an error if that would be over `max_cells`.
    """

    def __init__(self, entries: Entries, long: Long = None, max_cells: int = MAX_CELLS) -> None:
        self.entries, self.max_cells = entries, max_cells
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
        entries = Entries(starts, columns[kept].astype(np.int32), values[kept], shape[1])
        return cls(entries, None if long is None else long[kept], max_cells)

    def __repr__(self) -> str:
        return f"<SparseMatrix: {self.shape}, {len(self.stored):,} entries>"

    @property
    def shape(self) -> tuple[int, int]:
        return self.entries.height, self.entries.width

    @property
    def stored(self) -> Floats:
        return self.entries.values

    @property
    def floats(self) -> Floats:
        return self.dense().floats

    @property
    def exact(self) -> Mapping[int, Any]:
        return self.dense().exact

    def dense(self) -> Matrix:
        return self._dense

    @cached_property
    def _dense(self) -> Matrix:
        check_size(*self.shape, self.max_cells, of_sparse=True)
        rows, columns = self.entries.rows(), self.entries.columns
        floats, exact = np.zeros(self.shape), dict[int, Any]()
        floats[rows, columns] = self.stored
        for k, cell in self.long_cells().items():
            if (j := int(columns[k])) not in exact:
                exact[j] = floats[:, j].astype(object)
            exact[j][rows[k]] = cell
        return Matrix(floats, exact)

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

    def cells(self) -> list[mpq]:
        """Every entry, exactly."""
        cells = self.stored.tolist()
        for k, cell in self.long_cells().items():
            cells[k] = cell
        return list(map(read_cell, cells))

    def row(self, i: int) -> Vector:
        one = self.take(np.array([i]))
        return spread(one.cells(), one.entries.columns, self.shape[1])

    def column(self, j: int) -> Vector:
        return self.select([j]).transposed().row(0)

    def product(self, i: int, weights: Vector) -> mpq:
        one = self.take(slice(i, i + 1))
        return dot(map(weights.__getitem__, one.entries.columns.tolist()), one.cells())

    def sums_and_sizes(self, weights: Floats) -> tuple[Floats, Floats]:
        terms = self.stored * weights.take(self.entries.columns)
        return self.entries.row_sums(terms), self.entries.row_sums(np.abs(terms))

    def take(self, rows: Indices | slice) -> "SparseMatrix":
        return self._part(*self.entries.take(rows))

    def select(self, columns: Sequence[int] | Indices) -> "SparseMatrix":
        chosen = np.asarray(columns, np.intp)
        if (np.diff(chosen) > 0).all():
            return self._part(*self.entries.select(chosen))
        return self.transposed().take(chosen).transposed()

    def _part(self, entries: Entries, places: Indices | slice) -> "SparseMatrix":
        long = None if self.long is None else self.long[places]
        return SparseMatrix(entries, long, self.max_cells)

    def transposed(self) -> "SparseMatrix":
        cells = self.entries.columns, self.entries.rows(), self.stored, self.long
        return self.of_cells(self.shape[::-1], *cells, self.max_cells)


def split_long(doubles: Floats, cells: Any) -> tuple[Floats, Long]:
    """A column of a `Matrix`, with its exact `cells` if it has any, as values and `long`.

    NaN, for a cell that has yet to be read, stays.
    """
    if cells is None:
        return doubles, None
    column, values = Matrix(doubles[:, None], {0: cells}), doubles.copy()
    rows, long = column.doubtful_rows(0), np.zeros(len(doubles), object)
    rows = rows[~np.isnan(doubles[rows])]
    for i, cell in zip(rows.tolist(), column.take(rows).column(0), strict=True):
        values[i], long[i] = to_float(cell), 0 if is_plain(cell) else cell
    return values, long
