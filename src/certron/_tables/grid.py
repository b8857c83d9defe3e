"""From the cells that a reader found to a typed `Table`. Every input comes through here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from certron._support import Indices, fold, some, to_float
from certron._tables.cells import MARKERS, Cells, Notation, text_of
from certron._tables.column import Column, RowNumbers
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.names import Names, name_at
from certron._tables.reading import TYPED, Reading, Request
from certron._tables.sparse_matrix import SparseMatrix
from certron._tables.table import Table

_ROW_NAMES = re.compile(r"Unnamed: 0(\.[0-9]+)?|__index_level_[0-9]+__")


class Declared(NamedTuple):
    """What a format says of a column that is not numbers."""

    kind: Literal["text", "category"]
    order: tuple[object, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells in named columns, with the numbers that were quick to read already read."""

    names: Names
    named: bool
    numbers: Matrix  # NaN stands for each cell that has yet to be looked at
    cells: Callable[[int], Cells]  # a column as it was given
    kind: Literal["written", "listed", "typed"]
    declared: Mapping[int, Declared] = field(default_factory=dict)
    later_names: tuple[str, ...] = ()  # as in `Table`
    row_names: frozenset[int] = frozenset()  # the columns that the format declares to name rows
    lines: Indices | None = None  # None if there is no file
    index: Any = None  # pandas' labels for the rows
    skipped: tuple[int, ...] = ()
    reading: Reading = field(default_factory=Reading)  # with all that the reader has guessed
    notes: tuple[str, ...] = ()
    is_complete: bool = False  # whether `numbers` is known to hold no NaN


def typed_table(grid: Grid, request: Request) -> Table:
    reading = request.reading
    notation, in_file = _notation(grid.kind, reading, request.unmarked), grid.lines is not None
    unit = "row" if reading.format in (*TYPED, "xlsx") else "line"
    rows, count = RowNumbers(unit, grid.lines, in_file, _units(grid, notation)), len(grid.names)
    markers = [to_float(number) for number in notation.marked_numbers]

    @cache
    def as_column(j: int) -> Column:
        name = name_at(grid.names, j) if j < count else grid.later_names[j - count]
        title = f", column {j} of X" if grid.kind == "listed" else None
        column = Column(name, partial(grid.cells, j), notation, rows, title=title)
        if j in grid.declared:  # only "?" is missing in ARFF's text, and nothing in other formats'
            usual = ("?",) if reading.format == "arff" else ()
            text = _notation("typed", reading, request.unmarked, usual)
            kind, order = grid.declared[j]
            return replace(column, notation=text, declared=kind, order=order)
        return replace(column, quick=_quick(grid.numbers, j, markers))

    unread = {*grid.declared, *_unread_columns(grid, markers)}
    return Table(
        grid.names,
        grid.named,
        grid.numbers,
        range(grid.numbers.shape[1]),
        {j: as_column(j) for j in sorted(unread)},
        as_column,
        grid.later_names,
        rows=rows,
        index=grid.index,
        row_names=_row_names(grid, reading),
        skipped=grid.skipped,
        request=request,
        notes=grid.notes,
    )


def _notation(
    kind: Literal["written", "listed", "typed"],
    reading: Reading,
    unmarked: frozenset[str],
    usual: tuple[str, ...] = MARKERS,
) -> Notation:
    markers = frozenset(map(fold, reading.missing or ()))
    if reading.missing is None and reading.format not in TYPED:
        markers = frozenset(map(fold, usual)) - unmarked
    if kind == "typed" and reading.format == "parquet" and reading.decimal:
        kind = "listed"  # a decimal mark says that its text is meant for numbers
    return Notation(kind, reading.decimal, markers, reading.spelling_rule)


def _unread_columns(grid: Grid, markers: list[float]) -> list[int]:
    """The columns with a cell that is yet to be looked at, or that may mark a missing value."""
    if grid.is_complete and not markers:
        return []
    numbers = grid.numbers
    unread = ~numbers.finite() if isinstance(numbers, SparseMatrix) else np.isnan(numbers.stored)
    if markers:
        unread |= np.isin(numbers.stored, markers)
    if isinstance(numbers, SparseMatrix):
        return list(np.unique(numbers.csr.indices[unread]).tolist())
    return list(np.flatnonzero(unread.any(axis=0)).tolist())


def _quick(numbers: Matrix, j: int, markers: list[float]) -> DenseMatrix | None:
    if not isinstance(numbers, DenseMatrix):
        return None
    floats = numbers.floats[:, j : j + 1]
    if markers:
        floats = np.where(np.isin(floats, markers), np.nan, floats)
    return DenseMatrix(floats, {0: numbers.exact[j]} if j in numbers.exact else {})


def _row_names(grid: Grid, reading: Reading) -> frozenset[int]:
    """The columns that R or pandas added to name the rows."""
    if reading.row_names is False:
        return frozenset()
    names = grid.names if isinstance(grid.names, tuple) else ()
    found = {j for j, name in enumerate(names) if _ROW_NAMES.fullmatch(name)} | grid.row_names
    return frozenset(found | {0} if reading.row_names else found)


def _units(grid: Grid, notation: Notation) -> str:
    """A hint, if the first row has words and no number in the columns of numbers."""
    if not (grid.named and grid.kind == "written" and isinstance(grid.numbers, DenseMatrix)):
        return ""
    numeric = np.flatnonzero(np.isfinite(grid.numbers.floats[1:20]).any(axis=0))
    if np.isfinite(grid.numbers.floats[:1, numeric]).any():
        return ""
    texts = (text_of(grid.cells(j)[0]) for j in numeric[:4])
    units = [text for text in texts if not notation.is_missing(text)]
    return f". If this is a row of units ({some(units)}), remove it" if units else ""
