"""From what a caller gives to a `ShardedTable`, by way of a survey and its specimen."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

import numpy as np

from certron._support import Indices, InputError, option, plural, show
from certron._tables.matrix import DenseMatrix
from certron.data.convert import require_width
from certron.data.dataset import Dataset
from certron.data.families import Family, Regression
from certron.data.held_out import roles_in_new_rows, with_classes
from certron.data.reading import Options, Reading, Request, TableSpec
from certron.data.shards.folders import NO_MARKERS, blaming_damaged, files_behind, folder_pieces
from certron.data.shards.partitions import dask_pieces
from certron.data.shards.passes import require_dask
from certron.data.shards.specimen import specimen
from certron.data.shards.survey import (
    MAX_LEVELS,
    Pieces,
    Survey,
    require_complete,
    require_one_type,
)
from certron.data.shards.table import Block, Encoding, ShardedTable
from certron.data.table.assemble import assemble, column_roles
from certron.data.table.cells import USUAL
from certron.data.table.encode import sources
from certron.data.table.labels import ANY_CLASSES
from certron.data.table.roles import NO_ROLES, Roles
from certron.data.table.table import Table

_OPTIONS = frozenset({"drop", "categorical", "row_names", "drop_missing"})

_UNREMEMBERED = Reading()


def refusal(what: str, instead: str = "use a table that fits in memory") -> InputError:
    return InputError(f"{what} is not available for a folder or a Dask table: {instead}")


def require_row_by_row(family: str) -> None:
    if family in ("cox", "conditional"):
        raise refusal(f"the family {family!r}, which compares rows with one another,")


@dataclass(eq=False)
class Shards:
    """Pieces, and what the caller said about them."""

    pieces: Pieces
    label: str | None = None
    has_labels_apart: bool = False  # then they are the last column
    sides: Mapping[str, str] = field(default_factory=dict)  # each side's column
    options: Options = field(default_factory=Options)
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, X: Any, y: Any = None, sides: Mapping[str, Any] = {}, **options: Unpack[Options]
    ) -> "Shards":
        """y and each side is the name of a column, or is cut as X is."""
        require_dask()
        strangers = set(Request.of(options, Reading()).explicit - _OPTIONS)
        if options.get("format") == "parquet":
            strangers.remove("format")
        if strangers:
            raise refusal(option(min(strangers)), "leave it out")
        columns = {side: v if isinstance(v, str) else side for side, v in sides.items()}
        label, is_apart = y if isinstance(y, str) else None, not isinstance(y, str | None)
        if not isinstance(X, str | os.PathLike):
            with blaming_damaged(files := files_behind(X)):
                partitions = dask_pieces(X, y, sides, files)
            return cls(Pieces(partitions, files), label, is_apart, columns, options)
        if is_apart or not all(isinstance(v, str) for v in sides.values()):
            raise InputError("a folder has its own labels and other columns: give their names")
        pieces, notes = folder_pieces(X)
        return cls(Pieces(pieces), label, False, columns, options, notes)

    @property
    def survey(self) -> Survey:
        return self.pieces.survey

    def specimen(self, remembered: Reading = _UNREMEMBERED) -> tuple[Table, Request, str | None]:
        """With how to read it, and its label column if that is known."""
        base, survey = Reading(drop_missing=remembered.drop_missing), self.survey
        if survey.in_files:
            base = replace(base, drop=remembered.drop, levels=remembered.levels)
            base = replace(base, row_names=remembered.row_names)
            texts = (str(text) for column in survey.columns.values() for text in column.homes)
            if any(map(USUAL.is_missing, texts)):  # a single file must then be told the same
                base = replace(base, missing=NO_MARKERS.missing)
        request = Request.of(self.options, base)
        table = specimen(survey, request.reading)
        sides = {table.names[table.column(name, side)] for side, name in self.sides.items()}
        dropped = (table.names[j] for j in table.columns(request.drop or (), "drop"))
        require_one_type(survey, {*dropped, *base.drop})
        label = table.names[-1] if self.has_labels_apart else self.label
        return specimen(survey, request.reading, sides) if sides else table, request, label

    def leave_out_incomplete_rows(
        self, label: str | None, roles: Roles, remembered: Reading = _UNREMEMBERED
    ) -> None:
        """If that is asked for or remembered. The rows that are left need a survey of their own."""
        table, request, own_label = self.specimen(remembered)
        if request.reading.drop_missing:
            left_out = column_roles(table, request, own_label or label, roles).left_out
            used = table.names_of(table.without(left_out))
            if gappy := [name for name in used if self.survey.columns[name].missing]:
                self.pieces = self.pieces.complete_in(gappy)
                rows = plural(self.survey.incomplete.total, "row")
                self.notes += (f"left out {rows} with missing values",)

    def labelled(self, positive: object) -> Dataset:
        """The specimen as a data set."""
        self.require_label()
        self.leave_out_incomplete_rows(None, NO_ROLES)
        return assemble(*self.specimen(), positive)

    def require_label(self) -> None:
        if not (self.label or self.has_labels_apart or self.survey.in_files):
            raise InputError("y is missing: give the name of X's label column, or a Dask series")

    def read_for(self, spec: TableSpec, positive: object, roles: Roles) -> Dataset:
        """The specimen as a data set, read the way that a certificate remembers."""
        table, request, label = self.specimen(spec.reading)
        return assemble(table, request, label or spec.label, positive, spec.columns, roles)

    def held_out(self, spec: TableSpec, classes: tuple[object, ...]) -> ShardedTable:
        """As `held_out` has it: the model's columns, levels and classes."""
        needed, by_name = sources(spec.columns, spec.reading.levels), spec.named & self.survey.named
        roles = roles_in_new_rows(spec) if by_name else NO_ROLES
        self.leave_out_incomplete_rows(spec.label, roles, spec.reading)
        found = self.read_for(spec, ANY_CLASSES, Roles(features=()) if by_name else NO_ROLES)
        present = sources(found.columns, found.reading.levels)
        if by_name:
            specimen(self.survey, Reading()).require(needed)
            spare = tuple(name for name in found.left_out_columns if name not in needed)
            found = replace(found, left_out_columns=spare)
        else:
            require_width(len(present), len(needed))
        reading = replace(found.reading, levels=spec.reading.levels)
        like = replace(found, columns=spec.columns, named=spec.named, reading=reading)
        renamed = {} if by_name else dict(zip(present, needed, strict=True))
        return self.encoded(found, with_classes(like, classes), renamed=renamed, is_new=True)

    def weighed(self, found: Dataset) -> Dataset:
        """The specimen, with the weight 0 on each class that has no other. That takes a pass."""
        if "example_weights" not in found.sides:
            return found
        weighty = self.encoded(found).fold(_codes_with_weight, np.union1d, "weighing the classes")
        weights = np.isin(found.codes, weighty).astype(np.intp)
        return replace(found, sides={**found.sides, "example_weights": weights})

    def encoded(
        self,
        found: Dataset,
        like: Dataset | None = None,
        family: Family | None = None,
        *,
        renamed: Mapping[str, str] = {},
        is_new: bool = False,
    ) -> ShardedTable:
        """`found` is the specimen as it was read, and `like` is that as every block is to be."""
        like = found if like is None else like
        require_complete(self.survey, found.left_out_columns)
        has_counts = isinstance(family, Regression) and not family.classes
        categories = [] if is_new else [name for name, _ in like.reading.levels]
        for name in categories + [found.label] * (not has_counts):
            if self.survey.columns[name].has_many:
                raise InputError(
                    f"column {show(name)} has over {MAX_LEVELS:,} different values, the limit for "
                    "classes or a category in a large table: group them, choose another label or "
                    f"family, or {self.survey.advice('drop', [name], 'drop it')}"
                )
        nothing, table = np.arange(0), specimen(self.survey, Reading())
        labels = table.cells(table.column(found.label, "label")).tolist()
        codes = None if has_counts else dict(zip(labels, like.codes.tolist(), strict=True))
        if has_counts:
            like = replace(like, classes=(0, 1), positive=1)
        empty = replace(like, matrix=DenseMatrix(np.empty((0, len(like.columns)))), codes=nothing)
        empty = replace(empty, lines=None, sides=dict.fromkeys(like.sides, nothing))
        sides = {side: table.names[table.column(self.sides[side], side)] for side in like.sides}
        encoding = Encoding(empty, found.label, codes, sides, renamed)
        return ShardedTable(self.pieces, encoding, like)


def _codes_with_weight(block: Block) -> Indices:
    return np.unique(block.data.codes[block.data.sides["example_weights"] > 0])
