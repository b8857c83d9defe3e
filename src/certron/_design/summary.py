"""What is known of a whole table after one pass: its rows, its categories and their levels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from certron._design.sides import above_zero
from certron._support import Indices, InputError, option, show
from certron._tables.category import common_order, rank_levels
from certron._tables.column import Column
from certron._tables.source import Source
from certron._tables.spelling import level_name, match_levels
from certron._tables.table import Table
from certron._tables.tally import FirstRows

Part: TypeAlias = tuple[int, int] | None  # as in `Table`

MAX_LEVELS_IN_SHARDS = 2000  # the driver's pool is dense, with a column for each level


@dataclass(frozen=True)
class Levels:
    """The values of a column that holds no numbers, or that is wanted as a category."""

    name: str
    values: tuple[object, ...]  # as in `Category`, like the next two
    is_ordered: bool
    merged: tuple[object, ...]
    orders: frozenset[tuple[object, ...]]  # each that some part declares
    unused: tuple[object, ...]  # declared, or in a row that was left out. Some may be in `values`
    kind: str  # of its notation, like the next
    spelling: str
    is_declared: bool  # to be a category
    rows: int  # in the parts where it is no column of numbers
    first: Part  # of those parts

    def __add__(self, later: "Levels") -> "Levels":
        both = replace(self, rows=self.rows + later.rows, orders=self.orders | later.orders)
        both = replace(both, unused=tuple(dict.fromkeys(self.unused + later.unused)))
        both = both if self.rows else replace(both, first=later.first)
        places = match_levels(later.values, self.values, self.spelling)
        new = [v for v, k in zip(later.values, places, strict=True) if k is None]
        values = [*self.values, *new]
        names = set(map(level_name, values))
        spellings = dict.fromkeys(self.merged + later.merged + later.values)
        both = replace(both, merged=tuple(v for v in spellings if level_name(v) not in names))
        if (self.values, self.orders) == (later.values, later.orders):
            return both
        _require_few(self.name, len(values))
        order = common_order(both.orders)
        ranking, is_ordered = rank_levels(values, order, self.kind, both.merged)
        is_ordered &= bool(order) or not both.orders
        return replace(both, values=tuple(values[k] for k in ranking), is_ordered=is_ordered)


@dataclass(frozen=True)
class Summary:
    """Of a source that has only the columns of a model, and only complete rows."""

    heights: Mapping[Part, int]  # in the order of the rows
    categories: Mapping[int, Levels]
    labels: Levels | None = None  # None if the outcome is a count, or there is none
    weighty: frozenset[str] = frozenset()  # the names of the labels on rows of a weight above 0
    # The next two number rows as messages do, but through all the parts.
    incomplete: FirstRows = field(default_factory=FirstRows)
    weightless: FirstRows = field(default_factory=FirstRows)

    @property
    def rows(self) -> int:
        return sum(self.heights.values())

    def __add__(self, later: "Summary") -> "Summary":
        categories = {**later.categories, **self.categories}
        for j in self.categories.keys() & later.categories.keys():
            categories[j] += later.categories[j]
        before = self.rows + len(self.incomplete)
        return Summary(
            {**self.heights, **later.heights},
            dict(sorted(categories.items())),
            self.labels + later.labels
            if self.labels and later.labels
            else self.labels or later.labels,
            self.weighty | later.weighty,
            self.incomplete.followed_by(later.incomplete.shifted(before)),
            self.weightless.followed_by(later.weightless.shifted(before)),
        )


def summarize(source: Source, *, has_classes: bool, finds_text: bool) -> Summary:
    """The summary of each column that is declared a category, and perhaps of each one of text."""
    work = partial(_summarize_part, has_classes, finds_text)
    summary = source.fold(work, Summary.__add__, "finding the levels")
    if not summary.rows and summary.incomplete:
        raise InputError("every row has a missing value: leave out the emptiest columns")
    if not summary.rows:
        raise InputError("there are no rows: give a table with one row for each example")
    in_use = {j: levels for j, levels in summary.categories.items() if levels.rows}
    return replace(summary, categories=in_use)


def _summarize_part(has_classes: bool, finds_text: bool, table: Table) -> Summary:
    lost = table.incomplete
    numbers = _numbers(table), np.arange(0) if lost is None else _numbers(lost)
    in_shards = table.part is not None
    if in_shards:  # a part counts its own rows, and `__add__` shifts those numbers
        before = np.concatenate(numbers).min() - table.rows.in_file
        numbers = numbers[0] - before, numbers[1] - before
    incomplete = FirstRows.of(numbers[1], in_shards=in_shards)
    categories = {
        j: _levels(column, table, lost.others[j] if lost else None)
        for j, column in table.others.items()
        if column.declared == "category" or (finds_text and not _holds_numbers(j, table))
    }
    for j in sorted(table.others.keys() - categories.keys()):
        table.others[j].require_numbers()  # which says more than a wrong count of classes would
    summary = Summary({table.part: len(table)}, categories, incomplete=incomplete)
    label = table.apart["label"]
    if has_classes:
        summary = replace(
            summary, labels=_levels(label, table, lost.apart["label"] if lost else None)
        )
    if "example_weights" not in table.apart:
        return summary
    is_weighty = above_zero("example_weights", table.apart["example_weights"]) > 0
    present = np.unique(label.category.codes[is_weighty]).tolist() if has_classes else []
    weighty = frozenset(level_name(label.category.levels[k]) for k in present)
    weightless = FirstRows.of(numbers[0][~is_weighty], in_shards=in_shards)
    return replace(summary, weighty=weighty, weightless=weightless)


def _holds_numbers(j: int, table: Table) -> bool:
    """A part that has lost every row is judged by those."""
    return (table if len(table) else table.incomplete or table).others[j].holds_numbers


def _numbers(table: Table) -> Indices:
    return np.arange(len(table)) if table.rows.numbers is None else table.rows.numbers


def _levels(column: Column, table: Table, lost: Column | None) -> Levels:
    """`lost` is the same column in the rows that were left out."""
    found, unused = column.category, column.order
    if table.part is not None:
        _require_few(column.name, len(found.levels))
    if lost is not None:
        unused += lost.take(np.delete(np.arange(len(lost.cells)), lost.gaps)).category.levels
    matches = match_levels(unused, found.levels, column.notation.spelling) if unused else ()
    return Levels(
        column.name,
        found.levels,
        found.is_ordered,
        found.merged,
        frozenset([column.order] if column.order else []),
        tuple(dict.fromkeys(v for v, k in zip(unused, matches, strict=True) if k is None)),
        column.notation.kind,
        column.notation.spelling,
        column.declared == "category",
        len(table),
        table.part,
    )


def _require_few(name: str, levels: int) -> None:
    if levels > MAX_LEVELS_IN_SHARDS:
        raise InputError(
            f"column {show(name)} has over {MAX_LEVELS_IN_SHARDS:,} different values, the limit "
            "for classes or a category in a large table: group them, choose another label or "
            f"family, or leave it out with {option('drop', [name])}"
        )
