"""What callers pass as y, as cells and as classes."""

import sys
import warnings
from itertools import takewhile
from traceback import walk_stack
from typing import Any

import numpy as np

from certron._support import InputError, plural, show
from certron.data.memory.arrays import is_sequence
from certron.data.memory.frames import frame_table, is_frame
from certron.data.table.cells import Cells, Notation, factorize, objects
from certron.data.table.labels import Classes, into_classes


def warn_if_reordered(X: Any, y: Any) -> None:
    rows: Any = getattr(X, "index", None)
    is_pandas = hasattr(rows, "equals") and hasattr(getattr(y, "index", None), "equals")
    if is_pandas and not rows.equals(y.index) and set(rows) == set(y.index):
        found = "X and y have the same index in another order, and are paired by position"
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
        own = sum(1 for _ in takewhile(lambda name: name.startswith("certron."), modules))
        warnings.warn(f"{found}: to pair them by index, pass y.loc[X.index]", stacklevel=own + 1)


def label_name(y: object) -> str:
    """The name of a Series, or else "y"."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def label_classes(y: Any, rows: int) -> Classes:
    if y is None:
        raise InputError("y is missing: give one label for each row of X, or a Dataset as X")
    cells = label_cells(y)
    if len(cells) != rows:
        raise InputError(
            f"X has {plural(rows, 'row')} and y has {plural(len(cells), 'label')}: "
            "give one label for each row"
        )
    if not rows:
        raise InputError("X has no rows: give at least one row of each class")
    values, codes = factorize(cells)
    values = [v.item() if isinstance(v, np.number | np.bool_ | np.str_) else v for v in values]
    meanings = list(map(Notation().meaning, values))
    if None in meanings:
        where = np.flatnonzero(np.array([meaning is None for meaning in meanings])[codes])
        raise InputError(
            f"row {where[0]} of y: {show(cells[where[0]])} is a missing value, NaN or infinity "
            f"({plural(len(where), 'such label')}). Label or remove those rows"
        )
    return into_classes(values, meanings, codes)


def label_cells(y: Any) -> Cells:
    if hasattr(y, "mask") and isinstance(y, np.ndarray) and np.ma.is_masked(y):
        raise InputError("y has masked labels, which are missing values: remove those rows")
    if is_frame(y) and (table := frame_table(y)) and len(table.names) == 1:
        return table.cells(0)
    if hasattr(y, "to_pylist") and getattr(y, "null_count", False):  # NumPy would make up a label
        return objects(y.to_pylist())
    if hasattr(y, "__array__"):
        cells: Cells = np.asarray(y)
    elif is_sequence(y):
        cells = objects(y)
        if len(cells) and all(isinstance(cell, list) and len(cell) == 1 for cell in cells):
            cells = objects(cell[0] for cell in cells)
    else:
        raise InputError(f"y must hold one label for each row, and it is {show(y)}")
    if cells.ndim == 2 and cells.shape[1] == 1:
        return cells[:, 0]
    if cells.ndim != 1:
        raise InputError(f"y must hold one label for each row, and its shape is {cells.shape}")
    return cells
