"""What all the pieces hold, and a small table that has the same columns, levels and classes.

That *specimen* goes through the code for tables in memory, which so decides for both kinds what
is a category, which level is left out, and which class is positive.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from certron._support import InputError, fold, show, some
from certron.data.memory.frames import columns_table
from certron.data.reading import Reading
from certron.data.shards.passes import run_pass
from certron.data.shards.pieces import Piece
from certron.data.table.cells import Cells, factorize, objects
from certron.data.table.table import Table

MAX_LEVELS = 2000  # the driver's pool is dense, with a column for each level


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


def survey_of(pieces: Sequence[Piece]) -> Survey:
    work = partial(_survey_piece, [piece.name for piece in pieces])
    found = run_pass(pieces, work, _merged, "finding the levels") if pieces else Survey(())
    if not found.columns:
        raise InputError("there are no rows: give a table with one row for each example")
    return found


def _survey_piece(names: Sequence[str], k: int, blocks: Iterator[Table]) -> Survey:
    found = reduce(_merged, map(partial(_survey_block, names[k]), blocks), Survey(()))
    return Survey((sum(found.heights),), found.columns, names[k], found.named, found.in_files)


def _survey_block(home: str, table: Table) -> Survey:
    columns = {name: _column(home, table, j) for j, name in enumerate(table.names)}
    return Survey((len(table),), columns, home, table.named, table.lines is not None)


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


_KEPT = MAX_LEVELS + 1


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
    heights = a.heights + b.heights
    return Survey(heights, columns or lead.columns, lead.first, lead.named, lead.in_files)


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


@dataclass(frozen=True, eq=False)
class _Specimen(Table):
    homes: Mapping[str, Mapping[object, str]] = field(default_factory=dict)

    def place(self, i: int, j: int) -> str:
        home = self.homes[self.names[j]].get(self.cells(j)[i])
        return f"{home}, " * bool(home) + f"column {show(self.names[j])}"


def specimen(survey: Survey, reading: Reading, sides: Collection[str] = ()) -> Table:
    """Its rows are made up. The columns in `sides` hold 1, as each row's own is judged later."""
    most = max(len(column.counts) for column in survey.columns.values())
    height = max(most, min(sum(survey.heights), 2 * most + 2))  # so no level looks like a row name
    cells = [
        np.ones(height) if name in sides else _cells(column.counts, height)
        for name, column in survey.columns.items()
    ]
    table = columns_table(cells, height, tuple(survey.columns))
    declared = frozenset(
        j for j, column in enumerate(survey.columns.values()) if column.is_declared
    )
    facts: dict[str, Any] = vars(table) | {"texts": declared, "categorical": declared}
    facts["named"] = survey.named
    facts |= {"lines": np.arange(1, height + 1) if survey.in_files else None, "reading": reading}
    facts["orders"] = {name: c.order for name, c in survey.columns.items() if c.order}
    return _Specimen(**facts, homes={name: c.homes for name, c in survey.columns.items()})


def _cells(counts: Counter[object], height: int) -> Cells:
    """Each value, the commonest first. Of several spellings, the commonest is there twice."""
    values = sorted(counts, key=lambda value: (-counts[value], str(value))) or [0]
    spellings: dict[str, list[object]] = {}
    for value in values:
        spellings.setdefault(fold(str(value)), []).append(value)
    values += [alike[0] for alike in spellings.values() if len(alike) > 1]
    values = (values + values[:1] * height)[:height]
    return np.array(values) if all(type(value) is float for value in values) else objects(values)
