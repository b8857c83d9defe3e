"""The first pass: how many rows the pieces have, and what their columns hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from graphlib import CycleError, TopologicalSorter
from itertools import compress, islice, pairwise
from numbers import Number
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from certron._support import InputError, option, plural, show, some
from certron.data.shards.folders import blaming_damaged
from certron.data.shards.passes import run_pass
from certron.data.shards.pieces import Piece, without_incomplete_rows
from certron.data.shards.tally import Tally
from certron.data.table.cells import Cells, factorize
from certron.data.table.table import Table

T = TypeVar("T")

MAX_LEVELS = 2000  # the driver's pool is dense, with a column for each level
_KEPT = MAX_LEVELS + 1


class Gap(NamedTuple):
    """A missing value. These sort as the table's rows do."""

    piece: int
    row: int
    words: str


@dataclass(frozen=True)
class Column:
    """A column's values, or if it has too many to be a category, some of them."""

    counts: Counter[object]
    has_many: bool
    homes: Mapping[object, str]  # for each text, the first piece that has it
    kinds: Mapping[str, str]  # likewise for "numbers", "text" and other types
    is_declared: bool
    neighbours: Mapping[tuple[object, object], str]  # likewise, in a declared order led by None
    nested: tuple[object, ...] = ()  # a cell such as a list, which cannot be counted
    missing: int = 0
    first_gap: Gap | None = None

    def __add__(self, other: "Column") -> "Column":
        counts = self.counts if self.has_many else self.counts + other.counts
        return Column(
            counts,
            self.has_many or other.has_many or len(counts) > MAX_LEVELS,
            self.homes if self.has_many else _first_homes(self.homes, other.homes),
            _first_homes(self.kinds, other.kinds),
            self.is_declared or other.is_declared,
            self.neighbours if self.has_many else _first_homes(self.neighbours, other.neighbours),
            self.nested or other.nested,
            self.missing + other.missing,
            self.first_gap or other.first_gap,
        )

    @property
    def order(self) -> tuple[object, ...] | None:
        """The one order of the levels that fits every piece's. None if there is no such one."""
        if all(before is None for before, _ in self.neighbours):  # no piece compares two
            return ()
        sorter = TopologicalSorter[object]()
        for before, after in self.neighbours:
            sorter.add(after, before)
        with suppress(CycleError):
            order = tuple(sorter.static_order())
            return order[1:] if self.neighbours.keys() >= set(pairwise(order)) else None
        return None


def _first_homes(earlier: Mapping[T, str], later: Mapping[T, str]) -> dict[T, str]:
    return {**earlier, **later, **earlier}


@dataclass(frozen=True)
class Survey:
    heights: tuple[int, ...]  # of each piece
    columns: Mapping[str, Column] = field(default_factory=dict)  # in the first piece's order
    first: str = ""  # the first piece with a row
    named: bool = True
    in_files: bool = False
    incomplete: Tally = field(default_factory=Tally)  # the rows that were left out, from 0

    def advice(self, name: str, columns: object, otherwise: str) -> str:
        """As `Table.advice`. Only the commands take options for reading a folder."""
        flag = option(name, columns).partition(" (")[0]
        return (
            f"use {flag} (in Python, pass a Dask frame and {otherwise})"
            if self.in_files
            else otherwise
        )


@dataclass(eq=False)
class Pieces:
    """A table's pieces, with a count of the passes over them. The first of those is the survey."""

    each: Sequence[Piece]
    files: Sequence[Path] = ()  # that Dask reads for the pieces, if they are known
    passes: int = 0

    def run(
        self, work: Callable[[int, Iterator[Table]], T], merge: Callable[[T, T], T], doing: str
    ) -> T:
        self.passes += 1
        with blaming_damaged(self.files):
            return run_pass(self.each, work, merge, f"pass {self.passes}: {doing}")

    def complete_in(self, columns: Sequence[str]) -> "Pieces":
        """Without the rows that have a missing value in one of these columns."""
        return replace(self, each=[without_incomplete_rows(piece, columns) for piece in self.each])

    @cached_property
    def survey(self) -> Survey:
        work = partial(_survey_piece, [piece.name for piece in self.each])
        found = self.run(work, _merged, "finding the levels") if self.each else Survey(())
        if found.incomplete.total and not found.columns:
            raise InputError("every row has a missing value: leave out the emptiest columns")
        if not found.columns:
            raise InputError("there are no rows: give a table with one row for each example")
        return found


def _survey_piece(names: Sequence[str], k: int, blocks: Iterator[Table]) -> Survey:
    found = reduce(_merged, map(partial(_survey_block, k, names[k]), blocks), Survey(()))
    return replace(found, heights=(sum(found.heights),))


def _survey_block(piece: int, home: str, table: Table) -> Survey:
    columns = {
        name: _column(piece, home, table, j) for j, name in enumerate(table.names) if len(table)
    }
    incomplete = Tally.of(np.array(table.skipped, np.intp))
    return Survey((len(table),), columns, home, table.named, table.lines is not None, incomplete)


def _column(piece: int, home: str, table: Table, j: int) -> Column:
    cells, is_declared = table.cells(j), j in table.texts
    if cells.dtype.kind in "biuf":
        (counts, has_many), gaps = _count_numbers(cells), np.flatnonzero(~np.isfinite(cells))
    else:
        try:
            distinct, codes = factorize(cells)
        except InputError:  # which the specimen raises again, if the column is used
            nested = next(cell for cell in cells if cell is not None)
            return Column(Counter(), False, {}, {}, is_declared, {}, (nested,))
        lacking = np.array([table.notation.lacks(cell, declared=is_declared) for cell in distinct])
        present = compress(zip(distinct, np.bincount(codes).tolist(), strict=True), ~lacking)
        counts, gaps = Counter(dict(islice(present, _KEPT))), np.flatnonzero(lacking[codes])
        has_many = False
    return Column(
        counts,
        has_many or len(counts) > MAX_LEVELS,
        homes={value: home for value in counts if isinstance(value, str)},
        kinds=dict.fromkeys(map(_kind, set(map(type, counts))), home),
        is_declared=is_declared,
        neighbours=dict.fromkeys(pairwise((None, *table.orders.get(table.names[j], ()))), home),
        missing=len(gaps),
        first_gap=_gap(piece, home, table, int(gaps[0]), j) if len(gaps) else None,
    )


def _gap(piece: int, home: str, table: Table, i: int, j: int) -> Gap:
    row = i if table.lines is None else int(table.lines[i])
    return Gap(piece, row, f"{home}: {table.place(i, j)}: {show(table.cells(j)[i])}")


def _count_numbers(cells: Cells) -> tuple[Counter[object], bool]:
    """The counts, and whether the first cells alone show too many values to be worth counting."""
    head = cells[: 2 * MAX_LEVELS]
    if len(values := np.unique(head[np.isfinite(head)])) > MAX_LEVELS:
        return Counter(values[:3].tolist()), True
    values, numbers = np.unique(cells[np.isfinite(cells)], return_counts=True)
    return Counter(dict(zip(values[:_KEPT].tolist(), numbers.tolist(), strict=False))), False


def _kind(kind: type) -> str:
    if issubclass(kind, Number | np.bool_):
        return "numbers"
    return "text" if issubclass(kind, str | bytes) else f"values of the type {kind.__name__}"


def _merged(a: Survey, b: Survey) -> Survey:
    if a.columns and b.columns and a.columns.keys() != b.columns.keys():
        lacking = [name for name in a.columns if name not in b.columns]
        extra = [name for name in b.columns if name not in a.columns]
        faults = [f"lacks {some(lacking)}"] * bool(lacking) + [f"has {some(extra)}"] * bool(extra)
        raise InputError(
            f"{b.first} {' and '.join(faults)}, unlike {a.first}: give all the same columns"
        )
    lead = a if a.columns else b
    columns = {name: column + b.columns[name] for name, column in a.columns.items() if b.columns}
    lost = a.incomplete.followed_by(b.incomplete.shifted(sum(a.heights) + a.incomplete.total))
    heights = a.heights + b.heights
    return replace(lead, heights=heights, columns=columns or lead.columns, incomplete=lost)


def require_one_type(survey: Survey, left_out: Collection[str]) -> None:
    """What one piece holds side by side is for the reader of its cells to judge."""
    for name, column in survey.columns.items():
        if name not in left_out and len(set(column.kinds.values())) > 1:
            (kind, home), *others = column.kinds.items()
            other, place = next(pair for pair in others if pair[1] != home)
            raise InputError(
                f"{place}: column {show(name)} holds {other}, and in {home} it holds {kind}: "
                "write it with one type throughout"
            )


def require_complete(survey: Survey, left_out: Collection[str]) -> None:
    used = {name: column for name, column in survey.columns.items() if name not in left_out}
    if not (gaps := [column.first_gap for column in used.values() if column.first_gap]):
        return
    remedy = "Fill in those rows, or leave them out with the frame's dropna"
    if survey.in_files:
        remedy = "Leave out those rows with --drop-missing (in Python, a Dask frame's dropna)"
    if empty := [name for name, column in used.items() if column.missing == sum(survey.heights)]:
        remedy = f"Column {show(empty[0])} is empty: {survey.advice('drop', empty[:1], 'drop it')}"
    cells = plural(sum(column.missing for column in used.values()), "such cell")
    raise InputError(f"{min(gaps).words} is a missing value, NaN or infinity ({cells}). {remedy}")
