"""pandas, Polars and Arrow tables, through narwhals."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from certron._support import InputError
from certron.data.memory.arrays import doubles, is_numeric, wide_columns
from certron.data.reading import made_up_names
from certron.data.shards import WHO_TAKES_SHARDS, is_sharded
from certron.data.table.cells import Cells, objects
from certron.data.table.table import Table, unique_names


def is_frame(X: object) -> bool:
    return hasattr(type(X), "columns") and not isinstance(X, np.ndarray)


def frame_table(X: Any) -> Table:
    import narwhals as nw

    if is_sharded(X):
        raise InputError(f"X is a Dask frame: {WHO_TAKES_SHARDS}")
    from_pandas: dict[str, Any] = {}  # what it has recorded in an Arrow table
    if (arrow := sys.modules.get("pyarrow")) and isinstance(X, arrow.Table | arrow.RecordBatch):
        X, from_pandas = arrow.table(X), X.schema.pandas_metadata or {}
    index = from_pandas.get("index_columns", [])
    was_categorical = {
        column.get("name")
        for column in from_pandas.get("columns", [])
        if column.get("pandas_type") == "categorical"
    }
    try:
        frame = nw.from_native(X, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            f"X must be a data frame in memory, with a different name for each column: {error}"
        ) from None
    # pandas stores its index last, where it would pass for the label. A CSV has it first.
    series = sorted(frame.iter_columns(), key=lambda column: column.name not in index)
    named = any(isinstance(name, str) for name in frame.columns)
    names = unique_names([str(column.name) for column in series]) if named else None
    declared = frozenset(j for j, s in enumerate(series) if s.dtype in (nw.Categorical, nw.Enum))
    table = columns_table(list(map(_cells, series)), len(frame), names)
    row_names = table.names[: sum(column.name in index for column in series)]
    orders = {
        table.names[j]: declared_order(series[j].to_native(), series[j].name in was_categorical)
        for j in declared
    }
    return replace(
        table, texts=declared, categorical=declared, index=tuple(row_names), orders=orders
    )


def declared_order(series: Any, was_categorical: bool = False) -> tuple[object, ...]:
    """The levels of a pandas categorical, a Polars Enum or an Arrow dictionary, or none.

    A dictionary's order is meant only if it says so, or if pandas made it from a categorical.
    """
    if was_categorical or getattr(getattr(series, "type", None), "ordered", False):
        chunks = getattr(series, "chunks", [series])
        return tuple(dict.fromkeys(k for chunk in chunks for k in chunk.dictionary.to_pylist()))
    levels: Any = getattr(getattr(series, "dtype", None), "categories", None)
    return tuple(levels.to_list()) if hasattr(levels, "to_list") else ()


def columns_table(columns: Sequence[Cells], rows: int, names: tuple[str, ...] | None) -> Table:
    floats = np.empty((rows, len(columns)), order="F")
    for column, cells in zip(floats.T, columns, strict=True):  # each while it is in the cache
        column[:] = doubles(cells) if is_numeric(cells) else np.nan
        column[np.isinf(column)] = np.nan
    long = {j: cells for j, cells in enumerate(columns) if wide_columns(cells[:, None])}
    named, names = bool(names), names or made_up_names(len(columns))
    return Table(names, named, floats, columns.__getitem__, long)


def _cells(series: Any) -> Cells:
    """Whole columns pass through NumPy only when that changes no value."""
    import narwhals as nw

    dtype = series.dtype
    integers = dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)
    if dtype.is_float() or ((integers or dtype == nw.Boolean) and not series.null_count()):
        cells: Cells = series.to_numpy()
        if is_numeric(cells):
            return cells
    return objects(series.to_list())
