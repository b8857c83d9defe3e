"""What a person can act on: columns that separate alone, contradictions, and what can be fitted."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.sparse_rows import table_rows
from certron._kernel.claims import Overlap, SeparatedRows
from certron._support import Bools, Floats, Indices, mpq
from certron._support.csr import filled_columns, with_values
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.dataset import Dataset
from certron.data.families import Inequalities, Regression
from certron.data.table.encode import indicator_name, level_codes
from certron.verified.claims.overlap import leads

Doubles: TypeAlias = Any  # of doubles, NumPy's or SciPy's


def as_inequalities(question: SearchQuestion, data: Dataset) -> Inequalities:
    """Two classes on the table's own columns have one inequality for each row."""
    if isinstance(question, Inequalities):
        return question
    sides = data.is_positive.astype(np.intp)
    return Inequalities(
        **vars(question), design=data.matrix, owners=np.arange(len(data)), sides=sides
    )


def separating_columns(rows: Inequalities, kind: str, intercept: bool, design: Matrix) -> list[int]:
    """The columns of `design` that separate some rows with only the model's intercept for help.

    Rounding to doubles keeps order, so they find every such column. Ranks confirm the doubtful.
    """
    if not len(rows.owners):
        return []
    has_threshold = intercept or kind == "ordinal" or _has_constant_column(rows)
    columns, design = _without_empty_columns(design)

    def test(values: Doubles, *, is_exact: bool) -> Bools:
        if rows.seconds is not None:
            low, high = _extremes(values[rows.owners] - values[rows.seconds], slice(None))
            return ((low >= 0) | (high <= 0)) & ((low < 0) | (high > 0) | (not is_exact))
        ranges = [_extremes(values, rows.owners[rows.sides == k]) for k in np.unique(rows.sides)]
        lows, highs = (np.array(ends) for ends in zip(*ranges, strict=True))
        if not has_threshold:
            return np.asarray(_about_zero(lows, highs, is_exact) & (kind != "multinomial"))
        varies = (lows.min(axis=0) < highs.max(axis=0)) | (not is_exact)
        return np.asarray(_in_turn(lows, highs, kind) & varies)

    long = sorted(table_rows(design, False).long_columns())
    found = test(values := _doubles(design), is_exact=True)
    doubtful = np.array(long, np.intp)[test(values[:, long], is_exact=False)] if long else ()
    found[long] = False
    for j in doubtful:
        found[j] = test(_ranks(design.column(int(j)))[:, None], is_exact=True)[0]
    return list(columns[found].tolist())


def _has_constant_column(rows: Inequalities) -> bool:
    low, high = _extremes(_doubles(_without_empty_columns(rows.design)[1]), np.unique(rows.owners))
    return bool(((low == high) & (low != 0)).any())


def _without_empty_columns(design: Matrix) -> tuple[Indices, Matrix]:
    """The columns that are kept, and their table. A sparse one may have millions of the others."""
    if not isinstance(design, SparseMatrix) or not len(design.stored):
        return np.arange(design.shape[1]), design
    filled = filled_columns(design.csr)
    return filled, design.select(filled)


def _in_turn(lows: Floats, highs: Floats, kind: str) -> Bools:
    """Whether thresholds part the classes: each from the next if they have an order, or once."""
    if len(lows) < 2:  # the intercept needs no help
        return np.zeros(lows.shape[1], np.bool_)
    if kind == "ordinal":
        return np.asarray(
            (highs[:-1] <= lows[1:]).all(axis=0) | (highs[1:] <= lows[:-1]).all(axis=0)
        )
    order = np.lexsort((highs, lows), axis=0)
    lows, highs = np.take_along_axis(lows, order, 0), np.take_along_axis(highs, order, 0)
    return np.asarray((np.maximum.accumulate(highs)[:-1] <= lows[1:]).any(axis=0))


def _about_zero(lows: Floats, highs: Floats, is_exact: bool) -> Bools:
    """Whether 0 parts two classes. With one class, the other is taken to sit at 0."""
    if len(lows) == 1:
        lows, highs = np.vstack([lows, 0 * lows]), np.vstack([highs, 0 * highs])
    parted = ((highs[0] <= 0) & (lows[1] >= 0)) | ((highs[1] <= 0) & (lows[0] >= 0))
    return np.asarray(parted & ((lows < 0).any(axis=0) | (highs > 0).any(axis=0) | (not is_exact)))


def _doubles(matrix: Matrix) -> Doubles:
    if isinstance(matrix, SparseMatrix):
        return with_values(matrix.csr, np.clip(matrix.stored, -1e300, 1e300))
    dense = matrix.dense()
    return np.clip(dense.floats, -1e300, 1e300) if dense.exact else dense.floats


def _extremes(values: Doubles, rows: Indices | slice) -> tuple[Floats, Floats]:
    part = values[rows]
    low, high = (
        end if isinstance(end, np.ndarray) else end.toarray()
        for end in (part.min(axis=0), part.max(axis=0))
    )
    return low.ravel(), high.ravel()


def _ranks(column: Sequence[mpq]) -> Floats:
    """Small numbers in the same order and with the same signs."""
    rank = {value: k for k, value in enumerate(sorted({mpq(0), *column}))}
    return np.array([rank[value] - rank[mpq(0)] for value in column], np.float64)


def first_levels(data: Dataset, family: Regression | None) -> tuple[list[str], Matrix]:
    """The indicator that a category in the model lacks, since the intercept stands for it."""
    alone = None if family is None or family.formula is None else {f for _, f in family.formula}
    place = {name: j for j, name in enumerate(data.columns if data.reading.levels else ())}
    names, columns = [], []
    for name, levels in data.reading.levels:
        lacking = levels[:1] if alone is None else [k for k in levels if ((name, k),) not in alone]
        if len(lacking) == 1 < len(levels):
            codes = level_codes(data.matrix, place, name, levels)
            names.append(indicator_name(name, lacking[0]))
            columns.append(codes == levels.index(lacking[0]))
    return names, DenseMatrix(np.array(columns, np.float64).reshape(len(names), len(data)).T.copy())


def contradictions(rows: Inequalities) -> tuple[tuple[int, ...], ...]:
    """Each group of equal rows that holds more than one class."""
    used, first = np.unique(rows.owners, return_index=True)
    labels = rows.sides[first]
    keys = _hashes(rows.design)[used]
    suspects = _in_mixed_groups(np.unique(keys, return_inverse=True)[1], labels)
    if not len(used := used[suspects]):
        return ()
    group = _equal_rows(rows.design.take(used))
    mixed = _in_mixed_groups(group, labels[suspects])
    groups: dict[int, list[int]] = {}
    for k, i in zip(group[mixed].tolist(), used[mixed].tolist(), strict=True):
        groups.setdefault(k, []).append(i)
    return tuple(map(tuple, groups.values()))


@np.errstate(all="ignore")
def _hashes(design: Matrix) -> Floats:
    """Each row is added up in the same order, so equal ones agree."""
    mix, values = np.random.default_rng(0).uniform(1, 2, design.shape[1]), _doubles(design)
    return np.asarray(values @ mix if isinstance(design, SparseMatrix) else (values * mix).sum(1))


def _equal_rows(part: Matrix) -> Indices:
    """Each row's group, exactly."""
    if not isinstance(part, SparseMatrix):
        return table_rows(part, False).groups()[1]
    groups: dict[object, int] = {}
    keys = ((*columns, *cells) for columns, cells in map(part.row_entries, range(part.shape[0])))
    return np.array([groups.setdefault(key, len(groups)) for key in keys])


def _in_mixed_groups(group: Indices, labels: Indices) -> Bools:
    some_label = np.zeros(len(group), np.intp)
    some_label[group] = labels
    return np.isin(group, group[labels != some_label[group]])


def independent_columns(rows: SearchRows, ties: Overlap | SeparatedRows) -> list[int]:
    """Columns that span the others on the tied rows. Each finite coefficient's is among them."""
    if isinstance(ties, Overlap):
        return sorted(leads(ties.axes))
    from flint import fmpz_mat

    spanning = rows.take(np.array(list(ties.balance), np.intp))
    if not (len(spanning) and (filled := list(spanning.filled_columns()))):
        return []
    echelon, _, rank = fmpz_mat(spanning.select(filled).whole()[0].tolist()).rref()
    return [filled[next(j for j, x in enumerate(row) if x)] for row in echelon.tolist()[:rank]]
