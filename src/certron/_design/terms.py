"""A model's terms as data, and their columns, built exactly. Nothing here is evaluated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from certron._kernel.primitives import short_decimals
from certron._support import Floats, Indices, InputError, mpq, show, to_float
from certron._tables.cells import number_in, objects
from certron._tables.limits import stays_sparse
from certron._tables.matrix import DenseMatrix, Matrix, is_plain, joined_columns
from certron._tables.names import Names, spelt_out
from certron._tables.sparse_matrix import Long, SparseMatrix, side_by_side, split_long

Factor: TypeAlias = tuple[str, int | str]  # a column and a power, or a category and a level
Term: TypeAlias = tuple[str, tuple[Factor, ...]]  # a name, and the factors to multiply

MAX_DEGREE_OF_TERM = 20


def indicator_name(column: str, level: str) -> str:
    return f"{column}={level}"


def term_text(term: Term) -> str:
    """What a term computes, whatever its name says."""
    return "·".join(
        indicator_name(column, k) if isinstance(k, str) else column + f"^{k}" * (k > 1)
        for column, k in term[1]
    )


def require_small_degree(term: Term) -> Term:
    """Give the term back, unless it has no factor or its degree is beyond the limit."""
    name, factors = term
    powers = [power for _, power in factors if isinstance(power, int)]
    if not factors or sum(powers) > MAX_DEGREE_OF_TERM or min(powers, default=1) < 1:
        raise InputError(f"the term {show(name)} needs a degree from 1 to {MAX_DEGREE_OF_TERM}")
    return term


class _Entries(NamedTuple):
    """A term's values on the only rows where it may not be 0."""

    rows: Indices
    values: Floats
    long: Long


@dataclass(frozen=True, eq=False)
class Design:
    """Makes the matrix of any terms from a table's numbers and the codes of its categories."""

    names: Names  # of the columns of `numbers`
    numbers: Matrix
    levels: Mapping[str, Sequence[str]]
    codes: Mapping[str, Indices]
    max_cells: int
    uses_primitives: bool = True

    def matrix(self, terms: Sequence[Term]) -> Matrix:
        """A column for each term. It is sparse if few of its cells are not 0."""
        height, copied, rows = self.numbers.shape[0], dict[int, int](), dict[int, Indices]()
        is_stored_sparse = isinstance(self.numbers, SparseMatrix)
        count, is_sparse = self.numbers.stored.size * is_stored_sparse, False
        for k, (_, factors) in enumerate(terms):
            if len(factors) == 1 and factors[0][1] == 1 and factors[0][0] in self._places:
                copied[k] = self._places[factors[0][0]]
                count += height * (not is_stored_sparse)
            else:
                rows[k] = self._rows_at(factors)
                count += len(rows[k])
            if count > self.max_cells or k + 1 == len(terms):  # a table too large is refused
                is_sparse = stays_sparse(height, len(terms), count, self.max_cells)
        made = {k: self._entries(terms[k][1], at) for k, at in rows.items()}
        numbers = self.numbers.select(list(copied.values()))
        if not is_sparse:
            return _dense(numbers.dense(), list(copied), made)
        joined = side_by_side(height, [numbers, _sparse(height, [*made.values()])], self.max_cells)
        return joined.select(np.argsort([*copied, *made]))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(spelt_out(self.names))}

    @cached_property
    def _rows_by_level(self) -> dict[str, dict[str, Indices]]:
        found = {}
        for column, codes in self.codes.items():
            ends = np.cumsum(np.bincount(codes, minlength=len(self.levels[column])))
            runs = np.split(np.argsort(codes, kind="stable"), ends[:-1])
            found[column] = dict(zip(self.levels[column], runs, strict=True))
        return found

    def _rows_at(self, factors: tuple[Factor, ...]) -> Indices:
        """The rows that have every level among the factors."""
        runs = [self._rows_by_level[column][k] for column, k in factors if isinstance(k, str)]
        rows, *others = sorted(runs, key=len) or [np.arange(self.numbers.shape[0])]
        for run in others:
            rows = rows[np.isin(rows, run, assume_unique=True)]
        return rows

    def _entries(self, factors: tuple[Factor, ...], rows: Indices) -> _Entries:
        """The product of the powers among the factors, on these rows."""
        powers = [(column, k) for column, k in factors if isinstance(k, int)]
        columns = [self._column(column, rows) for column, k in powers for _ in range(k)]
        if not columns:
            return _Entries(rows, np.ones(len(rows)), None)
        part = joined_columns(len(rows), columns)
        if len(columns) == 1:
            return _Entries(rows, *split_long(part.floats[:, 0], part.exact.get(0)))
        if self.uses_primitives and not part.exact and (decimals := short_decimals(part.floats)):
            with np.errstate(all="ignore"):
                whole = decimals[0].astype(np.float64).prod(axis=1)
            digits = decimals[1] * len(columns)
            if digits <= 22 and np.abs(whole).max(initial=0) < 1e15:  # so they are short decimals
                return _Entries(rows, whole / 10.0**digits, None)
        exact = [prod(part.row(i), start=mpq(1)) for i in range(len(rows))]
        long = objects(0 if is_plain(x) else x for x in exact)
        return _Entries(rows, np.array(list(map(to_float, exact))), long)

    def _column(self, name: str, rows: Indices) -> DenseMatrix:
        """One column on these rows. A category whose levels are numbers has those."""
        if name in self._places:
            return self.numbers.select([self._places[name]]).take(rows).dense()
        values = [x for level in self.levels[name] if (x := number_in(level)) is not None]
        if len(values) < len(self.levels[name]):
            raise InputError(f"a term needs numbers in {show(name)}, which is a category")
        exact = {} if all(map(is_plain, values)) else {0: objects(values)}
        by_level = DenseMatrix(np.array([[to_float(x)] for x in values]), exact)
        return by_level.take(self.codes[name][rows])


def _dense(numbers: DenseMatrix, places: list[int], made: Mapping[int, _Entries]) -> DenseMatrix:
    """The columns of `numbers` at these places, and the others between them."""
    floats = np.zeros((numbers.shape[0], len(places) + len(made)))
    floats[:, places] = numbers.floats
    exact = {places[j]: cells for j, cells in numbers.exact.items()}
    for k, (rows, values, long) in made.items():
        floats[rows, k] = values
        if long is not None and long.any():
            exact[k] = floats[:, k].astype(object)
            exact[k][rows[long != 0]] = long[long != 0]
    return DenseMatrix(floats, exact)


def _sparse(height: int, made: Sequence[_Entries]) -> SparseMatrix:
    none = _Entries(np.arange(0), np.empty(0), None)
    rows, values, longs = zip(none, *made, strict=True)
    columns, long = np.repeat(np.arange(len(made)), [len(each.rows) for each in made]), None
    if any(each is not None for each in longs):
        pairs = zip(longs, values, strict=True)
        long = np.concatenate([np.zeros(len(v), object) if x is None else x for x, v in pairs])
    cells = np.concatenate(rows), columns, np.concatenate(values)
    return SparseMatrix.of_cells((height, len(made)), *cells, long)
