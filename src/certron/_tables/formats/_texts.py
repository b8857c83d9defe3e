"""Cells of text as a `Grid`. pyarrow cuts them, and reads those that are ordinary decimals."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from certron._support import Floats, Indices, InputError, option, show
from certron._support.arrays import map_in_threads
from certron._tables.arrow import TextCells, longest, to_arrow, to_bytes, to_numpy
from certron._tables.cells import too_long
from certron._tables.floats import widened
from certron._tables.grid import Grid
from certron._tables.limits import check_size
from certron._tables.matrix import DenseMatrix
from certron._tables.names import by_number, name_at, unique_names
from certron._tables.reading import Ambiguous, Reading
from certron.verified.boundary.number import MAX_CHARACTERS

Texts: TypeAlias = pa.ChunkedArray  # one column

_DECIMAL = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_ZERO = r"^[+-]?[0.]+([eE][+-]?\d\d?)?$"
SIXTEEN_DIGITS = r"[1-9](\.?[0-9]){15}"  # a shorter cell is its double's shortest decimal
_PADDED = r"^-?\d\.\d{14}([1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])e[+-]\d+$"
_SWAP_MARKS = bytes.maketrans(b".,", b",.")

# P is the decimal mark, and G the other one. 1P234 may be a thousand and more, or one and a bit.
_AMBIGUOUS = r"^[+-]?[1-9]\d{0,2}P\d{3}$"
_SHOWS_MARK = (
    r"^[+-]?((0\d*|\d{4,})?P\d+|\d*P(\d\d?|\d{4,}|\d+[eE][+-]?\d+)"
    r"|[1-9]\d{0,2}(([G ']\d{3})+P\d+|(G\d{3}){2,}))$"
)


def cut_columns(
    text: bytes | memoryview, separator: str, width: int, block: int = 1 << 22
) -> list[Texts]:
    """The columns of rows that have `width` cells each, and are no longer than `block` bytes."""
    names, is_large = list(map(str, range(width))), len(text) > block
    return pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=block, use_threads=is_large),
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
    return cut_columns(text.getvalue().encode(), ",", width, 2**31 - 1)


def one_column(cells: Sequence[str]) -> Texts:
    """Cells as a column. They are joined in bulk, as Arrow's own converter imports pandas."""
    encoded = list(map(str.encode, cells))
    ends = np.append(0, np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded))))
    buffers = [None, pa.py_buffer(ends.view(np.uint8)), pa.py_buffer(b"".join(encoded))]
    texts = pa.Array.from_buffers(pa.large_string(), len(cells), buffers)
    return pa.chunked_array([texts]).cast("string")


def text_grid(
    texts: Sequence[Texts],
    header: Sequence[str] | None,
    lines: Indices,
    reading: Reading,
    known_mark: str | None = None,
) -> Grid:
    decimal = reading.decimal or known_mark or guess_decimal(texts, lines)
    every = np.arange(len(lines))
    floats, texts = np.empty((len(texts), len(lines))), list(texts)

    def read(j: int) -> tuple[int, Texts | None]:
        texts[j] = read_column(texts[j], decimal, floats[j])
        size = longest(texts[j])
        return size, _long_cells(texts[j], decimal) if size > 15 else None

    sizes, long = zip(*map_in_threads(read, range(len(texts)), floats.size), strict=True)
    names = by_number(len(texts)) if header is None else unique_names(header)
    for j in (j for j, size in enumerate(sizes) if size > MAX_CHARACTERS):
        if (lengths := to_numpy(pc.utf8_length(texts[j]))).max() > MAX_CHARACTERS:
            place = f"line {lines[lengths.argmax()]}, column {show(name_at(names, j))}"
            raise InputError(f"{place}: {too_long(lengths.max())}")
    exact = {j: TextCells(cells, every) for j, cells in enumerate(long) if cells}
    for j in () if reading.all_digits else [*exact]:
        if (meant := _unpadded(exact[j].texts, floats[j])) is not None:
            floats[j], reading = meant, replace(reading, all_digits=False)
            del exact[j]
    numbers, reading = DenseMatrix(floats.T, exact), replace(reading, decimal=decimal)
    grid = Grid(names, header is not None, numbers, lambda j: to_bytes(texts[j]), "written")
    return replace(grid, lines=lines, reading=reading)


def read_column(texts: Texts, decimal: str, floats: Floats) -> Texts:
    """Fill `floats`, with NaN for each cell that is left to `Notation`. Gives the cells trimmed."""
    try:
        to_numpy(_with_points(texts, decimal).cast("double"), out=floats)
    except pa.ArrowInvalid:  # one "NA" or stray space fails the whole cast
        texts, floats[:] = pc.utf8_trim_whitespace(texts), np.nan
        rows = matching(pointed := _with_points(texts, decimal), _DECIMAL)
        floats[rows] = to_numpy(pointed.take(to_arrow(rows)).cast("double"))
    # Only in the normal range does a double tell 15 digits apart, and 1e-400 is not 0.
    tiny = (floats > -1e-300) & (floats < 1e-300)
    if len(extreme := np.flatnonzero(tiny | (floats < -1e300) | (floats > 1e300))):
        zeros = matching(_with_points(texts.take(to_arrow(extreme)), decimal), _ZERO)
        floats[np.delete(extreme, zeros)] = np.nan
    return texts


def _long_cells(texts: Texts, decimal: str) -> Texts | None:
    """The column with decimal points, if its doubles may not tell its cells."""
    texts = _with_points(texts, decimal)
    at_once = re.search(SIXTEEN_DIGITS, " ".join(texts.slice(0, 20).to_pylist()))
    return texts if at_once or len(matching(texts, SIXTEEN_DIGITS)) else None


def _unpadded(texts: Texts, floats: Floats) -> Floats | None:
    """The numbers that `numpy.savetxt` was given, if it wrote this column and padded some.

    It writes 0.1 as 1.000000000000000056e-01, which is another number and breaks the table's ties.
    """
    if longest(texts) < 24 or not len(matching(texts, _PADDED)):
        return None
    rows = np.flatnonzero(~np.isnan(floats))
    if not np.array_equal(to_bytes(texts)[rows], np.strings.mod(b"%.18e", floats[rows])):
        return None
    with np.errstate(over="ignore"):
        singles = floats.astype(np.float32)
    return widened(singles) if np.array_equal(singles, floats, equal_nan=True) else floats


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
        raise Ambiguous(
            f"{comma} with a decimal comma and {point} with a decimal point: "
            f"correct the cells, or say which is right with {option('decimal')}",
            "decimal",
        )
    if not comma and not point and (either := find(_AMBIGUOUS, ",", ".", commas)):
        raise Ambiguous(
            f"{either}, which is ambiguous: use {option('decimal', ',')} if the comma is a "
            f"decimal mark, or {option('decimal', '.')} if it groups thousands",
            "decimal",
        )
    return "," if comma else "."
