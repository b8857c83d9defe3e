"""A folder of Parquet files as pieces."""

import os
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from certron._support import CertronError, InputError, some
from certron._tables.cells import number_in
from certron._tables.files import blaming, reporting_damage
from certron._tables.frames import frame_grid
from certron._tables.grid import typed_table
from certron._tables.reading import Request
from certron._tables.shards.passes import Piece, run_pass
from certron._tables.shards.pieces import Shards
from certron._tables.table import Table

BLOCK_CELLS = 4_000_000  # of a file, read at once

_SUFFIXES = (".parquet", ".parq", ".pq")
_NO_TABLE = re.compile(r"(?i)(readme|licen[cs]e).*|.*\.(md|rst|pdf|html|png|svg|py|ipynb|log|crc)")


def open_folder(folder: str | os.PathLike[str], request: Request) -> Shards:
    """Its pieces are runs of row groups, in the order of the files' names."""
    with _reading(str(folder)):
        paths, repeats = visible_files(Path(folder))
    others = [path for path in paths if not is_parquet(path)]
    if not (paths := [path for path in paths if path not in others]):
        raise InputError(
            f"{folder} is a folder with no Parquet file: give one with some, or a file"
        )
    if strangers := [str(path) for path in others if _may_hold_rows(path)]:
        raise InputError(
            f"{some(strangers)} may hold rows, and only Parquet is read from a folder: convert it, "
            "move it out, or start its name with _"
        )
    keys = _partition_keys([path.relative_to(folder) for path in paths])
    files = [_PartFile.of(path, each, request) for path, each in zip(paths, keys, strict=True)]
    pieces = [(file, piece) for file in files for piece in file.pieces()]
    if not pieces:
        raise InputError("there are no rows: give a table with one row for each example")
    passed = {"what is no table": [*map(str, others)], "links to what is read anyway": repeats}
    notes = tuple(f"did not read {what}: {some(names)}" for what, names in passed.items() if names)
    first = pieces[0][0]
    return Shards.of([piece for _, piece in pieces], replace(first.head(), notes=notes), first.name)


def _partition_keys(paths: Sequence[Path]) -> list[dict[str, Any]]:
    """Hive's layout keeps a column's value in a folder's name, such as year=2020.

    A key is a number if all its values are, and no two of them are the same number.
    """
    found: list[dict[str, Any]] = []
    for path in paths:
        pairs = (map(unquote, name.split("=", 1)) for name in path.parts[:-1] if "=" in name)
        found.append({key: None if v == "__HIVE_DEFAULT_PARTITION__" else v for key, v in pairs})
    for key in {key for keys in found for key in keys}:
        numbers = {v: number_in(v) for keys in found if (v := keys.get(key)) is not None}
        if None not in numbers.values() and len(set(numbers.values())) == len(numbers):
            is_whole = all(x is not None and x.denominator == 1 for x in numbers.values())
            for keys in (keys for keys in found if keys.get(key) is not None):
                keys[key] = (int if is_whole else float)(numbers[keys[key]] or 0)
    return found


def visible_files(folder: Path) -> tuple[list[Path], list[str]]:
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


def is_parquet(path: Path) -> bool:
    """An empty file is taken for a part that was never written."""
    if path.suffix.lower() in _SUFFIXES or not path.is_file():
        return path.suffix.lower() in _SUFFIXES
    with _reading(str(path)), path.open("rb") as file:
        return (start := file.read(4)) == b"PAR1" or not (start or path.suffix)


def _may_hold_rows(path: Path) -> bool:
    """False only of a document, a picture, a script, an empty file or a certificate."""
    if _NO_TABLE.fullmatch(path.name) or not path.is_file():
        return False
    with _reading(str(path)), path.open("rb") as file:
        return bool(start := file.read(64)) and b'"certron-certificate"' not in start


@contextmanager
def _reading(name: str) -> Iterator[None]:
    remedy = "write it again, or move it out of the folder"
    with blaming(name), reporting_damage("readable as Parquet", remedy):
        yield


@dataclass(frozen=True)
class _PartFile:
    """One Parquet file of a folder."""

    name: str
    path: Path
    version: tuple[int, int]  # its size and the time of its last change
    keys: Mapping[str, Any]
    request: Request

    @classmethod
    def of(cls, path: Path, keys: Mapping[str, Any], request: Request) -> "_PartFile":
        with _reading(str(path)):
            return cls(str(path), path.absolute(), _version(path), keys, request)

    @contextmanager
    def opened(self) -> Iterator[tuple[Any, list[str]]]:
        """The open file, and its columns but for an index that pandas stored."""
        import pyarrow.parquet

        options: dict[str, Any] = {"buffer_size": 1 << 20, "page_checksum_verification": True}
        with _reading(self.name):
            if _version(self.path) != self.version:
                raise InputError("it has changed since the first pass: start again")
            with pyarrow.parquet.ParquetFile(self.path, pre_buffer=False, **options) as file:
                index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
                yield file, [name for name in file.schema_arrow.names if name not in index]

    def head(self) -> Table:
        with self.opened() as (file, columns):
            return self._table(file.schema_arrow.empty_table().select(columns), 1)

    def pieces(self) -> Iterator[Piece]:
        with self.opened() as (file, _):
            footer = file.metadata
        groups, first, end = list[int](), 1, 1
        for k in range(footer.num_row_groups):
            groups, end = [*groups, k], end + footer.row_group(k).num_rows
            is_last = k + 1 == footer.num_row_groups
            if end > first and (is_last or (end - first) * footer.num_columns >= BLOCK_CELLS):
                yield Piece(self.name, partial(self._blocks, groups, range(first, end)), (), first)
                groups, first = [], end

    def _blocks(self, groups: list[int], lines: range) -> Iterator[Table]:
        """In blocks of one size, so that a large row group is never held whole."""
        with self.opened() as (file, columns):
            count = max(1, round(len(lines) * len(columns) / BLOCK_CELLS))
            size, first = max(1, -(-len(lines) // count)), lines.start
            for batch in filter(len, file.iter_batches(size, groups, columns, use_threads=False)):
                yield self._table(batch, first)
                first += len(batch)

    def _table(self, batch: Any, first: int) -> Table:
        """The keys go before the file's last column, which so is still the label by default."""
        import pyarrow

        for key, value in self.keys.items():
            if key not in batch.column_names:
                cells = pyarrow.repeat(value, len(batch))
                cells = cells.dictionary_encode() if isinstance(value, str) else cells
                batch = batch.add_column(max(0, batch.num_columns - 1), key, cells)
        grid = replace(frame_grid(batch), lines=np.arange(first, first + len(batch)))
        return typed_table(grid, self.request)


def _version(path: Path) -> tuple[int, int]:
    return (facts := path.stat()).st_size, facts.st_mtime_ns


def files_behind(X: Any) -> list[Path]:
    """If X is `read_parquet` of a folder here, its files."""
    source = getattr(X, "expr", None)
    source = getattr(source, "frame", None) if type(source).__name__ == "Drop" else source
    folder = getattr(source, "path", None) if "ReadParquet" in type(source).__name__ else None
    if not (isinstance(folder, str | os.PathLike) and Path(folder).is_dir()):
        return []
    return [path for path in visible_files(Path(folder))[0] if path.suffix in _SUFFIXES]


@contextmanager
def blaming_damaged(files: Sequence[Path]) -> Iterator[None]:
    """Dask does not say which file it failed on. So after a failure, they are read to find out."""
    try:
        yield
    except CertronError:
        raise
    except Exception:
        opened = (_PartFile.of(path, {}, Request()) for path in files)
        if pieces := [piece for file in opened for piece in file.pieces()]:
            run_pass(pieces, _count_blocks, int.__add__, "looking for a damaged file")
        raise


def _count_blocks(_: int, blocks: Iterator[Table]) -> int:
    return sum(1 for _ in blocks)
