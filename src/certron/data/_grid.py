"""Cells of text, kept in one buffer, as a `Table`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from certron.data._cells import Cells, objects, too_long
from certron.data._limits import check_size
from certron.data._matrix import Indices
from certron.data._messages import option, show
from certron.data._reading import Reading
from certron.data._scan import WIDTH, scan, windows
from certron.data._table import Table, made_up_names, unique_names
from certron.verified.errors import InputError
from certron.verified.number import MAX_CHARACTERS

_NARROW = 40  # a column of shorter cells is an array of fixed width
PADDING = b"\1" * (max(WIDTH, _NARROW) - 1) + b"\0"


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
    """Rows of cells in UTF-8, each cell followed by a NUL, between two paddings."""

    text: bytes
    bounds: Indices  # the NUL before the first cell, and the one after each cell
    width: int

    @classmethod
    def of_text(cls, text: bytes, width: int) -> "Grid":
        cells = np.frombuffer(text, np.uint8)[:-1]
        return cls(text, np.flatnonzero(cells == 0), width)

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], width: int, max_cells: int) -> "Grid":
        text = bytearray(PADDING)
        for number, cells in enumerate(rows, 1):
            if number * width > max_cells:
                check_size(number, width, max_cells)
            text += "\0".join(cells).encode()
            text.append(0)
        text += PADDING
        return cls.of_text(bytes(text), width)

    def cell(self, k: int) -> bytes:
        return self.text[self.bounds[k] + 1 : self.bounds[k + 1]]

    def column(self, j: int) -> Cells:
        starts = self.bounds[j : -1 : self.width] + 1
        ends = np.ascontiguousarray(self.bounds[j + 1 :: self.width])
        longest = int((ends - starts).max(initial=1))
        if longest > _NARROW:
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            return objects(self.text[start:end] for start, end in spans)
        cells = windows(self.text, starts, longest)
        keep = np.tri(longest + 1, longest, -1, dtype=np.uint8)  # row k has k ones
        cells *= keep.take(ends - starts, axis=0)
        return cells.view(f"S{longest}")[:, 0]

    def table(self, header: Sequence[str] | None, lines: Indices, reading: Reading) -> Table:
        decimal = reading.decimal or guess_decimal(self, lines)
        floats, long = scan(self.text, self.bounds, decimal)
        table = Table(
            made_up_names(self.width) if header is None else unique_names(header),
            header is not None,
            floats.reshape(-1, self.width),
            self.column,
            long=frozenset(np.flatnonzero(long.reshape(-1, self.width).any(axis=0)).tolist()),
            lines=lines,
            reading=replace(reading, decimal=decimal),
        )
        for k in np.flatnonzero(np.diff(self.bounds) > MAX_CHARACTERS + 1).tolist():
            if (length := len(self.cell(k).decode())) > MAX_CHARACTERS:
                raise InputError(f"{table.place(*divmod(k, self.width))}: {too_long(length)}")
        return table


def guess_decimal(grid: Grid, lines: Indices) -> str:
    """The decimal mark, from the cells that can be read in only one way."""

    def place(found: re.Match[bytes]) -> str:
        line = lines[int(np.searchsorted(grid.bounds, found.start())) // grid.width]
        return f"line {line} has {show(found[1])}"

    if b"," not in grid.text:
        return "."
    comma = _SHOWS_COMMA.search(grid.text)
    point = _SHOWS_POINT.search(grid.text) if b"." in grid.text or not comma else None
    if comma and point:
        raise InputError(
            f"{place(comma)} with a decimal comma and {place(point)} with a decimal point: "
            f"correct the cells, or say which is right with {option('decimal')}"
        )
    if not comma and not point and (either := _AMBIGUOUS.search(grid.text)):
        raise InputError(
            f"{place(either)}, which is ambiguous: use {option('decimal', ',')} if the comma is a "
            f"decimal mark, or {option('decimal', '.')} if it groups thousands"
        )
    return "," if comma else "."
