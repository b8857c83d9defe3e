"""pandas, Polars and Arrow tables as a `Grid`, through narwhals."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from certron._support import InputError, show
from certron._tables.arrays import columns_grid
from certron._tables.category import rank_levels
from certron._tables.cells import Cells, objects
from certron._tables.floats import is_numeric
from certron._tables.grid import Declared, Grid
from certron._tables.names import unique_names


def is_frame(X: object) -> bool:
    return hasattr(type(X), "columns") and not isinstance(X, np.ndarray)


def frame_grid(X: Any) -> Grid:
    import narwhals as nw

    from_pandas: dict[str, Any] = {}  # what it has recorded in an Arrow table
    if (arrow := sys.modules.get("pyarrow")) and isinstance(X, arrow.Table | arrow.RecordBatch):
        X, from_pandas = arrow.table(X), X.schema.pandas_metadata or {}
    index = from_pandas.get("index_columns", [])
    was_categorical = {
        column.get("name")
        for column in from_pandas.get("columns", [])
        if column.get("pandas_type") == "categorical"
    }
    for j, field in enumerate(X.schema if from_pandas else ()):
        if _is_pandas_own(field):
            X = X.set_column(j, field.name, _periods_as_text(X.select([j])))
    try:
        frame = nw.from_native(X, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            f"X must be a data frame in memory, with a different name for each column: {error}"
        ) from None
    # pandas stores its index last, where it would pass for the label. A CSV has it first.
    series = sorted(frame.iter_columns(), key=lambda column: column.name not in index)
    named = any(isinstance(name, str) for name in frame.columns)
    names = unique_names([str(column.name) for column in series], tidy=False) if named else None
    declared = {
        j: Declared("category", declared_order(s.to_native(), s.name in was_categorical))
        for j, s in enumerate(series)
        if s.dtype in (nw.Categorical, nw.Enum) or s.name in was_categorical  # Parquet's numbers
    }
    return replace(
        columns_grid(list(map(_cells, series)), len(frame), names),
        declared=declared,
        row_names=frozenset(range(sum(column.name in index for column in series))),
        index=X.index if hasattr(X, "loc") else None,
    )


def _is_pandas_own(field: Any) -> bool:
    """Whether an Arrow column holds periods or intervals, which are stored as bare numbers."""
    kind = getattr(field.type, "value_type", field.type)
    unregistered = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    return str(getattr(kind, "extension_name", unregistered)).startswith("pandas.")


def _periods_as_text(table: Any) -> Any:
    """A table's one column of periods or intervals, as a dictionary of pandas' names for them."""
    pyarrow = sys.modules["pyarrow"]
    try:
        if pyarrow.types.is_dictionary(kind := table.schema.field(0).type):  # which pandas refuses
            column = table.column(0).combine_chunks()
            names = [*map(str, pyarrow.table([column.dictionary], ["v"]).to_pandas()["v"])]
            return pyarrow.DictionaryArray.from_arrays(column.indices, names, ordered=kind.ordered)
        series = table.to_pandas().reset_index()[table.column_names[0]]
    except ImportError:
        raise InputError(
            f"column {show(table.column_names[0])} has a type of pandas' own: install pandas"
        ) from None
    return pyarrow.array(series.astype("category").cat.rename_categories(str))


def declared_order(series: Any, was_categorical: bool = False) -> tuple[object, ...]:
    """The levels of a pandas categorical, a Polars Enum or an Arrow dictionary, or none.

    pandas sorts the levels that it is not given. So theirs is an order only if it is marked as
    one, or differs from that. Any other dictionary's is an order only if it is marked.
    """
    kind = getattr(series, "dtype", None) or getattr(series, "type", None)
    is_marked = getattr(kind, "ordered", True)
    categories: Any = getattr(kind, "categories", None)
    levels = categories.to_list() if hasattr(categories, "to_list") else []
    if hasattr(kind, "index_type") and (is_marked or was_categorical):
        chunks = getattr(series, "chunks", [series])
        levels = [*dict.fromkeys(k for chunk in chunks for k in chunk.dictionary.to_pylist())]
    if not is_marked and rank_levels(levels, (), "typed")[0] == list(range(len(levels))):
        return ()
    return tuple(_with_short_decimals(levels, series))


def _with_short_decimals(values: list[Any], series: Any) -> list[Any]:
    """Some values of a categorical, with its float32 levels as their shortest decimals."""
    kind = getattr(series, "dtype", None) or getattr(series, "type", None)
    inner = getattr(getattr(kind, "categories", None), "dtype", getattr(kind, "value_type", None))
    if str(inner).lower() not in ("float32", "float"):  # as pandas and Arrow name it
        return values
    return [float(str(np.float32(v))) if isinstance(v, float) else v for v in values]


def _cells(series: Any) -> Cells:
    """Whole columns pass through NumPy only when that changes no value."""
    import narwhals as nw

    dtype = series.dtype
    integers = dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)
    if dtype.is_float() or ((integers or dtype == nw.Boolean) and not series.null_count()):
        cells: Cells = series.to_numpy()
        if is_numeric(cells):
            return cells
    try:
        return objects(_with_short_decimals(series.to_list(), series.to_native()))
    except (OverflowError, ValueError) as error:  # a date beyond the year 9999
        remedy = "correct it, or convert the column to numbers"
        raise InputError(f"column {show(series.name)} cannot be read ({error}): {remedy}") from None
