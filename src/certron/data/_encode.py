"""From the columns of a table to a matrix, with indicator columns for categories."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from certron._support import Indices, InputError
from certron._support.text import option, plural, show, some
from certron.data._columns import (
    Survey,
    classes_of,
    known_levels,
    missing_error,
    numbers,
    refuse_identifier,
)
from certron.data._limits import MAX_CELLS, check_size
from certron.data._table import Table
from certron.data.labels import merge_notes
from certron.data.matrix import Matrix

Levels = tuple[tuple[str, tuple[str, ...]], ...]
Surveys = Mapping[int, Survey]

_ROW_NAMES = re.compile(r"Unnamed: 0(\.[0-9]+)?|__index_level_[0-9]+__")
_PADDED = re.compile(r"-?[0-9]\.[0-9]{18}e[+-][0-9]+")


class Encoded(NamedTuple):
    matrix: Matrix
    columns: tuple[str, ...]
    levels: Levels
    notes: tuple[str, ...]


class Indicator(NamedTuple):
    """The 0/1 column that says whether a row has one level."""

    codes: Indices
    level: int


def indicator_name(column: str, level: str) -> str:
    return f"{column}={level}"


def row_name_columns(table: Table) -> list[int]:
    """The columns that R or pandas added to name the rows."""
    if table.reading.row_names is False:
        return []
    found = [
        j for j, name in enumerate(table.names) if _ROW_NAMES.fullmatch(name) or name in table.index
    ]
    return sorted({0, *found}) if table.reading.row_names else found


def survey(table: Table, columns: Sequence[int]) -> dict[int, Survey]:
    """Look at the cells that are still unread, in those of the columns that have any."""
    markers = table.reading.missing or ()
    every_cell = any(character.isdigit() for marker in markers for character in marker)
    unread = np.isnan(table.floats.min(axis=0, initial=0)) | every_cell
    return {j: Survey.of(table, j, every_cell=every_cell) for j in columns if unread[j]}


def missing_cells(surveys: Surveys) -> dict[int, Indices]:
    return {j: rows for j, found in surveys.items() if len(rows := found.where(type(None)))}


def encode(
    table: Table,
    columns: Sequence[int],
    surveys: Surveys,
    categorical: Collection[int],
    max_cells: int = MAX_CELLS,
) -> Encoded:
    """The features of a training table with no missing cell. Categories lose their first level."""
    parts: dict[str, int | Indicator] = {}
    names: list[str] = []
    levels: dict[str, tuple[str, ...]] = {}
    notes: list[str] = []
    for j in columns:
        name = table.names[j]
        is_text = j in table.texts or (j in surveys and surveys[j].is_text(table))
        if j not in categorical and not is_text:
            parts[name] = j
            names.append(name)
            continue
        classes = classes_of(table, j)
        if j not in categorical:
            refuse_identifier(table, j, len(classes.values))
        levels[name] = tuple(map(str, classes.values))
        notes += merge_notes(name, classes)
        for k, level in enumerate(levels[name][1:], 1):
            names.append(indicator_name(name, level))
            parts[names[-1]] = Indicator(classes.codes, k)
    if len(parts) < len(names):
        clash = Counter(names).most_common(1)[0][0]
        raise InputError(f"{show(clash)} names a column and an indicator: rename the column")
    matrix = _matrix(table, list(parts.values()), surveys, max_cells)
    notes += _category_notes(levels) + _padding_notes(table, columns)
    return Encoded(matrix, tuple(names), tuple(levels.items()), tuple(notes))


def sources(columns: Sequence[str], levels: Levels) -> list[str]:
    """The columns of a table from which a model's `columns` were made, in order."""
    origin = {indicator_name(name, level): name for name, known in levels for level in known[1:]}
    return list(dict.fromkeys(origin.get(column, column) for column in columns))


def encode_like(
    table: Table, columns: Sequence[str], levels: Levels, max_cells: int = MAX_CELLS
) -> Matrix:
    """Every row of a new table as a model's `columns`, which are found by name."""
    needed = sources(columns, levels)
    table.require(needed)
    found = {name: j for name in (*needed, *dict(levels)) if (j := table.find(name)) is not None}
    if len(set(found.values())) < len(found):
        raise InputError("one column matches two of the model's: spell their names exactly")
    surveys = survey(table, list(found.values()))
    if missing := missing_cells(surveys):
        raise missing_error(table, missing, may_drop=False)
    parts: dict[str, int | Indicator] = dict(found)
    for name, known in levels:
        if name in found:
            codes = known_levels(table, found[name], known)
            for k, level in enumerate(known[1:], 1):
                parts[indicator_name(name, level)] = Indicator(codes, k)
    return _matrix(table, [parts[name] for name in columns], surveys, max_cells)


def _matrix(
    table: Table, parts: Sequence[int | Indicator], surveys: Surveys, max_cells: int
) -> Matrix:
    check_size(len(table), len(parts), max_cells)
    copied = np.array([part if isinstance(part, int) else 0 for part in parts], dtype=np.intp)
    untouched = not surveys and parts == list(range(len(table.names)))
    floats = (
        np.ascontiguousarray(table.floats)
        if untouched
        else np.ascontiguousarray(table.floats[:, copied])
    )
    exact = {}
    for k, part in enumerate(parts):
        if isinstance(part, Indicator):
            floats[:, k] = part.codes == part.level
            continue
        doubles, cells = numbers(table, part, surveys.get(part))
        if doubles is not None:
            floats[:, k] = doubles
        if cells is not None:
            exact[k] = cells
    return Matrix(floats, exact)


def _category_notes(levels: Mapping[str, tuple[str, ...]]) -> list[str]:
    if not levels:
        return []
    parts = [
        f"{show(name)} ({plural(len(known), 'level')}, without {show(known[0])})"
        for name, known in islice(levels.items(), 4)
    ]
    more = f" and {len(levels) - 4:,} more" if len(levels) > 4 else ""
    return [f"categories became indicator columns: {', '.join(parts)}{more}"]


def _padding_notes(table: Table, columns: Sequence[int]) -> list[str]:
    """`numpy.savetxt` pads every cell, so the first long column tells."""
    for j in [j for j in columns if j in table.long][:1]:
        texts = (cell.decode() for cell in table.cells(j)[:20] if isinstance(cell, bytes))
        if padded := next(filter(_PADDED.fullmatch, texts), None):
            return [
                f"cells such as {padded} look like numpy.savetxt's padding and are read as "
                "written, so its 0.1 is not 1/10: save with fmt='%s' to keep the short decimals"
            ]
    return []


def row_name_notes(table: Table, columns: Sequence[int]) -> tuple[str, ...]:
    if not columns:
        return ()
    keep = "" if table.lines is None else f"; keep with {option('row_names', False)}"
    return (f"left out the row names in {some([table.names[j] for j in columns])}{keep}",)
