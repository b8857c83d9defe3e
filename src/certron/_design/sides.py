"""The columns that a regression reads beside its features: its counts, times, strata or weights."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

import numpy as np

from certron._support import Indices, InputError, show
from certron._tables.cells import Cells, objects
from certron._tables.column import Column
from certron._tables.matrix import read_cell

_TIMES = date, timedelta, np.datetime64, np.timedelta64


def read_sides(columns: Mapping[str, Column]) -> dict[str, Indices]:
    """All that matters of these columns, which have no gaps, as one integer for each row.

    That is which rows share a stratum, the order of the times, and which amounts are above 0.
    """
    sides = _ranks(columns["time"], columns.get("entry")) if "time" in columns else {}
    if "strata" in columns:
        codes = columns["strata"].category.codes
        first = np.unique(codes, return_index=True)[1]
        sides["strata"] = np.unique(first[codes], return_inverse=True)[1]
    return sides | {role: above_zero(role, columns[role]) for role in columns.keys() - sides}


def above_zero(role: str, column: Column) -> Indices:
    """1 for each amount above 0, and 0 for the others. None may be negative."""
    values = _numbers(role, column)
    _refuse(role, column, np.flatnonzero(values < 0))
    return np.asarray(values > 0, np.intp)


def _ranks(time: Column, entry: Column | None) -> dict[str, Indices]:
    """Each time's rank, and for each entry that of the latest time that is no later, or -1."""
    if not time.holds_numbers and isinstance(time.cells[0], _TIMES):
        if entry and type(entry.cells[0]) is not type(time.cells[0]):
            raise InputError(
                f"{entry.place(0)}: the entry {show(entry.cells[0])} and the time "
                f"{show(time.cells[0])} are of different types: convert one of the columns"
            )
        with suppress(TypeError):  # moments and durations, or zones and none, are refused below
            return _ranks_of(time.cells, entry, entry and entry.cells)
    values = [_numbers("time", time), *([_numbers("entry", entry)] if entry else [])]
    if len({each.dtype for each in values}) > 1:  # a double stands for its shortest decimal
        values = [objects(map(read_cell, each.tolist())) for each in values]
    return _ranks_of(values[0], entry, values[-1])


def _ranks_of(times: Cells, entry: Column | None, entries: Any) -> dict[str, Indices]:
    distinct, ranks = np.unique(times, return_inverse=True)
    if entry is None:
        return {"time": ranks}
    for i in np.flatnonzero(entries >= times)[:1]:
        raise InputError(
            f"{entry.place(i)}: the entry is not before the row's time, so the row is never at "
            "risk: correct it, or remove the row"
        )
    return {"time": ranks, "entry": np.searchsorted(distinct, entries, "right") - 1}


def _numbers(role: str, column: Column) -> Cells:
    _refuse(role, column, column.words)
    numbers = column.numbers()
    return np.array(numbers.column(0), object) if numbers.exact else numbers.floats[:, 0]


def _refuse(role: str, column: Column, wrong: Indices) -> None:
    for i in wrong[:1]:
        cell = show(column.cells[i : i + 1].tolist()[0])
        wanted = "numbers" if role in ("time", "entry") else "numbers from 0 up"
        if role == "label":
            role, wanted = "counts or amounts", f"{wanted}, or choose another column or family"
        raise InputError(f"{column.place(i)}: {cell} cannot be among the {role}: give {wanted}")
