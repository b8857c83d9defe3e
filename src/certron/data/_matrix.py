"""A table of exact rationals that is stored, as far as possible, as doubles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import starmap
from math import lcm
from operator import mul
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from certron.verified.number import rational

Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Signs: TypeAlias = NDArray[np.int8]
Vector: TypeAlias = tuple[mpq, ...]

DIGITS = np.dtype([("integer", np.int64), ("places", np.int16)])  # integer / 10**places
MAX_BITS = 2**31  # of all the numerators over one denominator
BLOCK_CELLS = 1 << 16  # whole-table work goes through blocks that fit the processor's cache


def to_float(value: mpq) -> float:
    """The nearest double, or an infinity beyond the doubles' range."""
    try:
        return int(value.numerator) / int(value.denominator)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def dot(u: Iterable[mpq], v: Iterable[mpq]) -> mpq:
    return sum(starmap(mul, zip(u, v, strict=True)), mpq(0))


def over_one_denominator(values: Collection[mpq]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        if common.bit_length() * len(values) > MAX_BITS:
            raise InputError(
                f"{len(values):,} numbers would take over 256 MB on a common denominator: "
                "round them, or give them fewer different denominators"
            )
    return [int(value.numerator * (common // value.denominator)) for value in values], common


def blocks(rows: int, columns: int) -> list[slice]:
    """Slices that cover `rows` rows, each of about BLOCK_CELLS cells."""
    step = max(1, BLOCK_CELLS // max(1, columns))
    return [slice(start, min(rows, start + step)) for start in range(0, rows, step)]


@dataclass(frozen=True, eq=False)
class Matrix:
    """Exact cells, converted to rationals only when somebody asks.

    `floats` is C-contiguous, may be the caller's own array, and is never written. It holds a
    double within 2**-52 * |double| + 2**-1074 of each cell, or an infinity if there is none.

    In a *plain* column each cell is the shortest decimal of its double. Any other column j has
    its cells in `exact[j]`, as values that `rational` reads (or as ASCII bytes, or DIGITS).
    """

    floats: Floats
    exact: Mapping[int, NDArray[Any]] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, int]:
        return self.floats.shape[0], self.floats.shape[1]

    @property
    def plain_columns(self) -> list[int]:
        return [j for j in range(self.shape[1]) if j not in self.exact]

    def row(self, i: int) -> Vector:
        cells = self.floats[i].tolist()
        for j, column in self.exact.items():
            cells[j] = column[i]
        return tuple(map(_read, cells))

    def column(self, j: int) -> Vector:
        return tuple(map(_read, self.exact[j] if j in self.exact else self.floats[:, j].tolist()))

    def take(self, rows: Indices | slice) -> "Matrix":
        return Matrix(self.floats[rows], {j: cells[rows] for j, cells in self.exact.items()})

    def select(self, columns: Sequence[int]) -> "Matrix":
        exact = {k: self.exact[j] for k, j in enumerate(columns) if j in self.exact}
        return Matrix(self.floats.take(np.asarray(columns, dtype=np.intp), axis=1), exact)

    def integers(self) -> tuple[NDArray[Any], list[int]]:
        """(N, D) with cell (i, j) equal to N[i, j] / D[j], in integers of any size."""
        if decimals := self.decimals():
            return decimals[0].astype(np.int64).astype(object), [10 ** decimals[1]] * self.shape[1]
        cells, scales = np.empty(self.shape, dtype=object), []
        for j in range(self.shape[1]):
            cells[:, j], scale = over_one_denominator(self.column(j))
            scales.append(scale)
        return cells, scales

    def decimals(self) -> tuple[Floats, int] | None:
        """(N, k) with every cell equal to N / 10**k and N integers below 10**15, if they exist.

        Two decimals of at most 15 digits never share a double. So if N / 10**k rounds to the
        double of a plain cell, it is that cell.
        """
        if self.exact:
            return None
        places = 0
        integers = np.empty_like(self.floats)
        todo = blocks(*self.shape)
        done = 0
        while done < len(todo):
            block, scaled = self.floats[todo[done]], integers[todo[done]]
            with np.errstate(over="ignore"):
                np.rint(np.multiply(block, 10.0**places, out=scaled), out=scaled)
            if places > 22 or np.abs(scaled).max(initial=0) >= 1e15:  # 10**22 is a double
                return None
            if np.array_equal(scaled / 10.0**places, block):
                done += 1
            else:
                places, done = places + 1, 0
        return integers, places


@lru_cache(maxsize=1 << 13)  # a finder and the checker each read a witness's cells several times
def _read_double(cell: float) -> mpq:
    return mpq(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else rational(cell)


def _read(cell: object) -> mpq:
    if type(cell) is float:
        return _read_double(cell)
    if isinstance(cell, np.void):
        return int(cell["integer"]) * mpq(10) ** -int(cell["places"])
    return rational(cell.decode() if isinstance(cell, bytes) else cell)
