"""A Dask array or frame as pieces."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from certron._support import InputError, plural, show
from certron._tables.frames import declared_order
from certron._tables.memory import column_cells, memory_table
from certron._tables.reading import Request
from certron._tables.shards.folders import blaming_damaged
from certron._tables.shards.passes import Piece, require_dask
from certron._tables.shards.pieces import Shards
from certron._tables.table import Table


def is_dask(X: object) -> bool:
    return type(X).__module__.startswith(("dask.", "dask_expr."))


def open_dask(X: Any, apart: Mapping[str, Any], request: Request, files: Sequence[Path]) -> Shards:
    """X's partitions, each with those of the columns that came apart from it."""
    if getattr(X, "ndim", None) != 2:
        raise InputError(f"X must be a Dask frame, or an array of rows, and it is {show(X)}")
    if hasattr(X, "rechunk"):
        X = X.rechunk({1: -1}) if X.numblocks[1] > 1 else X
    elif _is_shuffled(X):
        X, apart = require_dask().persist(X, dict(apart))
    columns = [_partitions(X, as_cut=bool(apart or files))]
    columns += [_beside(X, "y" if role == "label" else role, v) for role, v in apart.items()]
    names = [f"partition {k}" for k in range(len(columns[0]))]
    if len(files) == len(names):
        names = [f"{name} ({path})" for name, path in zip(names, files, strict=True)]
    read = partial(_read_partition, tuple(apart), request)
    pieces = [Piece(name, read, tuple(each)) for name, *each in zip(names, *columns, strict=True)]
    head = memory_table(_no_rows(X), {role: _no_rows(v) for role, v in apart.items()}, request)
    return replace(Shards.of(pieces, head, "the frame"), diagnosing=partial(blaming_damaged, files))


def _is_shuffled(frame: Any) -> bool:
    """Whether rows move between partitions, and so come in another order each time."""
    return any("Shuffle" in type(step).__name__ for step in frame.expr.lower_completely().walk())


def _no_rows(values: Any) -> Any:
    if hasattr(values, "rechunk"):
        return np.empty((0, *values.shape[1:]))
    return values._meta if is_dask(values) else _sliceable(values)[:0]


def _partitions(collection: Any, as_cut: bool = True) -> list[Any]:
    """Dask's optimiser reads only the columns in use, but may join a frame's partitions."""
    found = collection.to_delayed(optimize_graph=not as_cut or hasattr(collection, "rechunk"))
    return list(found.ravel() if isinstance(found, np.ndarray) else found)


def _beside(X: Any, name: str, values: Any) -> list[Any]:
    """Values for each partition of X. If need be, their lengths are compared when they are read."""
    heights: Any = X.chunks[0] if hasattr(X, "rechunk") else (np.nan,)
    is_lazy = is_dask(values)
    if not np.isnan(heights).any() and (not is_lazy or hasattr(values, "rechunk")):
        length = (values.shape or (0,))[0] if is_lazy else len(column_cells(name, values))
        if length == len(X):
            return (
                _partitions(values.rechunk({0: heights})) if is_lazy else _slices(values, heights)
            )
        if not np.isnan(length):
            raise InputError(f"{name} must hold one value for each of X's {plural(len(X), 'row')}")
    if not is_lazy or values.npartitions != X.npartitions:
        raise InputError(
            f"{name} must be cut as X is, into {plural(X.npartitions, 'partition')}: give a Dask "
            "series or array from the same table, or the name of one of X's columns"
        )
    return _partitions(values)


def _sliceable(values: Any) -> Any:
    """Values in memory. A series stays one, which keeps its name and the order of its levels."""
    is_series = hasattr(values, "name") or declared_order(values)
    return getattr(values, "iloc", values) if is_series else column_cells("y", values)


def _slices(values: Any, heights: Sequence[int]) -> list[Any]:
    values, ends = _sliceable(values), pairwise(accumulate(heights, initial=0))
    return [require_dask().delayed(values[start:stop], traverse=False) for start, stop in ends]


def _read_partition(
    roles: tuple[str, ...], request: Request, X: Any, *columns: Any
) -> Iterator[Table]:
    if X.shape[0] or any(map(len, columns)):
        yield memory_table(X, dict(zip(roles, columns, strict=True)), request)
