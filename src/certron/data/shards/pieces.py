"""A large table as pieces, each of which a worker can read without the others."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from certron._support import CertronError, InputError, plural, show
from certron.data.formats.source import blaming
from certron.data.memory.frames import frame_table
from certron.data.memory.joined import Joined
from certron.data.shards import is_sharded
from certron.data.table.table import Table

BLOCK_CELLS = 4_000_000  # of a file, read at once
_SUFFIXES = (".parquet", ".parq", ".pq")


class Piece(NamedTuple):
    """`read` takes what Dask makes of the `inputs`, and gives the rows in blocks."""

    name: str
    read: Callable[..., Iterator[Table]]
    inputs: tuple[Any, ...] = ()
    first: int = 0  # the number that its first row has in messages


def folder_pieces(folder: str | os.PathLike[str]) -> tuple[list[Piece], list[str]]:
    """Runs of row groups, in the order of the files' names. Also the names that were passed by."""
    pieces, others = list[Piece](), list[str]()
    with _reading(str(folder)):
        paths = sorted(_visible_files(Path(folder)), key=_natural_order)
    for path in paths:
        if any("=" in name for name in path.relative_to(folder).parts[:-1]):
            raise InputError(
                f"{path} keeps a column in its folder's name: read the table with "
                "dask.dataframe.read_parquet, and pass that frame in Python"
            )
        with _reading(str(path)):
            if _is_parquet(path):
                pieces += _file_pieces(path)
            else:
                others.append(str(path))
    if len(others) == len(paths):
        raise InputError(
            f"{folder} is a folder with no Parquet file: give one with some, or a file"
        )
    return pieces, others


def _visible_files(folder: Path) -> Iterator[Path]:
    """Spark, Hive and Dask start the names of their own records with a dot or an underscore."""
    for path in folder.iterdir():
        if not path.name.startswith((".", "_")):
            yield from _visible_files(path) if path.is_dir() else (path,)


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    """part.2 comes before part.10, as it does for Dask."""
    runs = re.split(r"([0-9]+)", str(path))
    return [int(run) if k % 2 else run for k, run in enumerate(runs)], str(path)


def _is_parquet(path: Path) -> bool:
    if path.suffix.lower() in _SUFFIXES:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


@contextmanager
def _reading(name: str) -> Iterator[None]:
    with blaming(name):
        try:
            yield
        except (CertronError, MemoryError):
            raise
        except Exception as error:  # damage shows as Arrow's errors, OSError and more
            raise InputError(
                f"this is not readable as Parquet ({show(str(error))}): write it again, or move "
                "it out of the folder"
            ) from None


def _file_pieces(path: Path) -> Iterator[Piece]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        footer = file.metadata
    groups, first, end = list[int](), 1, 1
    for k in range(footer.num_row_groups):
        groups, end = [*groups, k], end + footer.row_group(k).num_rows
        if (end - first) * footer.num_columns >= BLOCK_CELLS or k + 1 == footer.num_row_groups:
            read = partial(_read_groups, path.absolute(), str(path), groups, first, end - first)
            yield Piece(str(path), read, first=first)
            groups, first = [], end


def _read_groups(
    path: Path, name: str, groups: list[int], first: int, rows: int
) -> Iterator[Table]:
    """In blocks of one size, so that a large row group is never held whole."""
    import pyarrow.parquet

    options: dict[str, Any] = {"buffer_size": 1 << 20, "page_checksum_verification": True}
    with _reading(name), pyarrow.parquet.ParquetFile(path, pre_buffer=False, **options) as file:
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        columns = [column for column in file.schema_arrow.names if column not in index]
        count = max(1, round(rows * len(columns) / BLOCK_CELLS))
        size = max(1, -(-rows // count))
        for batch in file.iter_batches(size, groups, columns, use_threads=False):
            table = frame_table(batch)
            if len(table):
                yield replace(table, lines=np.arange(first, first + len(table)))
            first += len(table)


def dask_pieces(X: Any, y: Any, sides: Mapping[str, Any]) -> list[Piece]:
    """X's partitions, each with those of the columns that came apart from it."""
    if getattr(X, "ndim", None) != 2:
        raise InputError(f"X must be a Dask frame, or an array of rows, and it is {show(X)}")
    if hasattr(X, "rechunk"):
        X = X.rechunk({1: -1}) if X.numblocks[1] > 1 else X
    apart = {name: v for name, v in {**sides, "y": y}.items() if not isinstance(v, str | None)}
    files = _files_behind(X)
    columns = [_partitions(X, as_cut=bool(apart or files))]
    columns += [_beside(X, name, values) for name, values in apart.items()]
    names = [f"partition {k}" for k in range(len(columns[0]))]
    if len(files) == len(names):
        names = [f"{name} ({path})" for name, path in zip(names, files, strict=True)]
    read = partial(_read_partition, tuple(apart))
    return [Piece(name, read, tuple(each)) for name, *each in zip(names, *columns, strict=True)]


def _files_behind(X: Any) -> list[Path]:
    """If X is `read_parquet` of a folder here, its files. Dask would not name a damaged one."""
    source = getattr(X, "expr", None)
    source = getattr(source, "frame", None) if type(source).__name__ == "Drop" else source
    folder = getattr(source, "path", None) if "ReadParquet" in type(source).__name__ else None
    if not (isinstance(folder, str | os.PathLike) and is_sharded(folder)):
        return []
    files = [path for path in _visible_files(Path(folder)) if path.suffix in _SUFFIXES]
    for path in files:
        with _reading(str(path)):
            list(_file_pieces(path))
    return sorted(files, key=_natural_order)


def _partitions(collection: Any, as_cut: bool = True) -> list[Any]:
    """Dask's optimiser reads only the columns in use, but may join a frame's partitions."""
    found = collection.to_delayed(optimize_graph=not as_cut or hasattr(collection, "rechunk"))
    return list(found.ravel() if isinstance(found, np.ndarray) else found)


def _beside(X: Any, name: str, values: Any) -> list[Any]:
    """Values for each partition of X. Their lengths are compared when they are read."""
    import dask.array

    heights = X.chunks[0] if hasattr(X, "rechunk") else (np.nan,)
    is_lazy = is_sharded(values)
    if not np.isnan(heights).any() and (not is_lazy or hasattr(values, "rechunk")):
        values, is_lazy = values if is_lazy else dask.array.from_array(np.asarray(values), -1), True
        if values.shape[:1] == X.shape[:1]:
            return _partitions(values.rechunk({0: heights}))
        if not (values.ndim and np.isnan(values.shape[0])):
            raise InputError(f"{name} must hold one value for each of X's {plural(len(X), 'row')}")
    if not is_lazy or values.npartitions != X.npartitions:
        raise InputError(
            f"{name} must be cut as X is, into {plural(X.npartitions, 'partition')}: give a Dask "
            "series or array from the same table, or the name of one of X's columns"
        )
    return _partitions(values)


def _read_partition(names: tuple[str, ...], X: Any, *columns: Any) -> Iterator[Table]:
    if X.shape[0] or any(map(len, columns)):
        apart = dict(zip(names, columns, strict=True))
        yield Joined(X, apart.pop("y", None), apart).table
