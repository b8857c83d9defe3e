"""Give each column of a file's table its role, and say what was guessed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certron._support import InputError, option, plural, show, some
from certron.data.dataset import Dataset
from certron.data.formats import APPLIES
from certron.data.names import MOST_LISTED
from certron.data.reading import GUESSED, SEPARATORS, Request
from certron.data.table.columns import (
    are_complete,
    classes_of,
    missing_cells,
    read_complete_columns,
    read_slow_cells,
)
from certron.data.table.encode import encode, labelled, row_name_columns, row_name_notes
from certron.data.table.labels import choose_positive
from certron.data.table.roles import NO_ROLES, Roles, read_side
from certron.data.table.table import Table


class ColumnRoles(NamedTuple):
    """Positions in a table."""

    label: int
    sides: dict[str, int]
    features: Sequence[int]
    dropped: frozenset[int]
    row_names: list[int]
    left_out: set[int]  # those two kinds, and what a formula does not name


def column_roles(
    table: Table, request: Request, label: str | int | None, roles: Roles = NO_ROLES
) -> ColumnRoles:
    dropped = _chosen(table, request.drop, request.reading.drop, "drop")
    target = None if label is None else table.column(label, "label")
    sides, wanted = roles.columns(table)
    named = {target, *sides.values(), *(wanted or ())}
    row_names = [j for j in row_name_columns(table) if j not in named and j not in dropped]
    left_out = {*dropped, *row_names}
    if wanted is not None:
        left_out |= set(range(len(table.names))) - named
    unnamed = table.without({*left_out, *sides.values()})
    if named & left_out or not unnamed:
        is_label = target in left_out or not (sides or wanted)
        which = "the label column" if is_label else "a column of the model"
        raise InputError(f"{which} is among those of {option('drop')}: keep it")
    target = unnamed[-1] if target is None else target
    features = table.without({*left_out, target, *sides.values()}) if wanted is None else wanted
    return ColumnRoles(target, sides, features, dropped, row_names, left_out)


def assemble(
    table: Table,
    request: Request,
    label: str | int | None,
    positive: object,
    order: Sequence[str] = (),
    roles: Roles = NO_ROLES,
) -> Dataset:
    """The data set in a table. Columns that are named in `order` come in that order."""
    table.require_rows()
    remembered = [name for name, _ in request.reading.levels]
    categorical = _chosen(table, request.categorical, remembered, "categorical")
    target, sides, features, dropped, row_names, left_out = column_roles(
        table, request, label, roles
    )
    categorical |= {table.column(name, "formula") for name in roles.categories}
    used = table.without(left_out)
    if order and not table.begins_with(order[: len(table.names)]):
        rank = {
            table.find(name): k for k, name in enumerate(order[: len(table.names) + MOST_LISTED])
        }
        features = sorted(features, key=lambda j: rank.get(j, len(order)))
    if len(table.names) == 1 and roles.features is None:
        raise InputError(
            f"there is only one column, {show(table.names[0])}: give features and a label, or if "
            f"the file was misread, use {option('separator')} or {option('format')}"
        )
    table, incomplete = _complete_rows(table, used) if request.reading.drop_missing else (table, [])
    slow_by_column = read_complete_columns(table, used, may_drop=True)
    encoded = encode(
        table, features, slow_by_column, table.categorical | categorical, request.max_cells
    )
    classes, name = classes_of(table, target), table.names[target]
    notes = reading_notes(table, request, name if label is None else None)
    notes += row_name_notes(table, row_names)
    if incomplete:
        rows = plural(len(incomplete), "row")
        notes += (f"left out {rows} with missing values, at {_lines(table, incomplete)}",)
    reading = replace(
        table.reading,
        # These two guesses need no evidence, so they are better made afresh for each file.
        encoding=request.reading.encoding,
        decimal="," if table.reading.decimal == "," else request.reading.decimal,
        drop=tuple(table.names[j] for j in sorted(dropped)),
        file_columns=table.names,
    )
    encoded = encoded._replace(left_out=tuple(table.names[j] for j in sorted(left_out)))
    positive = choose_positive(classes.values, positive, name)
    data = labelled(encoded, classes, name, positive=positive, reading=reading, notes=notes)
    unread = tuple(sorted([*table.skipped, *incomplete]))
    data = replace(data, named=table.named, lines=table.lines, left_out_lines=unread)
    read = {side: read_side(table, j, side) for side, j in sides.items()}
    return replace(data, sides=read, orders=table.orders)


def _chosen(
    table: Table, explicit: Sequence[str | int] | None, remembered: Sequence[str], purpose: str
) -> frozenset[int]:
    """The columns that an option names. A remembered one need not be in this file."""
    if explicit is not None:
        return frozenset(table.columns(explicit, purpose))
    return frozenset(j for j in map(table.find, remembered) if j is not None)


def _complete_rows(table: Table, columns: Sequence[int]) -> tuple[Table, list[int]]:
    """The rows with no missing cell in `columns`, and the other rows' lines."""
    if not (missing := missing_cells(read_slow_cells(table, columns))):
        return table, []
    if not (kept := are_complete(len(table), missing)).any():
        worst = table.names[max(missing, key=lambda j: len(missing[j]))]
        raise InputError(
            f"every row has a missing value, most of them in column {show(worst)}: leave it out "
            f"with {option('drop', [worst])}"
        )
    left_out = np.flatnonzero(~kept) if table.lines is None else table.lines[~kept]
    return table.take(np.flatnonzero(kept)), left_out.tolist()


def _lines(table: Table, lines: Sequence[int]) -> str:
    return f"{table.unit}{'s' * (len(lines) > 1)} {some(lines)}"


def reading_notes(table: Table, request: Request, label: str | None) -> tuple[str, ...]:
    """One line for the guesses, each under the name of its option, and any for what was skipped."""
    found = table.reading
    settings = {name: getattr(found, name) for name in GUESSED} | {
        "sheet": show(found.sheet),
        "separator": next((name for name in SEPARATORS if SEPARATORS[name] == found.separator), ""),
        "decimal": "','" if found.decimal == "," else None,
        "header": "yes" if found.header else "no",
    }
    parts: dict[str, list[str]] = {"remembered": [], "guessed": []}
    for name, value in settings.items():
        applies = name == "format" or found.format in APPLIES[name]
        if value and applies and name not in request.explicit:
            origin = "guessed" if getattr(request.reading, name) is None else "remembered"
            parts[origin].append(f"{name}={value}")
    if label is not None:
        parts["guessed"].append(f"label={show(label)}")
    summary = "; ".join(f"{origin} {', '.join(items)}" for origin, items in parts.items() if items)
    remedy = f"see {option('skip_rows')} and {option('header')}"
    unread = table.skipped and f"did not read {_lines(table, table.skipped)} as data: {remedy}"
    return tuple(note for note in (summary, unread, *table.notes) if note)
