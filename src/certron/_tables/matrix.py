"""Tables of exact rationals that are stored, as far as possible, as doubles."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._support import Floats, Indices, InputError, Vector, dot, mpq, sample_rows, to_float
from certron.verified.boundary.number import FLUSHED, flushes_to_zero, rational


class Matrix(ABC):
    """Exact cells, dense or sparse, converted to rationals only when somebody asks."""

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def stored(self) -> Floats:
        """The doubles that the storage holds."""

    @abstractmethod
    def dense(self) -> "DenseMatrix":
        """The same cells with every one stored. A sparse matrix that is too large is refused."""

    @abstractmethod
    def row(self, i: int) -> Vector: ...

    @abstractmethod
    def column(self, j: int) -> Vector: ...

    @abstractmethod
    def product(self, i: int, weights: Vector) -> mpq:
        """Row i times the weights, exactly."""

    @abstractmethod
    def sums_and_sizes(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each row times the weights in doubles, and the sum of the sizes of its terms."""

    @abstractmethod
    def take(self, rows: Indices | slice) -> "Matrix":
        """These rows, in this order."""

    @abstractmethod
    def select(self, columns: Sequence[int] | Indices) -> "Matrix":
        """These columns, in this order."""

    def has_changed(self) -> bool:
        """Whether the cells are the caller's own array, and it is seen to have written to them."""
        return False


@dataclass(frozen=True, eq=False)
class DenseMatrix(Matrix):
    """A double for every cell, and the exact cells of the columns where that is not enough.

    `floats` is C-contiguous, may be the caller's own array, and is never written. It holds a
    double within 2**-52 * |double| + 2**-1074 of each cell, or an infinity if there is none.

    In a *plain* column each cell is the shortest decimal of its double. Any other column j has
    its cells in `exact[j]`, an array or `TextCells` of values that `rational` reads, or of bytes.
    """

    floats: Floats
    exact: Mapping[int, Any] = field(default_factory=dict)
    probed: bytes | None = None  # set only while `floats` is the caller's

    @property
    def shape(self) -> tuple[int, int]:
        return self.floats.shape[0], self.floats.shape[1]

    @property
    def stored(self) -> Floats:
        return self.floats

    def dense(self) -> "DenseMatrix":
        return self

    def row(self, i: int) -> Vector:
        cells = self.floats[i].tolist()
        for j, column in self.exact.items():
            cells[j] = column[i]
        return tuple(map(read_cell, cells))

    def column(self, j: int) -> Vector:
        return tuple(
            map(read_cell, self.exact[j] if j in self.exact else self.floats[:, j].tolist())
        )

    def product(self, i: int, weights: Vector) -> mpq:
        return dot(weights, self.row(i))

    def sums_and_sizes(self, weights: Floats) -> tuple[Floats, Floats]:
        return self.floats @ weights, np.abs(self.floats) @ np.abs(weights)

    def take(self, rows: Indices | slice) -> "DenseMatrix":
        return DenseMatrix(self.floats[rows], {j: cells[rows] for j, cells in self.exact.items()})

    def select(self, columns: Sequence[int] | Indices) -> "DenseMatrix":
        exact = {k: self.exact[j] for k, j in enumerate(columns) if j in self.exact}
        return DenseMatrix(self.floats.take(np.asarray(columns, dtype=np.intp), axis=1), exact)

    def doubtful_rows(self, j: int) -> Indices:
        """The rows where a column of `exact` is not seen to be its double's shortest decimal.

        Text of 17 digits nearly always is that.
        """
        cells = np.asarray(self.exact[j])
        if cells.dtype.kind != "S":
            return np.arange(len(cells))
        from certron._tables.arrow import to_arrow, to_bytes

        shortest = to_bytes(to_arrow(self.floats[:, j]).cast("string"))
        others = np.flatnonzero(cells != shortest)
        return others.compress(np.strings.add(shortest[others], b".0") != cells[others])

    def probe(self) -> Floats:
        """The sum of squares, from one pass, and a sample. Nearly any edit in place moves these."""
        flat = self.floats.ravel()
        with np.errstate(all="ignore"):
            return np.append(flat @ flat, flat[sample_rows(len(flat), 1000)])

    def has_changed(self) -> bool:
        return self.probed is not None and self.probed != self.probe().tobytes()


def joined_columns(rows: int, parts: Sequence[DenseMatrix]) -> DenseMatrix:
    """Dense matrices of so many rows, side by side."""
    starts = accumulate((part.shape[1] for part in parts), initial=0)
    pairs = zip(starts, parts, strict=False)
    exact = {start + j: cells for start, part in pairs for j, cells in part.exact.items()}
    return DenseMatrix(np.hstack([np.empty((rows, 0)), *(part.floats for part in parts)]), exact)


def joined_rows(parts: Sequence[DenseMatrix]) -> DenseMatrix:
    """Dense matrices of one width, each below the one before."""

    def cells(part: DenseMatrix, j: int) -> NDArray[np.object_]:
        return np.asarray(part.exact.get(j, part.floats[:, j])).astype(object)

    long = sorted({j for part in parts for j in part.exact})
    exact = {j: np.concatenate([cells(part, j) for part in parts]) for j in long}
    return DenseMatrix(np.concatenate([part.floats for part in parts]), exact)


@lru_cache(maxsize=1 << 13)  # a finder and the checker each read a witness's cells several times
def _read_double(cell: float) -> mpq:
    return mpq(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else rational(cell)


def read_cell(cell: object) -> mpq:
    if type(cell) is float:
        return _read_double(cell)
    return rational(cell.decode() if isinstance(cell, bytes) else cell)


def refuse_flushed(cells: NDArray[Any]) -> None:
    """Refuse a subnormal cell if the processor would read it as 0. Only its bits can tell."""
    if flushes_to_zero():
        if cells.dtype == object:
            cells = np.array([cell for cell in cells.flat if isinstance(cell, float)])
        if cells.dtype.kind == "f" and cells.dtype.itemsize <= 8:
            bits = np.abs(cells).view(f"u{cells.dtype.itemsize}")
            if ((bits > 0) & (bits < 2 ** np.finfo(cells.dtype).nmant)).any():
                raise InputError(FLUSHED)


def is_plain(value: mpq) -> bool:
    """Whether `value` is the shortest decimal of a double."""
    double = to_float(value)
    return abs(double) < np.inf and rational(double) == value
