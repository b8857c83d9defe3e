"""From the columns of a table to a matrix, with indicator columns for categories."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from certron._support import Indices, InputError, blocks, option, plural, show, some
from certron._tables.limits import MAX_CELLS, stays_sparse
from certron._tables.matrix import DenseMatrix, Matrix
from certron.data.dataset import Dataset
from certron.data.names import Numbered
from certron.data.table.cells import text_of
from certron.data.table.columns import (
    SlowCells,
    classes_of,
    known_levels,
    numbers,
    read_complete_columns,
)
from certron.data.table.labels import Classes, merge_notes
from certron.data.table.sparse import (
    FeatureSources,
    Indicator,
    count_entries,
    source_columns,
    sparse_features,
)
from certron.data.table.table import Table

Levels = tuple[tuple[str, tuple[str, ...]], ...]
SlowByColumn = Mapping[int, SlowCells]

_ROW_NAMES = re.compile(r"Unnamed: 0(\.[0-9]+)?|__index_level_[0-9]+__")
_PADDED = re.compile(r"-?[0-9]\.[0-9]{18}e[+-][0-9]+")


class Encoded(NamedTuple):
    matrix: Matrix
    columns: Sequence[str]
    levels: Levels = ()
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


def indicator_name(column: str, level: str) -> str:
    return f"{column}={level}"


def level_codes(
    matrix: Matrix, places: Mapping[str, int], name: str, levels: Sequence[str]
) -> Indices:
    """Each row's level of a category, from its indicators. `places` has each column's position."""
    indicators = [places[indicator_name(name, level)] for level in levels[1:]]
    numbers = np.arange(1.0, len(indicators) + 1)
    return matrix.select(indicators).sums_and_sizes(numbers)[0].astype(np.intp)


def _indicators(name: str, levels: Sequence[str], codes: Indices) -> dict[str, Indicator]:
    rows = np.flatnonzero(codes)
    ends = np.cumsum(np.bincount(codes[rows], minlength=len(levels)))
    runs = np.split(rows[np.argsort(codes[rows], kind="stable")], ends[:-1])
    return {indicator_name(name, levels[k]): Indicator(runs[k]) for k in range(1, len(levels))}


def row_name_columns(table: Table) -> list[int]:
    """The columns that R or pandas added to name the rows."""
    if table.reading.row_names is False:
        return []
    names = () if isinstance(table.names, Numbered) else table.names
    found = [j for j, n in enumerate(names) if _ROW_NAMES.fullmatch(n) or n in table.index]
    return sorted({0, *found}) if table.reading.row_names else found


def encode(
    table: Table,
    columns: Sequence[int],
    slow_by_column: SlowByColumn,
    categorical: Collection[int],
    max_cells: int = MAX_CELLS,
) -> Encoded:
    """The features of a training table with no missing cell. Categories lose their first level."""
    texts = {
        *table.texts,
        *categorical,
        *(j for j in slow_by_column if slow_by_column[j].is_text(table)),
    }
    if isinstance(columns, range) and not any(j in columns for j in texts):
        matrix = _matrix(table, columns, slow_by_column, max_cells)
        return Encoded(matrix, table.names_of(columns), notes=tuple(_padding_notes(table, columns)))
    parts: list[tuple[str, int | Indicator]] = []
    levels, notes = dict[str, tuple[str, ...]](), list[str]()
    for j in columns:
        name = table.names[j]
        if j not in texts:
            parts.append((name, j))
            continue
        classes = classes_of(table, j)
        if j not in categorical:
            _refuse_identifier(table, j, len(classes.values))
        levels[name] = tuple(map(str, classes.values))
        notes += merge_notes(name, classes)
        parts += _indicators(name, levels[name], classes.codes).items()
    names = Counter(name for name, _ in parts)
    for clash in (name for name, count in names.items() if count > 1):
        raise InputError(f"{show(clash)} names a column and an indicator: rename the column")
    matrix = _matrix(table, [part for _, part in parts], slow_by_column, max_cells)
    notes += _category_notes(levels) + _padding_notes(table, columns)
    return Encoded(matrix, tuple(names), tuple(levels.items()), tuple(notes))


def sources(columns: Sequence[str], levels: Levels) -> Sequence[str]:
    """The columns of a table from which a model's `columns` were made, in order."""
    if isinstance(columns, Numbered) and not levels:
        return columns
    origin = {indicator_name(name, level): name for name, known in levels for level in known[1:]}
    return tuple(dict.fromkeys(origin.get(column, column) for column in columns))


def encode_like(
    table: Table, columns: Sequence[str], levels: Levels, max_cells: int = MAX_CELLS
) -> Matrix:
    """Every row of a new table as a model's `columns`, which are found by name."""
    if not levels and table.begins_with(columns):
        first = range(len(columns))
        return _matrix(table, first, read_complete_columns(table, first, may_drop=False), max_cells)
    needed = sources(columns, levels)
    table.require(needed)
    found = {name: j for name in (*needed, *dict(levels)) if (j := table.find(name)) is not None}
    if len(set(found.values())) < len(found):
        raise InputError("one column matches two of the model's: spell their names exactly")
    slow_by_column = read_complete_columns(table, found.values(), may_drop=False)
    parts: dict[str, int | Indicator] = dict(found)
    for name, known in levels:
        if name in found:
            parts |= _indicators(name, known, known_levels(table, found[name], known))
    return _matrix(table, [parts[name] for name in columns], slow_by_column, max_cells)


def _matrix(
    table: Table, parts: FeatureSources, slow_by_column: SlowByColumn, max_cells: int
) -> Matrix:
    sparse = stays_sparse(len(table), len(parts), count_entries(table, parts), max_cells)
    if sparse or table.by_column is not None:
        matrix = sparse_features(table, parts, slow_by_column, max_cells)
        return matrix if sparse else matrix.dense()
    copied = source_columns(parts)
    floats, exact = np.empty((len(table), len(parts))), {}
    for block in blocks(*floats.shape):
        floats[block] = table.floats[block, copied]
    for k, part in enumerate(parts):
        if isinstance(part, Indicator):
            floats[:, k] = 0
            floats[part.rows, k] = 1
            continue
        doubles, cells = numbers(table, part, slow_by_column.get(part))
        if doubles is not None:
            floats[:, k] = doubles
        if cells is not None:
            exact[k] = cells
    return DenseMatrix(floats, exact)


def _category_notes(levels: Mapping[str, tuple[str, ...]]) -> list[str]:
    parts = [
        f"{show(name)} ({plural(len(known), 'level')}, without {show(known[0])})"
        for name, known in islice(levels.items(), 4)
    ]
    more = f" and {len(levels) - 4:,} more" if len(levels) > 4 else ""
    return [f"categories became indicator columns: {', '.join(parts)}{more}"] if parts else []


def _padding_notes(table: Table, columns: Sequence[int]) -> list[str]:
    """`numpy.savetxt` pads every cell, so the first long column tells."""
    for j in [j for j in (columns if table.long else ()) if j in table.long][:1]:
        if padded := next(filter(_PADDED.fullmatch, map(text_of, table.long[j][:20])), None):
            return [
                f"cells such as {padded} look like numpy.savetxt's padding and are read as "
                "written, so its 0.1 is not 1/10: save with fmt='%s' to keep the short decimals"
            ]
    return []


def row_name_notes(table: Table, columns: Sequence[int]) -> tuple[str, ...]:
    keep = "" if table.lines is None else f"; keep with {option('row_names', False)}"
    names = some([table.names[j] for j in columns])
    return (f"left out the row names in {names}{keep}",) if columns else ()


def _refuse_identifier(table: Table, j: int, levels: int) -> None:
    if levels > 2 and 10 * levels >= 9 * len(table):
        name = table.names[j]
        keep = table.advice("categorical", [name], "give it a categorical dtype")
        raise InputError(
            f"column {show(name)} has {levels:,} different texts in {len(table):,} rows, such as "
            f"{show(table.cells(j)[0])}, so as categories it would separate any labels: "
            f"{table.advice('drop', [name], 'drop it')}, or to keep it, {keep}"
        )


def encode_all(table: Table) -> Encoded:
    """Every column but the row names, for a table whose labels come apart."""
    row_names = row_name_columns(table)
    columns = [j for j in range(len(table.names)) if j not in row_names]
    slow_by_column = read_complete_columns(table, columns, may_drop=False)
    found = encode(table, columns, slow_by_column, table.categorical)
    left_out = tuple(table.names[j] for j in row_names)
    return found._replace(notes=row_name_notes(table, row_names) + found.notes, left_out=left_out)


def labelled(features: Encoded, classes: Classes, label: str, **facts: Any) -> Dataset:
    """The data set of these features and classes. `facts` are its other fields."""
    matrix, columns, levels, notes, left_out = features
    data = Dataset(matrix, classes.codes, classes.values, columns=columns, label=label, **facts)
    notes = data.notes + notes + merge_notes(label, classes)
    reading = replace(data.reading, levels=levels)
    return replace(data, reading=reading, left_out_columns=left_out, notes=notes)
