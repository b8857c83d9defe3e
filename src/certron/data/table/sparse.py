"""Features as a sparse matrix: from a sparse table, or with indicators for many levels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from certron._support import Floats, Indices
from certron._support.csr import entry_rows
from certron._tables.sparse_matrix import Long, SparseMatrix, split_long
from certron.data.table.columns import SlowCells, numbers
from certron.data.table.table import Table, as_indices


class Indicator(NamedTuple):
    """The 0/1 column that says whether a row has one level."""

    rows: Indices  # those that have it


FeatureSources: TypeAlias = Sequence[
    int | Indicator
]  # for each feature, a column of the table or these
_CellArrays: TypeAlias = tuple[
    Indices, Indices, Floats, Long
]  # rows, columns, values and long cells


def source_columns(parts: FeatureSources) -> Indices:
    """Each part's column in the table, or -1 for an indicator."""
    if isinstance(parts, range):
        return as_indices(parts)
    return as_indices([part if isinstance(part, int) else -1 for part in parts])


def count_entries(table: Table, parts: FeatureSources) -> int:
    """At least as many as the cells that are not 0."""
    others = () if isinstance(parts, range) else parts
    indicators = [len(part.rows) for part in others if isinstance(part, Indicator)]
    if table.by_column is not None:
        return sum(indicators) + len(table.by_column.stored)
    return sum(indicators) + len(table) * (len(parts) - len(indicators))


def sparse_features(
    table: Table, parts: FeatureSources, slow_by_column: Mapping[int, SlowCells], max_cells: int
) -> SparseMatrix:
    rows, columns, values, longs = zip(*_cells(table, parts, slow_by_column), strict=True)
    long = None
    if any(each is not None for each in longs):
        pairs = zip(longs, values, strict=True)
        long = np.concatenate([np.zeros(len(v), object) if c is None else c for c, v in pairs])
    cells = np.concatenate(rows), np.concatenate(columns), np.concatenate(values)
    return SparseMatrix.of_cells((len(table), len(parts)), *cells, long, max_cells)


def _cells(
    table: Table, parts: FeatureSources, slow_by_column: Mapping[int, SlowCells]
) -> Iterator[_CellArrays]:
    """All at once the columns that a sparse table has read, and then the others one by one."""
    sources = source_columns(parts)
    ready = np.zeros(len(parts), np.bool_)
    if table.by_column is not None:
        ready = ~np.isin(sources, [-1, *slow_by_column, *table.texts])
        found = table.by_column.take(sources[ready])
        places = np.flatnonzero(ready)[entry_rows(found.csr)]
        yield found.csr.indices.astype(np.intp), places, found.stored, found.long
    for k in np.flatnonzero(~ready).tolist():
        if isinstance(part := parts[k], Indicator):
            yield part.rows, np.full(len(part.rows), k), np.ones(len(part.rows)), None
            continue
        values, long = _column(table, part, slow_by_column.get(part))
        rows = np.flatnonzero(values != 0 if long is None else (values != 0) | (long != 0))
        yield rows, np.full(len(rows), k), values[rows], None if long is None else long[rows]


def _column(table: Table, j: int, slow: SlowCells | None) -> tuple[Floats, Long]:
    if table.by_column is not None:
        slow = SlowCells(np.arange(len(table)), *table.distinct(j)[1:])
    doubles, cells = numbers(table, j, slow)
    return split_long(table.floats[:, j] if doubles is None else doubles, cells)
