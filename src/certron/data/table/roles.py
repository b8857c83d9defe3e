"""The columns that a regression reads beside its features and its label."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np

from certron._support import Indices, InputError, mpq, show
from certron.data.table.table import Table

_TIMES = date, timedelta, np.datetime64, np.timedelta64


@dataclass(frozen=True)
class Roles:
    """What a model asks of a table. By default, every column but the label is a feature."""

    sides: tuple[tuple[str, str], ...] = ()  # such as "time" or "strata", and its column
    features: tuple[str, ...] | None = None
    categories: tuple[str, ...] = ()

    def columns(self, table: Table) -> tuple[dict[str, int], list[int] | None]:
        """Where the sides are, and the features if they are named."""
        sides = {side: table.column(name, side) for side, name in self.sides}
        if self.features is None:
            return sides, None
        table.require(self.features)
        return sides, sorted({table.column(name, "formula") for name in self.features})


NO_ROLES = Roles()


def given_sides(**options: Any) -> dict[str, Any]:
    """Those of the options for the sides that the caller gave."""
    return {side: values for side, values in options.items() if values is not None}


def read_side(table: Table, j: int, side: str) -> Indices:
    """All that matters of a column with no missing cell, as one integer for each row.

    That is the order of the times, which rows share a stratum, and which amounts are above 0.
    """
    if side == "time" and isinstance(table.cells(j)[0], _TIMES):
        with suppress(TypeError):  # moments and durations, or zones and none, are refused below
            return np.unique(table.cells(j), return_inverse=True)[1]
    values, codes = _distinct(table, j)
    if side == "strata":
        first = np.unique(codes, return_index=True)[1]
        return np.unique(first[codes], return_inverse=True)[1]
    if values.dtype == object:
        _refuse(table, j, side, np.array([not isinstance(v, mpq) for v in values])[codes])
    if side == "time":
        return np.argsort(np.argsort(values))[codes]
    _refuse(table, j, side, (values < 0)[codes])
    return np.asarray(values > 0, np.intp)[codes]


def _distinct(table: Table, j: int) -> tuple[np.ndarray, Indices]:
    """The column's values, and each row's among them. Doubles serve if they tell all apart."""
    if table.by_column is None and j not in table.long and not table.unread([j]):
        return np.unique(table.floats[:, j], return_inverse=True)
    _, meanings, codes = table.distinct(j)
    place = {meaning: k for k, meaning in enumerate(dict.fromkeys(meanings))}
    return np.fromiter(place, object), np.array([place[m] for m in meanings], np.intp)[codes]


def _refuse(table: Table, j: int, side: str, wrong: np.ndarray) -> None:
    if wrong.any():
        i, wanted = int(wrong.argmax()), "numbers" if side == "time" else "numbers from 0 up"
        cell = show(table.cells(j)[i : i + 1].tolist()[0])
        raise InputError(f"{table.place(i, j)}: {cell} cannot be among the {side}: give {wanted}")
