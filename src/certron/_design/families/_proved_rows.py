"""A regression's rows as `verified.model_rows` makes them, for the reference check."""

import numpy as np

from certron._design.families._family import Variables
from certron._design.rows import DenseRows
from certron._support import Vector, mpq, to_float
from certron._tables.matrix import DenseMatrix
from certron.verified import model_rows
from certron.verified.model_rows.fixed_effects import absorbed_rows


def proved_rows(kind: str, classes: int, table: Variables, width: int) -> DenseRows:
    rows = _rows(kind, classes, table)
    cells = np.array(rows, object).reshape(len(rows), width)
    floats = np.array([[*map(to_float, z)] for z in rows], np.float64).reshape(cells.shape)
    return DenseRows.unlabelled(DenseMatrix(floats, dict(enumerate(cells.T))), False)


def _rows(kind: str, classes: int, table: Variables) -> tuple[Vector, ...]:
    used = np.flatnonzero(table.y >= 0)
    X = tuple((mpq(1),) * table.intercept + table.x.row(i) for i in used.tolist())
    y = tuple(table.y[used].tolist())
    sides = {role: tuple(values[used].tolist()) for role, values in table.sides.items()}
    is_one, strata = tuple(k == 1 for k in y), sides.get("strata", (0,) * len(y))
    if "groups" in sides:
        down = sides["failures"] if kind == "binomial" else (kind == "poisson" or 1 - k for k in y)
        return absorbed_rows(X, is_one, tuple(map(bool, down)), sides["groups"])
    match kind:
        case "binary":
            return model_rows.binomial_rows(X, (*map(mpq, y),), tuple(mpq(1 - k) for k in y))
        case "binomial":
            return model_rows.binomial_rows(X, (*map(mpq, y),), (*map(mpq, sides["failures"]),))
        case "poisson":
            return model_rows.poisson_rows(X, (*map(mpq, y),))
        case "multinomial":
            return model_rows.multinomial_rows(X, y, classes)
        case "ordinal":
            return model_rows.ordinal_rows(X, y, classes)
        case "conditional":
            return model_rows.difference_rows(X, model_rows.conditional_pairs(is_one, strata))
    times = tuple(map(mpq, sides["time"]))
    if "entry" in sides:
        entry = tuple(map(mpq, sides["entry"]))
        return model_rows.difference_rows(
            X, model_rows.late_entry_pairs(is_one, entry, times, strata)
        )
    return model_rows.difference_rows(X, model_rows.cox_pairs(is_one, times, strata))
