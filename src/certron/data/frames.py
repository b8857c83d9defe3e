"""pandas, Polars and Arrow tables, through narwhals."""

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

    try:
        frame = nw.from_native(X, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            f"X must be a data frame in memory, with a different name for each column: {error}"
        ) from None
    series = list(frame.iter_columns())
    columns = list(map(_cells, series))
    floats = np.full(frame.shape, np.nan, order="F")
    for j, cells in enumerate(columns):
        if is_numeric(cells):
            floats[:, j] = doubles(cells)
    floats[np.isinf(floats)] = np.nan
    named = any(isinstance(name, str) for name in frame.columns)
    return Table(
        unique_names(list(map(str, frame.columns))) if named else made_up_names(len(columns)),
        named,
        np.ascontiguousarray(floats),
        columns.__getitem__,
        long=frozenset(j for j, cells in enumerate(columns) if wide_columns(cells[:, None])),
        categorical=frozenset(
            j for j, column in enumerate(series) if column.dtype in (nw.Categorical, nw.Enum)
        ),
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
