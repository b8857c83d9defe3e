"""A Dask array or frame as pieces."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from certron._support import InputError, plural, show
from certron.data.memory.frames import declared_order
from certron.data.memory.joined import Joined
from certron.data.memory.labels import label_cells
from certron.data.shards import is_sharded
from certron.data.shards.pieces import Piece
from certron.data.table.table import Table


def dask_pieces(X: Any, y: Any, sides: Mapping[str, Any], files: Sequence[Path]) -> list[Piece]:
    """X's partitions, each with those of the columns that came apart from it."""
    if getattr(X, "ndim", None) != 2:
        raise InputError(f"X must be a Dask frame, or an array of rows, and it is {show(X)}")
    if hasattr(X, "rechunk"):
        X = X.rechunk({1: -1}) if X.numblocks[1] > 1 else X
    apart = {name: v for name, v in {**sides, "y": y}.items() if not isinstance(v, str | None)}
    columns = [_partitions(X, as_cut=bool(apart or files))]
    columns += [_beside(X, name, values) for name, values in apart.items()]
    names = [f"partition {k}" for k in range(len(columns[0]))]
    if len(files) == len(names):
        names = [f"{name} ({path})" for name, path in zip(names, files, strict=True)]
    read = partial(_read_partition, tuple(apart))
    return [Piece(name, read, tuple(each)) for name, *each in zip(names, *columns, strict=True)]


def _partitions(collection: Any, as_cut: bool = True) -> list[Any]:
    """Dask's optimiser reads only the columns in use, but may join a frame's partitions."""
    found = collection.to_delayed(optimize_graph=not as_cut or hasattr(collection, "rechunk"))
    return list(found.ravel() if isinstance(found, np.ndarray) else found)


def _beside(X: Any, name: str, values: Any) -> list[Any]:
    """Values for each partition of X. If need be, their lengths are compared when they are read."""
    heights: Any = X.chunks[0] if hasattr(X, "rechunk") else (np.nan,)
    is_lazy = is_sharded(values)
    if not np.isnan(heights).any() and (not is_lazy or hasattr(values, "rechunk")):
        length = (values.shape or (0,))[0] if is_lazy else len(label_cells(values))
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


def _slices(values: Any, heights: Sequence[int]) -> list[Any]:
    """Of values in memory. A series stays one, which keeps its name and the order of its levels."""
    from dask import delayed

    is_series = hasattr(values, "name") or declared_order(values)
    values = getattr(values, "iloc", values) if is_series else label_cells(values)
    ends = pairwise(accumulate(heights, initial=0))
    return [delayed(values[start:stop], traverse=False) for start, stop in ends]


def _read_partition(names: tuple[str, ...], X: Any, *columns: Any) -> Iterator[Table]:
    if X.shape[0] or any(map(len, columns)):
        apart = dict(zip(names, columns, strict=True))
        yield Joined(X, apart.pop("y", None), apart).table
