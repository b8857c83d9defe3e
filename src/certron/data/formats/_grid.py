"""Cells of text, kept in one buffer, as a `Table`."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from certron._support import Indices, InputError
from certron._support.text import option, show
from certron.data._cells import Cells, objects, too_long
from certron.data._limits import check_size
from certron.data._table import Table, unique_names
from certron.data.formats._scan import NARROW, scan, windows
from certron.data.reading import Reading, made_up_names
from certron.verified.number import MAX_CHARACTERS

_CHUNK = 1 << 18


def _cell_pattern(number: str) -> re.Pattern[bytes]:
    return re.compile(rf"\0([+-]?(?:{number}))(?=\0)".encode())


_EITHER = r"[1-9]\d{0,2}P\d{3}"  # 1,234 may be a thousand and more, or one and a bit
_ONLY = (
    rf"(?!{_EITHER}\0)\d*+P\d++(?:[eE][+-]?\d++)?"
    r"|[1-9]\d{0,2}(?:(?:[G ']\d{3})++P\d++|(?:G\d{3}){2,}+)"
)
_SHOWS_COMMA = _cell_pattern(_ONLY.replace("P", ",").replace("G", "."))
_SHOWS_POINT = _cell_pattern(_ONLY.replace("P", r"\.").replace("G", ","))
_AMBIGUOUS = _cell_pattern(_EITHER.replace("P", ","))


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of cells in UTF-8. Each cell is followed by one of the bytes in `marks`."""

    text: bytes
    bounds: Indices  # the position before the first cell, and the one after each cell
    width: int
    marks: bytes

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], width: int, max_cells: int) -> "Grid":
        text = io.BytesIO()
        number = 0
        for number, cells in enumerate(rows, 1):
            if number * width > max_cells:
                check_size(number, width, max_cells)
            text.write("\0".join([*cells, ""]).encode())
        content = text.getvalue()
        return cls(
            content, find_bounds(content, range(len(content)), b"\0", number * width), width, b"\0"
        )

    def __len__(self) -> int:
        return (len(self.bounds) - 1) // self.width

    def cell(self, k: int) -> bytes:
        return self.text[self.bounds[k] + 1 : self.bounds[k + 1]]

    def column(self, j: int) -> Cells:
        starts = self.bounds[j : -1 : self.width] + 1
        lengths = self.bounds[j + 1 :: self.width] - starts
        longest = int(lengths.max(initial=1))
        if longest > NARROW:
            return objects(map(self.cell, range(j, len(self.bounds) - 1, self.width)))
        inner = np.searchsorted(starts, len(self.text) - longest)  # no window may pass the end
        cells = np.empty(len(starts), f"S{longest}")
        cells[inner:] = [self.cell(i * self.width + j) for i in range(inner, len(starts))]
        if inner:
            cells[:inner] = _cut(self.text, starts[:inner], lengths[:inner], longest)
        return cells

    def table(self, header: Sequence[str] | None, lines: Indices, reading: Reading) -> Table:
        decimal = reading.decimal or guess_decimal(self, lines)
        floats, is_long, digits, known = scan(self.text, self.bounds, decimal)
        long = frozenset(np.flatnonzero(is_long.reshape(-1, self.width).any(axis=0)).tolist())
        complete = np.asarray(known.reshape(-1, self.width).all(axis=0))
        unread = np.flatnonzero(np.isnan(floats))
        table = Table(
            made_up_names(self.width) if header is None else unique_names(header),
            header is not None,
            floats.reshape(-1, self.width),
            self.column,
            long=long,
            digits={j: digits[j :: self.width] for j in long if complete[j]},
            lines=lines,
            reading=replace(reading, decimal=decimal),
        )
        for k in unread[self.bounds[unread + 1] - self.bounds[unread] > MAX_CHARACTERS].tolist():
            if (length := len(self.cell(k).decode())) > MAX_CHARACTERS:
                raise InputError(f"{table.place(*divmod(k, self.width))}: {too_long(length)}")
        return table


def find_bounds(text: bytes, span: range, marks: bytes, expected: int) -> Indices:
    """The position before `span`, and those of one or two marks in it, up to `expected` + 1."""
    everything = np.frombuffer(text, np.uint8)[: span.stop]
    bounds = np.empty(expected + 2, dtype=np.intp)
    bounds[0], done = span.start - 1, 1
    for start in span[::_CHUNK]:
        chunk = everything[start : start + _CHUNK]
        found = np.flatnonzero((chunk == marks[0]) | (chunk == marks[-1]))[: len(bounds) - done]
        np.add(found, start, out=bounds[done : done + len(found)])
        done += len(found)
    return bounds[:done]


def _cut(text: bytes, starts: Indices, lengths: Indices, width: int) -> Cells:
    cells = windows(text, starts, width)
    keep = np.tri(width + 1, width, -1, dtype=np.uint8)  # row k has k ones
    cells *= keep.take(lengths, axis=0, mode="clip")
    return cells.view(f"S{width}")[:, 0]


def guess_decimal(grid: Grid, lines: Indices) -> str:
    """The decimal mark, from the cells that can be read in only one way."""
    start = grid.bounds[0] + 1
    if b"," in grid.marks or grid.text.find(b",", start) < 0:
        return "."
    to_nul = bytes.maketrans(grid.marks, bytes(len(grid.marks)))
    head = b"\0" + grid.text[start : start + _CHUNK].translate(to_nul)
    if _SHOWS_COMMA.search(head) and grid.text.find(b".", start) < 0:
        return ","  # nothing further on can contradict it
    text = b"\0" + grid.text[start:].translate(to_nul)

    def place(found: re.Match[bytes]) -> str:
        k = int(np.searchsorted(grid.bounds, start - 1 + found.start()))
        return f"line {lines[k // grid.width]} has {show(found[1])}"

    comma = _SHOWS_COMMA.search(text)
    point = _SHOWS_POINT.search(text) if b"." in text or not comma else None
    if comma and point:
        raise InputError(
            f"{place(comma)} with a decimal comma and {place(point)} with a decimal point: "
            f"correct the cells, or say which is right with {option('decimal')}"
        )
    if not comma and not point and (either := _AMBIGUOUS.search(text)):
        raise InputError(
            f"{place(either)}, which is ambiguous: use {option('decimal', ',')} if the comma is a "
            f"decimal mark, or {option('decimal', '.')} if it groups thousands"
        )
    return "," if comma else "."
