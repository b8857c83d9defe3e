"""pandas, Polars and Arrow tables, through narwhals."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from certron._support import InputError
from certron.data._cells import Cells, objects
from certron.data._floats import doubles, is_numeric, wide_columns
from certron.data._table import Table, unique_names
from certron.data.reading import made_up_names

if TYPE_CHECKING:
    from narwhals import Series


def is_frame(X: object) -> bool:
    kind = type(X)
    return hasattr(kind, "columns") and not isinstance(X, np.ndarray)


def frame_table(X: Any) -> Table:
    import narwhals as nw

    index: list[object] = []
    if (arrow := sys.modules.get("pyarrow")) and isinstance(X, arrow.Table | arrow.RecordBatch):
        X, index = arrow.table(X), (X.schema.pandas_metadata or {}).get("index_columns", [])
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
    declared = frozenset(
        j for j, each in enumerate(series) if each.dtype in (nw.Categorical, nw.Enum)
    )
    table = columns_table(list(map(_cells, series)), len(frame), names)
    row_names = table.names[: sum(column.name in index for column in series)]
    return replace(table, texts=declared, categorical=declared, index=row_names)


def columns_table(columns: Sequence[Cells], rows: int, names: tuple[str, ...] | None) -> Table:
    floats = np.full((rows, len(columns)), np.nan, order="F")
    for j, cells in enumerate(columns):
        if is_numeric(cells):
            floats[:, j] = doubles(cells)
    floats[np.isinf(floats)] = np.nan
    long = frozenset(j for j, cells in enumerate(columns) if wide_columns(cells[:, None]))
    return Table(
        names or made_up_names(len(columns)), bool(names), floats, columns.__getitem__, long
    )


def _cells(series: "Series[Any]") -> Cells:
    """Whole columns pass through NumPy only when that changes no value."""
    import narwhals as nw

    dtype = series.dtype
    integers = dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)
    if dtype.is_float() or ((integers or dtype == nw.Boolean) and not series.null_count()):
        cells: Cells = series.to_numpy()
        if is_numeric(cells):
            return cells
    return objects(series.to_list())
