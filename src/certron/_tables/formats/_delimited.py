"""Text with one row on each line, and cells between commas, semicolons, tabs or blanks."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, tee

import numpy as np
import pyarrow as pa

from certron._support import InputError
from certron._tables.cells import is_number
from certron._tables.formats._layout import (
    Record,
    find_layout,
    fit_to_width,
    is_comment,
    usual_length,
)
from certron._tables.formats._texts import Texts, columns_of, cut_columns, matching, text_grid
from certron._tables.grid import Grid
from certron._tables.limits import SAMPLE_ROWS, check_size
from certron._tables.reading import SEPARATORS, Reading
from certron.verified.boundary.number import MAX_CHARACTERS

_SAMPLE_BYTES = 1 << 14
_SAMPLE_CELLS = 20_000
_PREAMBLE = re.compile(rb"(?:\s++|# [^\n]*+)++")
_WELL_QUOTED = rb'(?:[^"]++|(?<![^,\n])"(?:[^"\n]++|"")*+"(?=[,\n]))*+'
_EXCEL_HINT = re.compile(rb'"?sep=([,;|\t])"?\n', re.IGNORECASE)


def read_delimited(text: bytes, reading: Reading, max_cells: int) -> Grid:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() - 1 :]
    separator = reading.separator or (hint[1].decode() if hint else _guess_separator(text))
    reading = replace(reading, separator=separator)
    has_quotes = b'"' in text
    if separator == " ":  # the csv module would stumble on these spaces
        text = b"\n".join(b" ".join(line.split()) for line in text.split(b"\n"))
    elif has_quotes and b'" ' in text:
        text = re.sub(rb'" ++(?=[%s\n])' % re.escape(separator.encode()), b'"', text)
    sample = _sample(text, separator, max_cells)
    layout = find_layout(sample, reading)
    if layout.first_line is None:
        raise InputError("there are no rows below the header: add one row for each example")
    skipped = [r.line for r in sample if r.line < layout.first_line]
    skipped = [1] * bool(hint) + [line for line in skipped if line != layout.header_line]
    start = 0
    for _ in range(layout.first_line - 1):
        start = text.index(b"\n", start) + 1
    quoting = _WELL_QUOTED.replace(b",", re.escape(separator.encode()))
    well_quoted = not has_quotes or re.compile(quoting).fullmatch(text, start)
    if well_quoted and (columns := _tidy_columns(text, start, separator, layout.width, max_cells)):
        lines = list(range(layout.first_line, layout.first_line + len(columns[0])))
    else:
        records = _records(text[start:], separator, layout.first_line)
        rows = _data_rows(records, layout.width, separator, lines := [], skipped)
        columns = columns_of(rows, layout.width, max_cells)
    mark = "." if separator == "," and not has_quotes else None  # then no cell has a comma
    grid = text_grid(columns, layout.header, np.array(lines, dtype=np.intp), reading, mark)
    return replace(grid, skipped=tuple(skipped), notes=layout.notes)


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
    marked = ([cell for cell in row if re.search("[,;|]", cell)] for row in by_blanks)
    leftovers = sum(not all(map(_is_bare_number, cells)) for cells in marked)
    spaced = (cell.split() for row in by_tabs for cell in row if " " in cell)
    joined = any(all(map(is_number, words)) for words in spaced)
    return 2 * leftovers > len(by_blanks) or (2 * len(by_tabs) > len(by_blanks) and not joined)


def _records(text: bytes, separator: str, first_line: int = 1) -> Iterator[Record]:
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="\n")
    lines, firsts = tee(stream)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for raw in reader:
            first, *_ = islice(firsts, first_line + reader.line_num - line)
            cells = list(map(str.strip, raw))
            if cells and (len(cells) > 1 or raw[0] == "" or cells[0]):
                yield Record(line, cells, quoted=first.lstrip().startswith('"'))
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


def _tidy_columns(
    text: bytes, start: int, separator: str, width: int, max_cells: int
) -> list[Texts] | None:
    """Cut the rows from `start` at once, if each line is a full row."""
    end = len(text)
    while text[end - 2 : end] == b"\n\n":
        end -= 1
    if end - start > max_cells and (rows := text.count(b"\n", start, end)) * width <= end - start:
        check_size(rows, width, max_cells)
    try:
        columns = cut_columns(memoryview(text)[start:end], separator, width)
    except pa.ArrowInvalid:
        return None
    first, last = (set(matching(columns[j], r"^[\s\pZ]*$").tolist()) for j in (0, -1))
    return None if first & last or len(matching(columns[0], r"^[\s\pZ]*(#|%|//)")) else columns


def _data_rows(
    records: Iterator[Record], width: int, separator: str, lines: list[int], skipped: list[int]
) -> Iterator[list[str]]:
    """The rows one by one, noting their `lines`, and those of comments and rows of empty cells."""
    for record in records:
        if (not any(record.cells) and width > 1) or is_comment(record, width, separator):
            skipped.append(record.line)
        else:
            lines.append(record.line)
            yield fit_to_width(record, width)
