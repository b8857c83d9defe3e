"""A table in shards: opened and surveyed, and then read in the terms of its specimen."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple, TypeVar, Unpack

import numpy as np

from certron._kernel.gate import Question
from certron._support import Indices, InputError, option, show, some
from certron.data.dataset import Dataset
from certron.data.families import MANY_CLASSES, Family, Regression, question_of
from certron.data.formats.source import blaming
from certron.data.held_out import with_classes
from certron.data.matrix import Matrix
from certron.data.reading import Options, Reading, Request, TableSpec
from certron.data.shards.passes import require_dask, run_pass
from certron.data.shards.pieces import Piece, dask_pieces, folder_pieces
from certron.data.shards.survey import MAX_LEVELS, Survey, require_one_type, specimen, survey_of
from certron.data.table.assemble import assemble
from certron.data.table.columns import classes_of, read_complete_columns
from certron.data.table.encode import encode_like, sources
from certron.data.table.labels import ANY_CLASSES, find_class, positions
from certron.data.table.roles import NO_ROLES, Roles, read_side
from certron.data.table.table import Table

T = TypeVar("T")

_OPTIONS = frozenset({"drop", "categorical", "row_names", "drop_missing"})


def refusal(what: str, instead: str = "use a table that fits in memory") -> InputError:
    return InputError(f"{what} is not available for a table in shards: {instead}")


def require_row_by_row(kind: str, sides: Sequence[str]) -> None:
    if kind in ("cox", "conditional"):
        raise refusal(f"the family {kind!r}, which compares rows with one another,")
    if kind in MANY_CLASSES and "example_weights" in sides:
        instead = "leave out the rows of weight 0 beforehand"
        raise refusal(f"{option('example_weights')} with the family {kind!r}", instead)


@dataclass(eq=False)
class Shards:
    """Pieces, and what the caller said about them. The first question takes a pass."""

    pieces: Sequence[Piece]
    label: str | None = None
    has_labels_apart: bool = False  # then they are the last column
    sides: Mapping[str, str] = field(default_factory=dict)  # each side's column
    options: Options = field(default_factory=Options)
    notes: tuple[str, ...] = ()
    passes: int = 0

    @classmethod
    def of(
        cls, X: Any, y: Any = None, sides: Mapping[str, Any] = {}, **options: Unpack[Options]
    ) -> "Shards":
        """y and each side is the name of a column, or is cut as X is."""
        if isinstance(X, Shards):
            return X
        require_dask()
        strangers = set(Request.of(options, Reading()).explicit - _OPTIONS)
        if options.get("format") == "parquet":
            strangers.remove("format")
        if options.get("drop_missing"):
            raise refusal(option("drop_missing"), "use a Dask frame's dropna, or mend the files")
        if strangers:
            raise refusal(option(min(strangers)), "leave it out")
        columns = {side: v if isinstance(v, str) else side for side, v in sides.items()}
        label, is_apart = y if isinstance(y, str) else None, not isinstance(y, str | None)
        if not isinstance(X, str | os.PathLike):
            return cls(dask_pieces(X, y, sides), label, is_apart, columns, options)
        if is_apart or not all(isinstance(v, str) for v in sides.values()):
            raise InputError("a folder has its own labels and other columns: give their names")
        pieces, others = folder_pieces(X)
        notes = (f"did not read what is not Parquet: {some(others)}",) if others else ()
        return cls(pieces, label, False, columns, options, notes)

    @cached_property
    def survey(self) -> Survey:
        self.passes += 1
        return survey_of(self.pieces)

    def specimen(self, remembered: Reading | None = None) -> tuple[Table, Request, str | None]:
        """With how to read it, and its label column if that is known."""
        base, survey = Reading(), self.survey
        if remembered and survey.in_files:
            base = Reading(drop=remembered.drop, levels=remembered.levels)
            base = replace(base, row_names=remembered.row_names)
        request = Request.of(self.options, base)
        table = specimen(survey, request.reading)
        sides = {table.names[table.column(name, side)] for side, name in self.sides.items()}
        dropped = (table.names[j] for j in table.columns(request.drop or (), "drop"))
        require_one_type(survey, {*dropped, *base.drop})
        label = table.names[-1] if self.has_labels_apart else self.label
        return specimen(survey, request.reading, sides) if sides else table, request, label

    def labelled(self, positive: object) -> Dataset:
        """The specimen as a data set."""
        table, request, label = self.specimen()
        self.require_label()
        return assemble(table, request, label, positive)

    def require_label(self) -> None:
        if not (self.label or self.has_labels_apart or self.survey.in_files):
            raise InputError("y is missing: give the name of X's label column, or a Dask series")

    def read_for(self, spec: TableSpec, positive: object, roles: Roles = NO_ROLES) -> Dataset:
        """The specimen as a data set, read the way that a certificate remembers."""
        table, request, label = self.specimen(spec.reading)
        return assemble(table, request, label or spec.label, positive, spec.columns, roles)

    def held_out(self, spec: TableSpec, classes: tuple[object, ...]) -> "ShardedTable":
        """As `held_out` has it: the model's columns, levels and classes."""
        needed, by_name = sources(spec.columns, spec.reading.levels), spec.named & self.survey.named
        found = self.read_for(spec, ANY_CLASSES, Roles(features=()) if by_name else NO_ROLES)
        present = sources(found.columns, found.reading.levels)
        if by_name:
            specimen(self.survey, Reading()).require(needed)
            spare = tuple(name for name in found.left_out_columns if name not in needed)
            found = replace(found, left_out_columns=spare)
        elif len(present) != len(needed):
            raise InputError(
                f"X has {len(present):,} features and the model has {len(needed):,}: give the "
                "columns that it was fitted on"
            )
        reading = replace(found.reading, levels=spec.reading.levels)
        like = replace(found, columns=spec.columns, named=spec.named, reading=reading)
        renamed = {} if by_name else dict(zip(present, needed, strict=True))
        return self.encoded(found, with_classes(like, classes), renamed=renamed, is_new=True)

    def encoded(
        self,
        found: Dataset,
        like: Dataset | None = None,
        family: Family | None = None,
        *,
        renamed: Mapping[str, str] = {},
        is_new: bool = False,
    ) -> "ShardedTable":
        """`found` is the specimen as it was read, and `like` is that as every block is to be."""
        like = found if like is None else like
        has_counts = isinstance(family, Regression) and not family.classes
        categories = [] if is_new else [name for name, _ in like.reading.levels]
        for name in categories + [found.label] * (not has_counts):
            if self.survey.columns[name].has_many:
                raise InputError(
                    f"column {show(name)} has over {MAX_LEVELS:,} different values, the limit for "
                    "classes or a category in shards: group them, choose another label or family, "
                    f"or leave it out with {option('drop', [name])}"
                )
        codes = np.zeros(len(found.classes), np.intp)
        codes[found.codes] = like.codes
        if has_counts:
            like = replace(like, classes=(0, 1), positive=1)
        nothing, table = np.arange(0), specimen(self.survey, Reading())
        empty = replace(like, matrix=Matrix(np.empty((0, len(like.columns)))), codes=nothing)
        empty = replace(empty, lines=None, sides=dict.fromkeys(like.sides, nothing))
        sides = {side: table.names[table.column(self.sides[side], side)] for side in like.sides}
        labels = None if has_counts else found.classes
        return ShardedTable(
            self, _Encoding(empty, found.label, labels, codes, sides, renamed), like
        )


@dataclass(frozen=True)
class _Encoding:
    like: Dataset  # with no rows
    label: str
    labels: tuple[object, ...] | None  # None for counts, where only being above 0 matters
    codes: Indices  # for each of `labels`, its index into `like.classes`
    sides: Mapping[str, str]
    renamed: Mapping[str, str]

    def __call__(self, table: Table) -> Dataset:
        j = table.column(self.label, "label")
        sides = {side: table.column(name, side) for side, name in self.sides.items()}
        read_complete_columns(table, [j, *sides.values()], may_drop=False)
        if self.labels is None:
            codes = read_side(table, j, "counts")
        else:
            classes = classes_of(table, j)
            codes = self.codes[positions(classes.values, self.labels)][classes.codes]
        read = {side: read_side(table, k, side) for side, k in sides.items()}
        if self.renamed:
            table = table.select([table.column(name, "columns") for name in self.renamed])
            table = replace(table, names=tuple(self.renamed.values()))
        matrix = encode_like(table, self.like.columns, self.like.reading.levels)
        return replace(self.like, matrix=matrix, codes=codes, sides=read)


class _OnSomeRows(Regression):
    """The same model on rows that may lack a class. The specimen has shown the table to fit it."""

    def _positions(self, labels: Sequence[object]) -> list[int]:
        return [find_class(self.classes, label) or 0 for label in labels]


class Block(NamedTuple):
    """Consecutive rows of the table, and the rows z that come from them."""

    data: Dataset
    family: Family | None
    question: Question
    first: int  # the number of its first row in the table
    start: int  # and that of its first z

    def owners(self) -> Indices:
        """For each z, the row of `data` from which it comes. They never decrease."""
        owners: Indices | None = getattr(self.question, "owners", None)
        every = np.arange(len(self.question.rows))
        return every // self.question.rows_per_example if owners is None else owners


@dataclass(frozen=True, eq=False)
class ShardedTable:
    """A `Dataset` that is never held whole, and a model's rows z on it."""

    shards: Shards
    encoding: _Encoding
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
        return self.like.description() | {"rows": len(self)}

    @cached_property
    def firsts(self) -> list[int]:
        """The number of each piece's first row, and then how many rows there are."""
        return [0, *accumulate(self.shards.survey.heights)]

    @cached_property
    def starts(self) -> list[int]:
        """The same for the rows z. A regression's outcomes decide that, so it takes a pass."""
        if not isinstance(self.family, Regression):
            each = question_of(self.like, self.intercept, self.family).rows_per_example
            return [first * each for first in self.firsts]
        visit = self._visit(_count_rows, add, self.firsts)
        counts = self._pass(partial(_listed, visit), add, "counting the inequalities")
        return [0, *accumulate(counts)]

    def place(self, i: int) -> str:
        """Where a row of the table is kept."""
        piece = self.shards.pieces[k := bisect_right(self.firsts, i) - 1]
        return f"row {piece.first + i - self.firsts[k]} of {piece.name}"

    def fold(self, work: Callable[[Block], T], merge: Callable[[T, T], T], doing: str) -> T:
        """Do `work` on every block, and merge the answers in the order of the rows."""
        visit = self._visit(work, merge, self.starts)
        found: T | None = self._pass(visit, partial(_merge_present, merge), doing)
        assert found is not None
        return found

    def _visit(
        self, work: Callable[[Block], T], merge: Callable[[T, T], T], starts: list[int]
    ) -> "_Visit":
        names, family = [piece.name for piece in self.shards.pieces], self.family_of_part
        places = names, self.firsts, starts, starts is not self.firsts
        return _Visit(self.encoding, self.intercept, family, *places, work, merge)

    def _pass(self, work: Callable[..., Any], merge: Callable[..., Any], doing: str) -> Any:
        self.shards.passes += 1
        return run_pass(self.shards.pieces, work, merge, f"pass {self.shards.passes}: {doing}")


@dataclass(frozen=True)
class _Visit:
    """All that a worker needs for its piece of a pass. It gives None for an empty piece."""

    encoding: _Encoding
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
        for table in tables:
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
