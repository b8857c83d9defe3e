"""Cells of text as a `Table`. pyarrow cuts them, and reads those that are ordinary decimals."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from certron._support import Floats, Indices, InputError
from certron._support.text import option, show
from certron.data._arrow import map_in_threads, to_arrow, to_bytes, to_numpy
from certron.data._cells import Cells, objects, too_long
from certron.data._limits import check_size
from certron.data._table import Table, unique_names
from certron.data.reading import Reading, made_up_names
from certron.verified.number import MAX_CHARACTERS

Texts: TypeAlias = pa.ChunkedArray  # one column

_DECIMAL = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_ZERO = r"^[+-]?[0.]+([eE][+-]?\d\d?)?$"
SIXTEEN_DIGITS = r"[1-9](\.?\d){15}"
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_NARROW = 40  # longer cells are not padded to one width

# P is the decimal mark, and G the other one. 1P234 may be a thousand and more, or one and a bit.
_AMBIGUOUS = r"^[+-]?[1-9]\d{0,2}P\d{3}$"
_SHOWS_MARK = (
    r"^[+-]?((0\d*|\d{4,})?P\d+|\d*P(\d\d?|\d{4,}|\d+[eE][+-]?\d+)"
    r"|[1-9]\d{0,2}(([G ']\d{3})+P\d+|(G\d{3}){2,}))$"
)


class Column(NamedTuple):
    texts: Texts
    floats: Floats  # NaN for each cell that is left to `Notation`
    long: bool  # whether a cell has over 15 digits. A shorter one is its double's shortest decimal
    longest: int


def cut(text: bytes | memoryview, separator: str, width: int, block: int = 1 << 22) -> list[Texts]:
    """The columns of rows that have `width` cells each, and are no longer than `block` bytes."""
    names = made_up_names(width)
    return pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(
            column_names=names, block_size=block, use_threads=len(text) > block
        ),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, "string"), check_utf8=False),
    ).columns


def columns_of(rows: Iterable[Sequence[str]], width: int, max_cells: int) -> list[Texts]:
    text, number = io.StringIO(), 0
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for number, cells in enumerate(rows, 1):
        check_size(number, width, max_cells)
        writer.writerow(cells)
    if not number:
        return [pa.chunked_array([], "string")] * width
    return cut(text.getvalue().encode(), ",", width, 2**31 - 1)


def text_table(
    texts: Sequence[Texts], header: Sequence[str] | None, lines: Indices, reading: Reading
) -> Table:
    decimal, size = reading.decimal or guess_decimal(texts, lines), len(texts) * len(lines)
    columns = map_in_threads(partial(read_column, decimal=decimal), texts, size)
    long = {j: column for j, column in enumerate(columns) if column.long}
    kept = dict(
        zip(long, map_in_threads(cells_of, [*long.values()], len(long) * len(lines)), strict=True)
    )
    table = Table(
        made_up_names(len(texts)) if header is None else unique_names(header),
        header is not None,
        np.array([column.floats for column in columns]).T,
        lambda j: kept[j] if j in kept else cells_of(columns[j]),
        long=frozenset(long),
        lines=lines,
        reading=replace(reading, decimal=decimal),
    )
    for j in (j for j, column in enumerate(columns) if column.longest > MAX_CHARACTERS):
        if (lengths := to_numpy(pc.utf8_length(columns[j].texts))).max() > MAX_CHARACTERS:
            raise InputError(f"{table.place(int(lengths.argmax()), j)}: {too_long(lengths.max())}")
    return table


def read_column(texts: Texts, decimal: str) -> Column:
    try:
        floats = to_numpy(_with_points(texts, decimal).cast("double"))
    except pa.ArrowInvalid:  # one "NA" or stray space fails the whole cast
        texts = pc.utf8_trim_whitespace(texts)
        pointed, floats = _with_points(texts, decimal), np.full(len(texts), np.nan)
        rows = matching(pointed, _DECIMAL)
        floats[rows] = to_numpy(pointed.take(to_arrow(rows)).cast("double"))
    # Only in the normal range does a double tell 15 digits apart, and 1e-400 is not 0.
    size = np.abs(floats)
    extreme = np.flatnonzero((size < 1e-300) | (size > 1e300))
    zeros = matching(_with_points(texts.take(to_arrow(extreme)), decimal), _ZERO)
    floats[np.delete(extreme, zeros)] = np.nan
    longest = pc.max(pc.binary_length(texts)).as_py() or 1
    digits = SIXTEEN_DIGITS.replace(".", decimal)
    long = longest > 15 and any(
        len(matching(part, digits)) for part in (texts.slice(0, 100), texts)
    )
    return Column(texts, floats, long, longest)


def _with_points(texts: Texts, decimal: str) -> Texts:
    if decimal == ".":
        return texts
    chunks = []
    for chunk in texts.chunks:
        *layout, content = chunk.buffers()
        swapped = [*layout, pa.py_buffer(bytes(content).translate(_SWAP_MARKS))]
        chunks.append(pa.Array.from_buffers(chunk.type, len(chunk), swapped, offset=chunk.offset))
    return pa.chunked_array(chunks, texts.type)


def matching(texts: Texts, pattern: str) -> Indices:
    return np.flatnonzero(to_numpy(pc.match_substring_regex(texts, pattern).cast("uint8")))


def cells_of(column: Column) -> Cells:
    if column.longest > _NARROW:
        return objects(column.texts.cast("binary").to_pylist())
    return to_bytes(column.texts, column.longest)


def guess_decimal(columns: Sequence[Texts], lines: Indices) -> str:
    """The decimal mark, from the cells that can be read in only one way."""
    marked = {
        mark: [c for c in columns if any(mark in bytes(each.buffers()[2]) for each in c.chunks)]
        for mark in b",."
    }

    def find(pattern: str, mark: str, other: str, among: list[Texts]) -> str | None:
        pattern = pattern.replace("P", f"[{mark}]").replace("G", f"[{other}]")
        for texts in map(pc.utf8_trim_whitespace, among):
            for i in matching(texts, pattern)[:1]:
                return f"line {lines[i]} has {show(texts[i].as_py())}"
        return None

    commas, points = marked.values()
    if not commas:
        return "."
    comma = find(_SHOWS_MARK, ",", ".", commas + points)
    point = find(_SHOWS_MARK, ".", ",", points + commas) if points or not comma else None
    if comma and point:
        raise InputError(
            f"{comma} with a decimal comma and {point} with a decimal point: "
            f"correct the cells, or say which is right with {option('decimal')}"
        )
    if not comma and not point and (either := find(_AMBIGUOUS, ",", ".", commas)):
        raise InputError(
            f"{either}, which is ambiguous: use {option('decimal', ',')} if the comma is a "
            f"decimal mark, or {option('decimal', '.')} if it groups thousands"
        )
    return "," if comma else "."
