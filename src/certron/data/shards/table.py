"""A table in shards, read block by block in the terms of its specimen."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple, TypeVar

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._support import Bools, Indices, InputError, show
from certron.data.dataset import Dataset
from certron.data.families import Family, Regression, question_of
from certron.data.formats.source import blaming
from certron.data.shards.survey import Pieces
from certron.data.shards.tally import Tally
from certron.data.table.cells import factorize
from certron.data.table.columns import read_complete_columns
from certron.data.table.encode import encode_like
from certron.data.table.labels import find_class
from certron.data.table.roles import read_side
from certron.data.table.table import Table

T = TypeVar("T")


@dataclass(frozen=True)
class Encoding:
    like: Dataset  # with no rows
    label: str
    codes: (
        Mapping[object, int] | None
    )  # each label cell's index into `like.classes`; not for counts
    sides: Mapping[str, str]
    renamed: Mapping[str, str]

    def __call__(self, table: Table) -> Dataset:
        j = table.column(self.label, "label")
        sides = {side: table.column(name, side) for side, name in self.sides.items()}
        read_complete_columns(table, [j, *sides.values()], may_drop=False)
        codes = (
            read_side(table, j, "counts") if self.codes is None else _coded(table, j, self.codes)
        )
        read = {side: read_side(table, k, side) for side, k in sides.items()}
        if self.renamed:
            table = table.select([table.column(name, "columns") for name in self.renamed])
            table = replace(table, names=tuple(self.renamed.values()))
        matrix = encode_like(table, self.like.columns, self.like.reading.levels)
        return replace(self.like, matrix=matrix, codes=codes, sides=read)


def _coded(table: Table, j: int, codes: Mapping[object, int]) -> Indices:
    """Which spellings make one class depends on the whole column, so a block cannot decide that."""
    cells, places = factorize(table.cells(j))
    if unknown := [cell for cell in cells if cell not in codes]:
        raise InputError(f"the label {show(unknown[0])} is new since the first pass: start again")
    return np.array([codes[cell] for cell in cells], np.intp)[places]


class _OnSomeRows(Regression):
    """The same model on rows that may lack a class. The specimen has shown the table to fit it."""

    def _positions(self, labels: Sequence[object]) -> list[int]:
        return [find_class(self.classes, label) or 0 for label in labels]


class Block(NamedTuple):
    """Consecutive rows of the table, and the rows z that come from them."""

    data: Dataset
    family: Family | None
    question: SearchQuestion
    first: int  # the number of its first row in the table
    start: int  # and that of its first z

    def owners(self) -> Indices:
        """For each z, the row of `data` from which it comes. They never decrease."""
        owners: Indices | None = getattr(self.question, "owners", None)
        every = np.arange(len(self.question.rows))
        return every // self.question.rows_per_example if owners is None else owners

    def tally(self, chosen: Bools) -> Tally:
        """The rows of the table from which the chosen rows z come."""
        marked = np.zeros(len(self.data), np.bool_)
        marked[self.owners()[chosen]] = True
        return Tally.of(self.first + np.flatnonzero(marked))


@dataclass(frozen=True, eq=False)
class ShardedTable:
    """A `Dataset` that is never held whole, and a model's rows z on it."""

    pieces: Pieces
    encoding: Encoding
    specimen: Dataset  # made-up rows, with each class that the table has
    intercept: bool = True
    family: Family | None = None
    lines = None  # as in a `Dataset`

    def __len__(self) -> int:
        return self.firsts[-1]

    @property
    def like(self) -> Dataset:
        """The table without its rows."""
        return self.encoding.like

    @property
    def family_of_part(self) -> Family | None:
        family = self.family
        return _OnSomeRows(**vars(family)) if isinstance(family, Regression) else family

    def posing(self, intercept: bool, family: Family | None) -> "ShardedTable":
        return replace(self, intercept=bool(intercept), family=family)

    def description(self) -> dict[str, Any]:
        survey = self.pieces.survey  # a file's rows are numbered from 1
        lost = survey.incomplete.shifted(int(survey.in_files)).rows()
        return self.like.description() | {"rows": len(self), "left_out_lines": lost}

    @cached_property
    def firsts(self) -> list[int]:
        """The number of each piece's first row, and then how many rows there are."""
        return [0, *accumulate(self.pieces.survey.heights)]

    @cached_property
    def starts(self) -> list[int]:
        """The same for the rows z. A regression's outcomes decide that, so it takes a pass."""
        if not isinstance(self.family, Regression):
            each = question_of(self.like, self.intercept, self.family).rows_per_example
            return [first * each for first in self.firsts]
        visit = self._visit(_count_rows, add, self.firsts)
        counts = self.pieces.run(partial(_listed, visit), add, "counting the inequalities")
        return [0, *accumulate(counts)]

    def place(self, i: int) -> str:
        """Where a row of the table is kept."""
        pieces, k = self.pieces.each, bisect_right(self.firsts, i) - 1
        if not self.pieces.survey.incomplete.total:
            return f"row {pieces[k].first + i - self.firsts[k]} of {pieces[k].name}"
        k = [piece.name for piece in pieces].index(pieces[k].name)
        return f"complete row {pieces[k].first + i - self.firsts[k]} of {pieces[k].name}"

    def fold(self, work: Callable[[Block], T], merge: Callable[[T, T], T], doing: str) -> T:
        """Do `work` on every block, and merge the answers in the order of the rows."""
        visit = self._visit(work, merge, self.starts)
        found: T | None = self.pieces.run(visit, partial(_merge_present, merge), doing)
        assert found is not None
        return found

    def _visit(
        self, work: Callable[[Block], T], merge: Callable[[T, T], T], starts: list[int]
    ) -> "_Visit":
        names, family = [piece.name for piece in self.pieces.each], self.family_of_part
        places = names, self.firsts, starts, starts is not self.firsts
        return _Visit(self.encoding, self.intercept, family, *places, work, merge)


@dataclass(frozen=True)
class _Visit:
    """All that a worker needs for its piece of a pass. It gives None for an empty piece."""

    encoding: Encoding
    intercept: bool
    family: Family | None
    names: list[str]
    firsts: list[int]
    starts: list[int]
    knows_starts: bool
    work: Callable[[Block], Any]
    merge: Callable[[Any, Any], Any]

    def __call__(self, k: int, tables: Iterator[Table]) -> Any:
        answers = map(self.work, self._blocks(k, tables))
        return reduce(partial(_merge_present, self.merge), answers, None)

    def _blocks(self, k: int, tables: Iterator[Table]) -> Iterator[Block]:
        first, start = self.firsts[k], self.starts[k]
        for table in filter(len, tables):
            with blaming(self.names[k]):
                data = self.encoding(table)
                question = question_of(data, self.intercept, self.family)
            yield Block(data, self.family, question, first, start)
            first, start = first + len(data), start + len(question.rows)
        if first != self.firsts[k + 1] or (self.knows_starts and start != self.starts[k + 1]):
            raise InputError(f"{self.names[k]} has changed since the first pass: start again")


def _merge_present(merge: Callable[[T, T], T], a: T | None, b: T | None) -> T | None:
    return b if a is None else a if b is None else merge(a, b)


def _count_rows(block: Block) -> int:
    return len(block.question.rows)


def _listed(visit: _Visit, k: int, tables: Iterator[Table]) -> list[int]:
    return [visit(k, tables) or 0]
