"""The first pass: how many rows the pieces have, and what their columns hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from numbers import Number
from pathlib import Path
from typing import TypeVar

import numpy as np

from certron._support import InputError, option, show, some
from certron.data.shards.folders import blaming_damaged
from certron.data.shards.passes import run_pass
from certron.data.shards.pieces import Piece, without_incomplete_rows
from certron.data.shards.tally import Tally
from certron.data.table.cells import Cells, factorize
from certron.data.table.table import Table

T = TypeVar("T")

MAX_LEVELS = 2000  # the driver's pool is dense, with a column for each level
_KEPT = MAX_LEVELS + 1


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

    def __add__(self, other: "Column") -> "Column":
        if self.has_many:
            return replace(self, kinds=_first_homes(self.kinds, other.kinds))
        return Column(
            counts := self.counts + other.counts,
            other.has_many or len(counts) > MAX_LEVELS,
            _first_homes(self.homes, other.homes),
            _first_homes(self.kinds, other.kinds),
            self.is_declared or other.is_declared,
            _first_homes(self.neighbours, other.neighbours),
            self.nested or other.nested,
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
            remedy = f"leave out the emptiest column with {option('drop')}"
            raise InputError(f"every row has a missing value: {remedy}")
        if not found.columns:
            raise InputError("there are no rows: give a table with one row for each example")
        return found


def _survey_piece(names: Sequence[str], k: int, blocks: Iterator[Table]) -> Survey:
    found = reduce(_merged, map(partial(_survey_block, names[k]), blocks), Survey(()))
    return replace(found, heights=(sum(found.heights),))


def _survey_block(home: str, table: Table) -> Survey:
    columns = {name: _column(home, table, j) for j, name in enumerate(table.names) if len(table)}
    incomplete = Tally.of(np.array(table.skipped, np.intp))
    return Survey((len(table),), columns, home, table.named, table.lines is not None, incomplete)


def _column(home: str, table: Table, j: int) -> Column:
    """Missing values are passed over. They are reported, with their rows, by the next pass."""
    cells, is_declared = table.cells(j), j in table.texts
    if cells.dtype.kind in "biuf":
        counts, has_many = _count_numbers(cells)
    else:
        try:
            distinct, codes = factorize(cells)
        except InputError:  # which the specimen raises again, if the column is used
            nested = next(cell for cell in cells if cell is not None)
            return Column(Counter(), False, {}, {}, is_declared, {}, (nested,))
        pairs = zip(distinct, np.bincount(codes).tolist(), strict=True)
        present = (
            pair for pair in pairs if not table.notation.lacks(pair[0], declared=is_declared)
        )
        counts, has_many = Counter(dict(islice(present, _KEPT))), False
    homes: dict[object, str] = {value: home for value in counts if isinstance(value, str)}
    kinds = dict.fromkeys(map(_kind, set(map(type, counts))), home)
    order = table.orders.get(table.names[j], ())
    neighbours = dict.fromkeys(pairwise((None, *order)), home)
    return Column(
        counts, has_many or len(counts) > MAX_LEVELS, homes, kinds, is_declared, neighbours
    )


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
