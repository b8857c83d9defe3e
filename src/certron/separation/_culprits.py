"""The columns that separate some rows on their own, as a leaked label or a rare level does."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from certron._design.dataset import Dataset
from certron._design.families import WITHOUT_INTERCEPT, Inequalities
from certron._design.sparse_rows import table_rows
from certron._design.terms import Term, indicator_name
from certron._support import Bools, Floats, Indices, mpq
from certron._support.csr import filled_columns, with_values
from certron._tables.matrix import Matrix
from certron._tables.names import name_at
from certron._tables.sparse_matrix import SparseMatrix

Doubles: TypeAlias = Any  # of doubles, NumPy's or SciPy's


def separating_columns(data: Dataset) -> tuple[str, ...]:
    """Each column or level that separates some rows with only the model's intercept for help.

    A table's `extreme_rows` give the same answer as the table.
    """
    spec, rows, levels = data.spec, _as_inequalities(data), _first_levels(data)
    kind = getattr(spec.family, "kind", "binary")
    names = spec.columns if spec.terms is None else tuple(name for name, _ in spec.terms)
    found = [name_at(names, j) for j in _separating(rows, kind, spec.intercept, data.design)]
    if levels and (spec.intercept or kind in WITHOUT_INTERCEPT):
        indicators = data.matrix_of(levels)
        found += [levels[j][0] for j in _separating(rows, kind, spec.intercept, indicators)]
    return tuple(found)


def _as_inequalities(data: Dataset) -> Inequalities:
    """Two classes on the table's own columns have one inequality for each row."""
    if isinstance(question := data.question, Inequalities):
        return question
    return Inequalities(
        **vars(question), design=data.design, owners=data.owners(), sides=data.cells.y
    )


def _first_levels(data: Dataset) -> list[Term]:
    """The indicator that each category in the model lacks, since the intercept stands for it."""
    spec, found = data.spec, list[Term]()
    present = {factors for _, factors in spec.terms or (spec.column_terms if spec.levels else ())}
    for name, levels in spec.levels:
        lacking = [level for level in levels if ((name, level),) not in present]
        if len(lacking) == 1 < len(levels):
            found.append((indicator_name(name, lacking[0]), ((name, lacking[0]),)))
    return found


def extreme_rows(data: Dataset) -> Indices:
    """For each class, a row with the least value of each column, and one with the greatest."""
    rows, found = _as_inequalities(data), [np.arange(0)]
    for design in (data.design, data.matrix_of(_first_levels(data))):
        long = table_rows(design, False).long_columns()
        exact = [_ranks(design.column(j))[:, None] for j in long]
        for values in (_doubles(design), *exact) if design.shape[1] else ():
            for k in np.unique(rows.sides):
                own = values[owners := rows.owners[rows.sides == k]]
                found += [
                    owners[np.ravel(ends)] for ends in (own.argmin(axis=0), own.argmax(axis=0))
                ]
    return np.unique(np.concatenate(found))


def _separating(rows: Inequalities, kind: str, intercept: bool, design: Matrix) -> list[int]:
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
