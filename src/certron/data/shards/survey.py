"""The first pass: how many rows the pieces have, and what their columns hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import islice
from numbers import Number
from pathlib import Path
from typing import TypeVar

import numpy as np

from certron._support import InputError, option, show, some
from certron.data.shards.folders import blaming_damaged
from certron.data.shards.passes import run_pass
from certron.data.shards.pieces import Piece, without_incomplete_rows
from certron.data.shards.tally import Tally
from certron.data.table.cells import factorize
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
    order: tuple[object, ...]

    def __add__(self, other: "Column") -> "Column":
        counts = self.counts if self.has_many else self.counts + other.counts
        return Column(
            counts,
            self.has_many or other.has_many or len(counts) > MAX_LEVELS,
            self.homes if self.has_many else {**other.homes, **self.homes},
            {**self.kinds, **{k: v for k, v in other.kinds.items() if k not in self.kinds}},
            self.is_declared or other.is_declared,
            tuple(dict.fromkeys(self.order + other.order))[: MAX_LEVELS + 1],
        )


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
    counts, has_many = Counter[object](), True
    if cells.dtype.kind in "biuf":
        head = cells[: 2 * MAX_LEVELS]
        if has_many := len(values := np.unique(head[np.isfinite(head)])) > MAX_LEVELS:
            counts.update(values[:3].tolist())
        else:
            values, numbers = np.unique(cells[np.isfinite(cells)], return_counts=True)
            counts.update(dict(islice(zip(values.tolist(), numbers.tolist(), strict=True), _KEPT)))
    else:
        with suppress(InputError):  # likewise a cell that has no meaning, if its column is used
            distinct, codes = factorize(cells)
            meaning = partial(table.notation.meaning, declared=is_declared)
            pairs = zip(distinct, np.bincount(codes).tolist(), strict=True)
            counts.update(dict(islice((p for p in pairs if meaning(p[0]) is not None), _KEPT)))
            has_many = False
    homes: dict[object, str] = {value: home for value in counts if isinstance(value, str)}
    kinds = dict.fromkeys(map(_kind, set(map(type, counts))), home)
    order = table.orders.get(table.names[j], ())
    return Column(counts, has_many or len(counts) > MAX_LEVELS, homes, kinds, is_declared, order)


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
