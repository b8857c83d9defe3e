"""The columns that a regression reads beside its features: its counts, times, strata or weights."""

from contextlib import suppress
from datetime import date, timedelta

import numpy as np

from certron._support import Bools, Indices, InputError, show
from certron._tables.column import Column

_TIMES = date, timedelta, np.datetime64, np.timedelta64


def read_side(role: str, column: Column) -> Indices:
    """All that matters of a column with no gaps, as one integer for each row.

    That is which rows share a stratum, the order of the times, and which amounts are above 0.
    """
    if role == "strata":
        codes = column.category.codes
        first = np.unique(codes, return_index=True)[1]
        return np.unique(first[codes], return_inverse=True)[1]
    if role == "time" and not column.holds_numbers and isinstance(column.cells[0], _TIMES):
        with suppress(TypeError):  # moments and durations, or zones and none, are refused below
            return np.unique(column.cells, return_inverse=True)[1]
    _refuse(role, column, column.words)
    numbers = column.numbers()
    values = np.array(numbers.column(0), object) if numbers.exact else numbers.floats[:, 0]
    if role == "time":
        return np.unique(values, return_inverse=True)[1]
    _refuse(role, column, np.flatnonzero(values < 0))
    is_above_zero: Bools = values > 0
    return is_above_zero.astype(np.intp)


def _refuse(role: str, column: Column, wrong: Indices) -> None:
    for i in wrong[:1]:
        cell = show(column.cells[i : i + 1].tolist()[0])
        wanted = "numbers" if role == "time" else "numbers from 0 up"
        if role == "label":
            role, wanted = "counts or amounts", f"{wanted}, or choose another column or family"
        raise InputError(f"{column.place(i)}: {cell} cannot be among the {role}: give {wanted}")
