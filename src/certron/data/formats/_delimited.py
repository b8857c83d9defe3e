"""Text with one row on each line, and cells between commas, semicolons, tabs or blanks."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from certron._support import Indices, InputError
from certron.data._limits import check_size
from certron.data._table import Table
from certron.data.formats._grid import Grid, find_bounds
from certron.data.formats._layout import (
    SAMPLE_ROWS,
    Layout,
    Record,
    find_layout,
    fit,
    is_comment,
    is_number,
    usual_length,
)
from certron.data.reading import SEPARATORS, Reading
from certron.verified.number import MAX_CHARACTERS

_SAMPLE_BYTES = 1 << 14
_SAMPLE_CELLS = 20_000
_PREAMBLE = re.compile(rb"(?:\s++|# [^\n]*+)++")
_EXCEL_HINT = re.compile(rb'"?sep=([,;|\t])"?\n', re.IGNORECASE)


def read_delimited(text: bytes, reading: Reading, max_cells: int) -> Table:
    hint = _EXCEL_HINT.match(text)
    if hint:
        text = text[hint.end() - 1 :]
    separator = reading.separator or (hint[1].decode() if hint else _guess_separator(text))
    reading = replace(reading, separator=separator)
    text = _tidy(text, separator)
    sample = _sample(text, separator, max_cells)
    layout = find_layout(sample, reading)
    if layout.first_line is None:
        raise InputError("there are no rows below the header: add one row for each example")
    skipped = [r.line for r in sample if r.line < layout.first_line]
    skipped = [1] * bool(hint) + [line for line in skipped if line != layout.header_line]
    start = 0
    for _ in range(layout.first_line - 1):
        start = text.index(b"\n", start) + 1
    grid = _plain_grid(text, start, separator, layout.width, max_cells)
    if grid is None:
        grid, lines = _any_grid(text[start:], layout, separator, skipped, max_cells)
    else:
        lines = np.arange(len(grid)) + layout.first_line
    return replace(grid.table(layout.header, lines, reading), skipped=tuple(skipped))


def _guess_separator(text: bytes) -> str:
    """The separator under which most of the text is numbers in rows of one length."""
    start = preamble.end() if (preamble := _PREAMBLE.match(text)) else 0
    lines = text[start : start + 16 * _SAMPLE_BYTES].decode(errors="ignore").split("\n")
    lines = [line.strip(" ") for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    lines = lines[: max(3, min(50, _SAMPLE_BYTES * len(lines) // (1 + sum(map(len, lines)))))]

    rows = {mark: _usual_rows(lines, mark) for mark in SEPARATORS.values()}
    if _blanks_are_inside_cells(rows[" "], rows["\t"]):
        del rows[" "]

    def score(mark: str) -> tuple[int, int]:
        numbers = (cell for row in rows[mark] for cell in row if _is_bare_number(cell))
        return sum(map(len, numbers)), len(rows[mark])

    best = max(rows, key=score)
    return best if rows[best] else ","


def _usual_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The rows of the most common length, if that is more than one cell."""
    rows: list[list[str]] = []
    source = (" ".join(line.split()) for line in lines) if separator == " " else lines
    with suppress(csv.Error):
        rows += csv.reader(source, delimiter=separator, skipinitialspace=True)
    width = usual_length(rows)
    return [list(map(str.strip, row)) for row in rows if len(row) == width > 1]


def _is_bare_number(cell: str) -> bool:
    """The "1," of "1, 2" is a number and a separator."""
    return is_number(cell) and not cell.endswith(",")


def _blanks_are_inside_cells(by_blanks: list[list[str]], by_tabs: list[list[str]]) -> bool:
    """As in "1,ward 12", where blanks would leave a separator in a cell, or in "1<tab>ward 12"."""
    leftovers = sum(
        any(re.search("[,;|]", cell) and not _is_bare_number(cell) for cell in row)
        for row in by_blanks
    )
    joined = any(
        " " in cell and all(map(is_number, cell.split())) for row in by_tabs for cell in row
    )
    return 2 * leftovers > len(by_blanks) or (2 * len(by_tabs) > len(by_blanks) and not joined)


def _tidy(text: bytes, separator: str) -> bytes:
    """Remove the spaces that the csv module would stumble on."""
    if separator == " ":
        return b"\n".join(b" ".join(line.split()) for line in text.split(b"\n"))
    if b'"' in text and b'" ' in text:
        return re.sub(rb'" ++(?=[%s\n])' % re.escape(separator.encode()), b'"', text)
    return text


def _records(text: bytes, separator: str, first_line: int = 1) -> Iterator[Record]:
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="\n")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            if cells and (len(cells) > 1 or raw[0] == "" or cells[0]):
                yield Record(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"line {line}: a cell is past the limit of {MAX_CHARACTERS:,} characters: "
                "shorten it, or close its quotation mark"
            ) from None
        raise InputError(
            f"line {line}: a quoted cell does not end where it should: close the quotation mark, "
            'and write one inside a cell as ""'
        ) from None


def _sample(text: bytes, separator: str, max_cells: int) -> list[Record]:
    """The first rows, however many comments and empty rows come before them."""
    sample: list[Record] = []
    rows = cells = 0
    for record in _records(text, separator):
        check_size(0, len(record.cells), max_cells)
        sample.append(record)
        if any(record.cells) and not record.cells[0].startswith("# ") and record.cells[0] != "#":
            rows, cells = rows + 1, cells + len(record.cells)
        if rows >= SAMPLE_ROWS or (rows >= 10 and cells >= _SAMPLE_CELLS):
            break
    return sample


def _plain_grid(text: bytes, start: int, separator: str, width: int, max_cells: int) -> Grid | None:
    """Split the rows from `start` at once, unless quotes, comments or gaps need a closer look."""
    mark, end = separator.encode(), len(text)
    while text[end - 2 : end] == b"\n\n":
        end -= 1
    oddities = [b'"']
    if separator != " " and text.find(b" ", start) >= 0:
        oddities += [b" " + mark, mark + b" ", b" \n", b"\n "]
    if any(text.find(oddity, max(0, start - len(oddity) + 1)) >= 0 for oddity in oddities):
        return None
    everything = np.frombuffer(text, np.uint8)
    chunks = np.array_split(everything[start:end], 1 + (end >> 18))
    rows = sum(int(np.count_nonzero(chunk == ord("\n"))) for chunk in chunks)
    if rows * width > end - start:
        return None
    check_size(rows, width, max_cells)
    marks = mark + b"\n"
    grid = Grid(text, find_bounds(text, range(start, end), marks, rows * width), width, marks)
    if len(grid.bounds) != rows * width + 1:
        return None
    line_ends = grid.bounds[::width]
    even = (everything[line_ends[1:]] == ord("\n")).all()
    last_empty = line_ends[1:] - grid.bounds[width - 1 :: width][:rows] == 1
    commented = everything[line_ends[:-1] + 1] == ord("#")
    return grid if even and not (last_empty | commented).any() else None


def _any_grid(
    text: bytes, layout: Layout, separator: str, skipped: list[int], max_cells: int
) -> tuple[Grid, Indices]:
    """Split the rows one by one, adding comments and empty rows to `skipped`."""
    lines: list[int] = []

    def rows() -> Iterator[list[str]]:
        for record in _records(text, separator, layout.first_line or 1):
            empty = not any(record.cells) and layout.width > 1
            if empty or is_comment(record.cells, layout.width, separator):
                skipped.append(record.line)
            else:
                lines.append(record.line)
                yield fit(record, layout.width)

    grid = Grid.of_rows(rows(), layout.width, max_cells)
    return grid, np.array(lines, dtype=np.intp)
