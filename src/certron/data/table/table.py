"""What every reader makes of its input, before any column has a role."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from certron._support import Floats, Indices, InputError, fold, option, show, some
from certron._support.csr import entry_rows
from certron._support.text import single_spaced
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.names import Numbered
from certron.data.reading import Reading
from certron.data.table.cells import MARKERS, Cells, Meaning, Notation, factorize


@dataclass(frozen=True, eq=False)
class Table:
    """Cells in named columns, with the numbers that were quick to read already read.

    `floats` holds NaN for each cell that has yet to be looked at. Any other entry is the cell's
    nearest double, and unless the column is in `long`, its shortest decimal is the cell.
    In a sparse table `floats` has no columns, and row j of `by_column` is column j.
    """

    names: Sequence[str]
    named: bool
    floats: Floats
    cells: Callable[[int], Cells]  # a column as it was given
    long: Mapping[int, Any] = field(default_factory=dict)  # as in `DenseMatrix.exact`
    texts: frozenset[int] = frozenset()  # the columns that the format declares not to be numbers
    categorical: frozenset[int] = frozenset()  # those of them that it declares to be categories
    index: tuple[str, ...] = ()  # the columns that it declares to name the rows
    lines: Indices | None = None  # None if there is no file
    skipped: tuple[int, ...] = ()  # title and comment lines, and rows of empty cells
    reading: Reading = field(default_factory=Reading)
    notes: tuple[str, ...] = ()
    by_column: SparseMatrix | None = None
    orders: Mapping[str, tuple[object, ...]] = field(default_factory=dict)  # of declared levels

    def __len__(self) -> int:
        return len(self.floats)

    @cached_property
    def notation(self) -> Notation:
        in_file, given = self.lines is not None, self.reading.missing
        markers = frozenset(map(fold, MARKERS * in_file if given is None else given))
        return Notation(self.reading.decimal or ".", markers, in_file)

    @property
    def is_typed(self) -> bool:
        """Whether its columns came with types, so that "1", 1 and 1.0 are three things."""
        return self.reading.format in (None, "parquet")

    @property
    def unit(self) -> str:
        return "row" if self.reading.format in (None, "xlsx", "parquet") else "line"

    def place(self, i: int, j: int) -> str:
        number = i if self.lines is None else self.lines[i]
        return f"{self.unit} {number}, column {show(self.names[j])}"

    def require_rows(self) -> None:
        if not len(self) or not self.names:
            raise InputError("there are no rows: give a table with one row for each example")

    def require(self, names: Sequence[str]) -> None:
        if self.begins_with(names):
            return
        if lacking := [name for name in names if self.find(name) is None]:
            raise InputError(
                f"the model needs {some(lacking)}, and the columns here are {some(self.names)}: "
                "add or rename them"
            )

    def begins_with(self, names: Sequence[str]) -> bool:
        return self.names[: len(names)] == names

    def unread(self, columns: Collection[int]) -> dict[int, Indices]:
        """In those of the columns that have any, the rows whose cell has yet to be looked at."""
        if self.by_column is None:
            unread = np.isnan(self.floats)
            return {j: np.flatnonzero(unread[:, j]) for j in columns if unread[:, j].any()}
        csr = self.by_column.csr
        places = np.flatnonzero(np.isnan(csr.data))
        found, starts = np.unique(entry_rows(csr)[places], return_index=True)
        runs = np.split(csr.indices[places].astype(np.intp), starts[1:])
        wanted = columns if isinstance(columns, range) else set(columns)
        return {j: rows for j, rows in zip(found.tolist(), runs, strict=False) if j in wanted}

    def advice(self, name: str, value: object, otherwise: str) -> str:
        """The option to suggest for a file, or what to do instead with a frame."""
        for_frame = f"{otherwise}, or pass it to load with {name}={value!r}"
        return for_frame if self.lines is None else f"use {option(name, value)}"

    def find(self, name: str) -> int | None:
        """The column of this name, or failing that the only one of nearly this name."""
        if isinstance(self.names, Numbered):
            return self.names.find(name if name in self.names else fold(name))
        exact, folded = self._positions
        close = folded.get(fold(name), [])
        return exact.get(name, close[0] if len(close) == 1 else None)

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        folded: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            folded.setdefault(fold(name), []).append(j)
        return {name: j for j, name in enumerate(self.names)}, folded

    def column(self, wanted: str | int, purpose: str) -> int:
        """The column that the option `purpose` means by a name or by a position from 1."""
        if isinstance(wanted, str) and (found := self.find(wanted)) is not None:
            return found
        text = str(wanted).strip()
        if text.isdecimal() and len(text) < 12 and 1 <= int(text) <= len(self.names):
            return int(text) - 1
        raise InputError(
            f"there is no column {show(wanted)} for {option(purpose)}: give one of "
            f"{some(self.names)}, or a position from 1 to {len(self.names):,}"
        )

    def columns(self, wanted: Sequence[str | int], purpose: str) -> list[int]:
        """Likewise for a list, in which "a,b" stands for two columns unless one has that name."""
        found: list[int] = []
        for item in wanted:
            whole = not isinstance(item, str) or self.find(item) is not None
            parts = [item] if whole else [part for part in str(item).split(",") if part]
            found += (self.column(part, purpose) for part in parts)
        return sorted(set(found))

    def distinct(
        self, j: int, rows: Indices | None = None
    ) -> tuple[list[object], list[Meaning], Indices]:
        """The distinct cells of a column, what they mean, and each row's index among them."""
        try:
            values, codes = factorize(self.cells(j) if rows is None else self.cells(j)[rows])
        except InputError as error:
            remedy = self.advice("drop", [self.names[j]], "drop it")
            raise InputError(
                f"column {show(self.names[j])}: {error}. Mend it, or {remedy}"
            ) from None
        meanings: list[Meaning] = []
        try:
            for value in values:
                meanings.append(self.notation.meaning(value, declared=j in self.texts))
        except InputError as error:
            i = int((codes == len(meanings)).argmax())
            raise InputError(f"{self.place(i if rows is None else rows[i], j)}: {error}") from None
        if marked := {self.notation.number(marker) for marker in self.reading.missing or ()}:
            meanings = [None if meaning in marked else meaning for meaning in meanings]  # -999.0
        return values, meanings, codes

    def without(self, left_out: Collection[int]) -> Sequence[int]:
        """The other columns. They are a range if they can be, which costs nothing for each."""
        kept = range(len(self.names) - len(left_out))
        if not any(j in kept for j in left_out):
            return kept
        return [j for j in range(len(self.names)) if j not in left_out]

    def names_of(self, columns: Sequence[int]) -> Sequence[str]:
        if isinstance(columns, range):
            return self.names[columns.start : columns.stop]
        return tuple(self.names[j] for j in columns)

    def select(self, columns: Sequence[int]) -> "Table":
        def moved(marked: frozenset[int]) -> frozenset[int]:
            return frozenset(k for k, j in enumerate(columns if marked else ()) if j in marked)

        if self.by_column is None:
            table = replace(self, floats=self.floats.take(columns, axis=1))
        else:
            table = replace(self, by_column=self.by_column.take(as_indices(columns)))
        long = {k: self.long[columns[k]] for k in sorted(moved(frozenset(self.long)))}
        table = replace(table, names=self.names_of(columns), cells=lambda k: self.cells(columns[k]))
        texts, categorical = moved(self.texts), moved(self.categorical)
        return replace(table, long=long, texts=texts, categorical=categorical)

    def take(self, rows: Indices) -> "Table":
        lines = None if self.lines is None else self.lines[rows]
        floats, long = self.floats[rows], {j: cells[rows] for j, cells in self.long.items()}
        by_column = None if self.by_column is None else self.by_column.select(rows)
        taken = replace(self, floats=floats, long=long, lines=lines, by_column=by_column)
        return replace(taken, cells=lambda j: self.cells(j)[rows])


def as_indices(columns: Sequence[int]) -> Indices:
    if isinstance(columns, range):
        return np.arange(columns.start, columns.stop)
    return np.array(columns, np.intp)


def unique_names(header: Sequence[str]) -> tuple[str, ...]:
    """A name for every column. Blanks and repeats get the names that pandas gives them."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for j, cell in enumerate(header):
        name = stem = single_spaced(cell) or f"Unnamed: {j}"
        while name in names:
            repeats[stem] = repeats.get(stem, 0) + 1
            name = f"{stem}.{repeats[stem]}"
        names[name] = None
    return tuple(names)
