"""Read a file as a saved result remembers, for `check` and `predict`.

The file may have been saved differently since. So the remembered dialect is tried first, and fresh
guesses next. Explicit options hold in both attempts.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, Unpack

import numpy as np

from certron._support import Indices, InputError, option, plural, some
from certron._tables.matrix import Matrix
from certron.data.dataset import Dataset
from certron.data.formats import read_table
from certron.data.formats.source import Source, blaming, read_source
from certron.data.names import numbered
from certron.data.reading import GUESSED, Options, Reading, Request, TableSpec
from certron.data.table.assemble import assemble, reading_notes
from certron.data.table.encode import encode_like, row_name_columns, sources
from certron.data.table.roles import NO_ROLES, Roles
from certron.data.table.table import Table

_LABEL_IS_KNOWN = ("authors", "libsvm")  # their readers put it last


@dataclass(frozen=True, eq=False)
class Features:
    matrix: Matrix
    lines: Indices | None
    notes: tuple[str, ...]


T = TypeVar("T", Dataset, Features)


def load_again(
    source: Source,
    reading: Reading,
    *,
    label: str | int | None = None,
    positive: object = None,
    roles: Roles = NO_ROLES,
    **options: Unpack[Options],
) -> Dataset:
    """A labelled file. The result's `left_out_*` list all that `reading` kept from it."""

    def name_columns(table: Table, request: Request) -> Table:
        if _takes_remembered_names(table, reading, label):
            return _renamed(table, reading.file_columns)
        if label is not None and reading.file_columns:
            table.column(label, "label")
        return table

    def finish(table: Table, request: Request) -> Dataset:
        made_up = label == "y" and not reading.file_columns and table.find("y") is None
        return assemble(
            table, request, None if made_up else label, positive, reading.file_columns, roles
        )

    return _attempts(source, reading, options, name_columns, finish)


def _takes_remembered_names(table: Table, reading: Reading, label: str | int | None) -> bool:
    """Whether the table has no names of its own, and the shape of the file that gave these.

    A header's names are never exchanged for others, or any column could pass for the label.
    """
    known = reading.file_columns
    label_moved = table.reading.format in _LABEL_IS_KNOWN and known[-1:] != (label,)
    if len(known) != len(table.names) or label_moved:
        return False
    made_up = numbered(range(1, len(known) + 1))
    if table.named:
        return not reading.header and known == made_up
    if reading.header:  # it was lost, unless it is a line that was skipped
        return not table.skipped
    return known[:-1] == made_up[:-1]


def reading_for_new_rows(spec: TableSpec) -> Reading:
    """Only a header below them shows that the lines which training skipped are not rows here."""
    has_header = spec.named and spec.reading.header
    return spec.reading if has_header else replace(spec.reading, skip_rows=None)


def load_features(
    path: str | os.PathLike[str], spec: TableSpec, **options: Unpack[Options]
) -> Features:
    """Every row of a file, in order, as the columns of a model that was fitted under `spec`.

    A missing value is an error even if training dropped such rows.
    """
    if options.get("drop_missing"):
        raise InputError(
            f"every row gets a label, so {option('drop_missing', True)} cannot be used here: "
            "fill in or remove the incomplete rows"
        )
    columns, named, label = spec.columns, spec.named, spec.label
    reading = reading_for_new_rows(spec)
    needed = sources(columns, reading.levels)

    def name_columns(table: Table, request: Request) -> Table:
        if request.drop:
            table = table.select(table.without(set(table.columns(request.drop, "drop"))))
        if table.named and named:
            table.require(needed)
            return table
        places = [table.find(name) for name in needed] if table.named else [None]
        if None not in places and places != sorted(places, key=lambda j: j or 0):
            raise InputError(
                f"the model goes by position, and the header has its {some(needed)} in another "
                "order: put the columns in that order"
            )
        return _by_position(table, needed, reading, label)

    def finish(table: Table, request: Request) -> Features:
        matrix = encode_like(table, columns, reading.levels, request.max_cells)
        extra = []
        if table.names != needed:
            known = set(map(table.find, (*needed, label, *reading.file_columns)))
            extra = [name for j, name in enumerate(table.names) if j not in known]
        ignored = (f"ignored {some(extra)}, which the model has not seen",) if extra else ()
        notes = reading_notes(table, request, None) + ignored + _gap_notes(table)
        return Features(matrix, table.lines, notes)

    # The LIBSVM reader fills rows with zeros up to these columns.
    padded = reading.file_columns
    padded = padded if reading.format == "libsvm" else numbered(range(1, len(needed) + 2))
    remembered = replace(reading, file_columns=padded)
    return _attempts(read_source(path), remembered, options, name_columns, finish)


def _gap_notes(table: Table) -> tuple[str, ...]:
    """In a file of one column, a missing value looks like a blank line."""
    if len(table.names) > 1 or table.lines is None or table.reading.format in _LABEL_IS_KNOWN:
        return ()
    gaps = np.setdiff1d(table.lines[:-1] + 1, [*table.lines, *table.skipped]).tolist()
    return (f"blank lines get no label: see {table.unit} {some(gaps)}",) if gaps else ()


def _attempts(
    source: Source,
    reading: Reading,
    options: Options,
    name_columns: Callable[[Table, Request], Table],
    finish: Callable[[Table, Request], T],
) -> T:
    """The first attempt that works, or else the error of the one that got furthest."""
    unset: dict[str, Any] = dict.fromkeys(GUESSED)
    fresh = replace(reading, skip_rows=None, **unset)
    bases = (reading, replace(fresh, decimal=reading.decimal), fresh)
    requests = list(dict.fromkeys(Request.of(options, base) for base in bases))
    failures: dict[int, InputError] = {}
    with blaming(source.name):
        for request in requests:
            progress = 0
            try:
                table = read_table(source, request)
                # A remembered decimal mark says nothing of a file with another separator.
                stale = table.reading.separator != reading.separator and request.reading.decimal
                if stale and "decimal" not in request.explicit:
                    continue
                progress = int(len(table.names) > 1)
                table = name_columns(table, request)
                progress = 2
                result = finish(table, request)
                return replace(result, notes=source.worth_saying(result.notes))
            except InputError as error:
                failures[progress] = error
        raise failures[max(failures)]


def _renamed(table: Table, names: Sequence[str]) -> Table:
    changed = table.reading.format not in _LABEL_IS_KNOWN and table.names != names
    note = (f"matched the columns by position, as {some(names)}",) * changed
    return replace(table, names=names, notes=table.notes + note)


def _by_position(table: Table, needed: Sequence[str], reading: Reading, label: str) -> Table:
    """Name the columns as in the training file, with or without its label, or as the features."""
    known = reading.file_columns
    unlabelled = known[:-1] if known[-1:] == (label,) else tuple(n for n in known if n != label)
    layouts = [known, unlabelled, needed]
    left_out = row_name_columns(table) if table.named else []
    if table.reading.format in _LABEL_IS_KNOWN:
        layouts, left_out = layouts[1:], [len(table.names) - 1]
        if reading.format == "libsvm" and table.names[0] == "x0" and "x0" not in known:
            raise InputError("the model has not seen the index 0: number the features from 1")
    elif not known and table.named and (j := table.find(label)) is not None:
        left_out.append(j)
    table = table.select(table.without(set(left_out)))
    for names in layouts:
        if len(names) == len(table.names):
            return _renamed(table, names)
    raise InputError(
        f"there are {plural(len(table.names), 'column')} to match by position and the model needs "
        f"{len(needed):,} ({some(needed)}): give just those, or leave out the others with "
        f"{option('drop')}"
    )
