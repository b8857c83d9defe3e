"""A formula's terms as data, and their columns, built exactly. Nothing here is evaluated."""

from collections.abc import Sequence
from functools import cache, partial
from math import prod
from typing import TypeAlias

import numpy as np

from certron._kernel.primitives import short_decimals
from certron._support import Floats, Indices, InputError, fold, mpq, show, to_float
from certron._tables.limits import stays_sparse
from certron._tables.matrix import DenseMatrix, Matrix, is_plain, joined_columns
from certron._tables.sparse_matrix import SparseMatrix, split_long
from certron.data.dataset import Dataset
from certron.data.table.cells import Notation, objects
from certron.data.table.encode import indicator_name, level_codes

Factor: TypeAlias = tuple[str, int | str]  # a column and a power, or a category and a level
Term: TypeAlias = tuple[str, tuple[Factor, ...]]  # a name, and the factors to multiply

MAX_DEGREE_OF_TERM = 20


def term_text(term: Term) -> str:
    """What a term computes, whatever its name says."""
    return "·".join(
        indicator_name(column, k) if isinstance(k, str) else column + f"^{k}" * (k > 1)
        for column, k in term[1]
    )


def design_matrix(data: Dataset, terms: Sequence[Term]) -> Matrix:
    """A column for each term, sparse if there are many levels."""
    variables, cells, count = _Variables(data), [], 0
    for k, (_, factors) in enumerate(terms):
        rows = variables.rows_at(tuple(f for f in factors if isinstance(f[1], str)))
        values, long = variables.product(tuple(f for f in factors if not isinstance(f[1], str)))
        cells.append((rows, np.full(len(rows), k), values[rows], long[rows]))
        is_sparse = stays_sparse(len(data), k + 1, count := count + len(rows))  # or too large
    if not cells:
        return DenseMatrix(np.empty((len(data), 0)))
    rows, columns, values, long = map(np.concatenate, zip(*cells, strict=True))
    matrix = SparseMatrix.of_cells((len(data), len(terms)), rows, columns, values, long)
    return matrix if is_sparse else matrix.dense()


class _Variables:
    """A data set's columns and categories by name. Each is read once."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.places = data, {fold(name): j for j, name in enumerate(data.columns)}
        self.places |= {name: j for j, name in enumerate(data.columns)}
        self.levels = {fold(name): (name, levels) for name, levels in data.reading.levels}
        self.product, self.category = cache(self._product), cache(self._category)

    def _place(self, name: str) -> int:
        if (j := self.places.get(name, self.places.get(fold(name)))) is None:
            raise InputError(f"a term needs the numbers in {show(name)}, which the data lacks")
        return j

    def _category(self, column: str) -> tuple[dict[str, int], Indices]:
        """Each level's number, and each row's."""
        name, levels = self.levels.get(fold(column), (column, ()))
        places = {
            each: self._place(each) for each in map(partial(indicator_name, name), levels[1:])
        }
        codes = level_codes(self.data.matrix, places, name, levels)
        return {spell(level): k for spell in (fold, str) for k, level in enumerate(levels)}, codes

    def rows_at(self, factors: tuple[Factor, ...]) -> Indices:
        """The rows that have all these levels."""
        chosen = np.ones(len(self.data), np.bool_)
        for column, level in factors:
            numbers, codes = self.category(column)
            if (k := numbers.get(str(level), numbers.get(fold(str(level))))) is None:
                raise InputError(
                    f"a term needs {show(column)} at the level {show(level)}, which the data lacks"
                )
            chosen &= codes == k
        return np.flatnonzero(chosen)

    def _numbers(self, column: str) -> DenseMatrix:
        """One column. A category whose levels are numbers has those."""
        levels = self.levels.get(fold(column), (column, ()))[1]
        values = [value for level in levels if isinstance(value := Notation().meaning(level), mpq)]
        if not levels or len(values) < len(levels):
            return self.data.matrix.select([self._place(column)]).dense()
        exact = {} if all(map(is_plain, values)) else {0: objects(values)}
        by_level = DenseMatrix(np.array([[to_float(v)] for v in values]), exact)
        return by_level.take(self.category(column)[1])

    def _product(self, factors: tuple[Factor, ...]) -> tuple[Floats, np.ndarray]:
        """Each row's product as a double, and as a rational where that double does not tell it."""
        columns = [self._numbers(column) for column, power in factors for _ in range(int(power))]
        part, count = joined_columns(len(self.data), columns), len(self.data)
        plain = np.zeros(count, object)
        if len(columns) == 1:
            values, long = split_long(part.floats[:, 0], part.exact.get(0))
            return values, plain if long is None else long
        if not part.exact and (decimals := short_decimals(part.floats)):
            with np.errstate(all="ignore"):
                whole = decimals[0].astype(np.float64).prod(axis=1)
            digits = decimals[1] * len(columns)
            if digits <= 22 and np.abs(whole).max(initial=0) < 1e15:  # so they are short decimals
                return whole / 10.0**digits, plain
        exact = [prod(part.row(i), start=mpq(1)) for i in range(count)]
        return np.array(list(map(to_float, exact))), objects(0 if is_plain(x) else x for x in exact)
