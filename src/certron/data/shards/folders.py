"""A folder of Parquet files as pieces."""

import os
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from certron._support import CertronError, InputError, some
from certron._support.text import single_spaced
from certron.data.formats.source import blaming, reporting_damage
from certron.data.memory.frames import frame_table
from certron.data.reading import Reading
from certron.data.shards import is_sharded
from certron.data.shards.passes import run_pass
from certron.data.shards.pieces import Piece
from certron.data.table.table import Table

BLOCK_CELLS = 4_000_000  # of a file, read at once

NO_MARKERS = Reading(missing=())  # Parquet has nulls, so the text "NA" is a value, as in a frame
_SUFFIXES = (".parquet", ".parq", ".pq")


def folder_pieces(folder: str | os.PathLike[str]) -> tuple[list[Piece], tuple[str, ...]]:
    """Runs of row groups, in the order of the files' names. Also notes on what was passed by."""
    pieces, others = list[Piece](), list[str]()
    with _reading(str(folder)):
        paths, repeats = _visible_files(Path(folder))
    for path in paths:
        with _reading(str(path)):
            if _is_parquet(path):
                pieces += _file_pieces(path, _folder_columns(path.relative_to(folder)))
            else:
                others.append(str(path))
    if len(others) == len(paths):
        raise InputError(
            f"{folder} is a folder with no Parquet file: give one with some, or a file"
        )
    passed = {"what is not Parquet": others, "links to what is read anyway": repeats}
    return pieces, tuple(f"did not read {what}: {some(v)}" for what, v in passed.items() if v)


def _folder_columns(path: Path) -> dict[str, str | None]:
    """Hive's layout keeps a column's value in a folder's name, such as year=2020."""
    pairs = (map(unquote, name.split("=", 1)) for name in path.parts[:-1] if "=" in name)
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def _visible_files(folder: Path) -> tuple[list[Path], list[str]]:
    """Each file once, in order, and the links that lead to a file or folder a second time."""
    seen, files, repeats, pending = set[Path](), list[Path](), list[str](), deque([folder])
    while pending:
        if (real := (path := pending.popleft()).resolve()) in seen:
            repeats.append(str(path))
        elif path.is_dir():
            for entry in sorted(filter(_is_visible, path.iterdir())):
                (pending.append if entry.is_symlink() else pending.appendleft)(entry)
        else:
            files.append(path)
        seen.add(real)
    return sorted(files, key=_natural_order), repeats


def _is_visible(path: Path) -> bool:
    """Spark, Hive and Dask start the names of their own records with a dot or an underscore."""
    return not path.name.startswith("." if "=" in path.name else (".", "_"))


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
    remedy = "write it again, or move it out of the folder"
    with blaming(name), reporting_damage("readable as Parquet", remedy):
        yield


def _file_pieces(path: Path, constants: Mapping[str, str | None]) -> Iterator[Piece]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        footer = file.metadata
    read = partial(_read_groups, path.absolute(), str(path), constants)
    groups, first, end = list[int](), 1, 1
    for k in range(footer.num_row_groups):
        groups, end = [*groups, k], end + footer.row_group(k).num_rows
        if (end - first) * footer.num_columns >= BLOCK_CELLS or k + 1 == footer.num_row_groups:
            yield Piece(str(path), partial(read, groups, range(first, end)), first=first)
            groups, first = [], end


def _read_groups(
    path: Path, name: str, constants: Mapping[str, str | None], groups: list[int], lines: range
) -> Iterator[Table]:
    """In blocks of one size, so that a large row group is never held whole."""
    import pyarrow.parquet

    options: dict[str, Any] = {"buffer_size": 1 << 20, "page_checksum_verification": True}
    with _reading(name), pyarrow.parquet.ParquetFile(path, pre_buffer=False, **options) as file:
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        columns = [column for column in file.schema_arrow.names if column not in index]
        if len(set(map(single_spaced, columns))) < len(columns):  # they would go by position
            raise InputError("two columns have one name, but perhaps for spaces: rename one")
        count = max(1, round(len(lines) * len(columns) / BLOCK_CELLS))
        size, first = max(1, -(-len(lines) // count)), lines.start
        for batch in file.iter_batches(size, groups, columns, use_threads=False):
            table = frame_table(_with_categories(batch, constants))
            if len(table):
                yield replace(table, lines=np.arange(first, first + len(table)), reading=NO_MARKERS)
            first += len(table)


def _with_categories(batch: Any, constants: Mapping[str, str | None]) -> Any:
    """They go before the file's last column, which so is still the label by default."""
    import pyarrow

    for key, value in constants.items():
        if key not in batch.column_names:
            cells = pyarrow.repeat(pyarrow.scalar(value, "string"), len(batch)).dictionary_encode()
            batch = batch.add_column(max(0, batch.num_columns - 1), key, cells)
    return batch


def files_behind(X: Any) -> list[Path]:
    """If X is `read_parquet` of a folder here, its files."""
    source = getattr(X, "expr", None)
    source = getattr(source, "frame", None) if type(source).__name__ == "Drop" else source
    folder = getattr(source, "path", None) if "ReadParquet" in type(source).__name__ else None
    if not (isinstance(folder, str | os.PathLike) and is_sharded(folder)):
        return []
    return [path for path in _visible_files(Path(folder))[0] if path.suffix in _SUFFIXES]


@contextmanager
def blaming_damaged(files: Sequence[Path]) -> Iterator[None]:
    """Dask does not say which file it failed on. So after a failure, they are read to find out."""
    try:
        yield
    except CertronError:
        raise
    except Exception:
        pieces: list[Piece] = []
        for path in files:
            with _reading(str(path)):
                pieces += _file_pieces(path, {})
        if pieces:
            run_pass(pieces, _count_blocks, int.__add__, "looking for a damaged file")
        raise


def _count_blocks(_: int, blocks: Iterator[Table]) -> int:
    return sum(1 for _ in blocks)
