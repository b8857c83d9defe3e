"""X in memory as a `Table`, with the labels and other columns that came apart from it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from certron._support import InputError, plural, show
from certron._tables.arrays import array_grid, columns_grid, is_sequence
from certron._tables.category import Category
from certron._tables.cells import Cells, objects
from certron._tables.column import Column
from certron._tables.frames import declared_order, frame_grid, is_frame
from certron._tables.gaps import complete_rows
from certron._tables.grid import Declared, Grid, typed_table
from certron._tables.matrix import Matrix
from certron._tables.reading import Request
from certron._tables.table import Table


def memory_table(X: Any, apart: Mapping[str, Any], request: Request) -> Table:
    """`apart` has the values of each column that came apart, by its role, such as "label"."""
    if not isinstance(X, Table | Grid):
        refuse_reordered(X=X, **{_argument(role): values for role, values in apart.items()})
        X = frame_grid(X) if is_frame(X) else array_grid(X, request)
    table = X if isinstance(X, Table) else typed_table(X, request)
    columns = {role: _column(role, values, table, request) for role, values in apart.items()}
    return replace(table, apart={**table.apart, **columns})


def exact_matrix(X: Any) -> Matrix:
    """The cells of X, which must all be numbers."""
    return complete_rows(memory_table(X, {}, Request()), may_drop=False).matrix()


def refuse_reordered(**given: Any) -> None:
    """pandas pairs rows by their labels, and certron by position. Here the two would differ."""
    labelled = {
        name: v.index for name, v in given.items() if hasattr(getattr(v, "index", None), "equals")
    }
    for (first, rows), (name, index) in pairwise(labelled.items()):
        if not rows.equals(index) and len(rows) == len(index) and set(rows) == set(index):
            raise InputError(
                f"{first} and {name} have the same index in another order: to pair them by index, "
                f"pass {name}.loc[{first}.index], and to pair them by position, {name}.to_numpy()"
            )


def label_name(y: object) -> str:
    """The name of a Series, or else "y"."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def _argument(role: str) -> str:
    return "y" if role == "label" else role


def _column(role: str, values: Any, table: Table, request: Request) -> Column:
    argument = _argument(role)
    name = label_name(values) if role == "label" else role
    if isinstance(values, Category):
        return Column.of_category(name, values, table.rows)
    grid = _grid(argument, values)
    if (length := grid.numbers.shape[0]) != len(table):
        noun = "label" if role == "label" else "value"
        raise InputError(
            f"X has {plural(len(table), 'row')} and {argument} has {plural(length, noun)}: "
            f"give one {noun} for each row"
        )
    return replace(typed_table(grid, request).column(0), name=name, title=f" of {argument}")


def _grid(argument: str, values: Any) -> Grid:
    """A grid of one column."""
    if is_frame(values) and (grid := frame_grid(values)).numbers.shape[1] == 1:
        return grid
    cells = column_cells(argument, values)
    grid = columns_grid([cells], len(cells), None)
    if order := declared_order(values):
        return replace(grid, declared={0: Declared("category", order)})
    is_listed = isinstance(values, np.ndarray) or not hasattr(values, "__array__")
    return replace(grid, kind="listed") if is_listed else grid


def column_cells(argument: str, values: Any) -> Cells:
    """The values that a caller gave for one column."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise InputError(f"{argument} has masked values, which are missing: remove those rows")
    if hasattr(values, "to_pylist") and getattr(values, "null_count", False):
        return objects(values.to_pylist())  # NumPy would make up a value
    wanted = f"{argument} must hold one {'label' if argument == 'y' else 'value'} for each row"
    if hasattr(values, "__array__"):
        cells: Cells = np.asarray(values)
    elif is_sequence(values):
        cells = _unnested(values)
    else:
        raise InputError(f"{wanted}, and it is {show(values)}")
    if cells.ndim == 2 and cells.shape[1] == 1:
        return cells[:, 0]
    if cells.ndim != 1:
        raise InputError(f"{wanted}, and its shape is {cells.shape}")
    return cells


def _unnested(values: Iterable[Any]) -> Cells:
    cells = objects(values)
    if len(cells) and all(isinstance(cell, list) and len(cell) == 1 for cell in cells):
        return objects(cell[0] for cell in cells)
    return cells
