"""Where a table starts among the first rows of a file or sheet, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from certron._support import InputError, fold, option, plural, show, some
from certron._tables.cells import USUAL, is_number, too_long
from certron._tables.reading import Ambiguous, Reading
from certron.verified.boundary.number import MAX_CHARACTERS

_SAMPLE_COLUMNS = 60  # at each end of a row
_REMARK = re.compile(r"#+\s")


class Record(NamedTuple):
    """A row of stripped cells. A blank line gives none."""

    line: int
    cells: list[str]
    quoted: bool = False  # whether the first cell is known to be one, and not the start of a remark


class Layout(NamedTuple):
    width: int
    header: list[str] | None
    header_line: int | None  # None too if an option made a header of what could be a row
    first_line: int | None  # of the rows that follow the titles and the header, if any do
    notes: tuple[str, ...] = ()


def is_comment(record: Record, width: int, separator: str | None) -> bool:
    """A full row such as "#ff0000,1,2" is data, so that no row is lost for its first character."""
    cells = record.cells
    if not cells[0].startswith(("#", "%", "//")):
        return False
    if not record.quoted and _REMARK.match(cells[0] + (" " if separator == " " else "")):
        return True
    only_first = len(cells) > 1 and not any(cells[1:])
    return cells[0] != "#N/A" and (len(cells) < width or any(cells[width:]) or only_first)


def usual_length(rows: Sequence[Sequence[str]]) -> int:
    """The length of most rows. Single cells count for less, as titles look like that."""
    counts = Counter(map(len, reversed(rows)))
    return max(counts, key=lambda length: counts[length] * min(length, 3), default=0)


def used_length(cells: Sequence[object]) -> int:
    """The length of a row without the empty cells at its end."""
    length = len(cells)
    while length and cells[length - 1] in ("", None):
        length -= 1
    return length


def fit_to_width(record: Record, width: int) -> list[str]:
    """A row's cells, without any empty ones beyond the table's width."""
    line, cells, _ = record
    if len(cells) < width or any(cells[width:]):
        raise InputError(
            f"line {line} has {plural(len(cells), 'cell')} and the table has "
            f"{plural(width, 'column')}: correct the line, or if the file was misread, use "
            f"{option('separator')} or {option('skip_rows')}"
        )
    return cells[:width]


def find_layout(sample: Sequence[Record], reading: Reading) -> Layout:
    filled = [record for record in sample if any(record.cells)]
    usual = usual_length([r.cells for r in filled if not r.cells[0].startswith("#")])
    usual = usual or usual_length([record.cells for record in filled])
    records = [r for r in filled if not is_comment(r, usual, reading.separator)]
    if not records:
        raise InputError("there are no rows: give a table with one row for each example")
    width = max(used_length(r.cells[:usual]) for r in records) or usual
    start = full = 0 if reading.skip_rows is not None else _first_full_row(records, width)
    may_name = reading.header is not False
    while reading.skip_rows is None and may_name and _has_better_header(records[start:], width):
        start += 1
    if start > full + 1:
        raise _several_headers(records[full : start + 1])
    first, body = records[start], _full_rows(records[start + 1 :], width)
    if may_name and (found := _commented_header(filled, records[0], width, reading)):
        return Layout(width, found.cells, found.line, records[0].line)
    header = _header_cells(first, body, width)
    evident = may_name and _is_header(first.line, header, body, reading)
    if reading.header or evident:
        if (longest := max(map(len, header))) > MAX_CHARACTERS:
            raise InputError(f"line {first.line}: {too_long(longest)}")
        if reading.header is None and _is_second_header(records[start + 1 :], width):
            raise _several_headers(records[start : start + 2])
        following = records[start + 1].line if start + 1 < len(records) else None
        names = fit_to_width(Record(first.line, header), width)
        note = f"took {some(names, 3)} for the names: if that is a row of units, remove it"
        notes = (note,) * (start > full)
        return Layout(width, names, first.line if evident else None, following, notes)
    kept = next(k for k in range(start + 1) if k == start or not _is_title(records, k, reading))
    return Layout(width, None, None, records[kept].line)


def _full_rows(records: Sequence[Record], width: int) -> list[list[str]]:
    return [record.cells for record in records if len(record.cells) >= width]


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _first_full_row(records: Sequence[Record], width: int) -> int:
    """The first row that could be a header or data."""
    most = max(_filled(record.cells[:width]) for record in records)
    for k, record in enumerate(records):
        cells = record.cells
        if len(cells) == width - 1:
            cells = _header_cells(record, _full_rows(records[k + 1 :], width), width)
        enough = 2 * _filled(cells) > most or (not cells[0] and _filled(cells) == most - 1)
        if enough and len(cells) >= width and not any(cells[width:]):
            return k
    return 0


def _header_cells(first: Record, body: list[list[str]], width: int) -> list[str]:
    """R's `write.table` gives the row names no header cell, and its names have no spaces."""
    if len(first.cells) != width - 1 or not body:
        return first.cells
    if _has_number(first.cells) or any(" " in first.cells[j] for j in _sampled(width - 1)):
        return first.cells
    names = [cells[0] for cells in body]
    counting = names == [str(k + 1) for k in range(len(names))]
    wordy = len(set(names)) == len(names) > 2 and not any(map(is_number, names))
    return ["", *first.cells] if (counting or wordy) and width > 2 else first.cells


def _commented_header(
    filled: Sequence[Record], first: Record, width: int, reading: Reading
) -> Record | None:
    """The names in a comment just above a row of numbers, as `numpy.savetxt` writes them."""
    above = next((record for record in filled if record.line == first.line - 1), None)
    if above is None or not _has_number(first.cells):
        return None
    cells = [above.cells[0].lstrip("# "), *above.cells[1:]]
    cells = cells[1:] if reading.separator == " " and not cells[0] else cells
    named = len(set(cells)) == len(cells) == width and all(cells)
    return Record(above.line, cells) if named and not _has_number(cells) else None


def _has_number(cells: Sequence[str]) -> bool:
    return any(is_number(cells[j]) for j in _sampled(len(cells)))


def _sampled(width: int) -> list[int]:
    head = range(min(width, _SAMPLE_COLUMNS))
    return [*head, *range(max(len(head), width - _SAMPLE_COLUMNS), width)]


class _HeaderSigns(NamedTuple):
    """The positions of a row's cells, by how they compare with the column below."""

    numbers: list[int]  # a number above numbers
    words: list[int]  # text above numbers
    recurring: list[int]  # text that its column has again
    unique: list[int]  # text that its column lacks


def _header_signs(cells: Sequence[str], body: list[list[str]]) -> _HeaderSigns:
    found = _HeaderSigns([], [], [], [])
    for j in _sampled(min(len(cells), *map(len, body)) if body else len(cells)):
        if USUAL.is_missing(cells[j]):
            continue
        below = [row[j] for row in body[:20] if not USUAL.is_missing(row[j])]
        above_numbers = 2 * sum(map(is_number, below)) >= len(below)
        if is_number(cells[j]):
            found.numbers.extend([j] * above_numbers)
        elif below and above_numbers:
            found.words.append(j)
        elif fold(cells[j]) in (fold(row[j]) for row in body):
            found.recurring.append(j)
        else:
            found.unique.append(j)
    return found


def _is_header(line: int, cells: list[str], body: list[list[str]], reading: Reading) -> bool:
    """Whether a row is clearly a header. Doubt is an error, unless the option settles it."""
    numbers, words, recurring, unique = _header_signs(cells, body)
    counted = [cells[j] for j in numbers[: _SAMPLE_COLUMNS - 1]]
    counts_up = len(counted) > 1 and counted == [str(k) for k in range(len(counted))]
    if counts_up and (words or (not cells[0] and body and body[0][0] == "0")):
        return True  # pandas names columns 0, 1, 2, ...
    if numbers and not words and not (counts_up and len(counted) > 2 and unique and len(body) > 9):
        return False
    if not numbers and (not recurring or len(words) > 1):
        return bool(words or unique)
    if not numbers and not words and len(recurring) >= len(unique):
        return False
    if reading.header:
        return False
    j = (words or unique)[0]
    raise Ambiguous(
        f"line {line} may be a header or a row: column {j + 1} has {show(cells[j])}, unlike the "
        f"cells below it, but others look like data. Use {option('header', True)}, or correct the "
        f"cell, or use {option('header', False)}",
        "header",
    )


def _has_better_header(records: Sequence[Record], width: int) -> bool:
    """Whether the first row is a title as wide as the table, as the second has the names."""
    if len(records) < 4 or not len(set(records[1].cells)) == len(records[1].cells) == width:
        return False
    body = _full_rows(records[2:], width)
    title, names = (_header_signs(record.cells, body) for record in records[:2])
    if len(title.numbers) >= len(title.words + title.unique) or not all(records[1].cells):
        return False
    enough = len(names.words) > 1 or (names.words and names.unique and len(body) > 3)
    return bool(enough) and not (names.numbers or names.recurring)


def _is_second_header(records: Sequence[Record], width: int) -> bool:
    """Whether the first row has only words that no other has, and repeats one or lacks a number."""
    if len(records) < 3 or len(records[0].cells) < width:
        return False
    found = _header_signs(records[0].cells, _full_rows(records[1:], width))
    words = [records[0].cells[j] for j in found.unique]
    if found.numbers or found.recurring or found.words or len(words) < 2:
        return False  # words above numbers are refused later, as cells
    return len(set(words)) < len(words) or _has_number(records[1].cells)


def _several_headers(records: Sequence[Record]) -> Ambiguous:
    first, *others = (record.line for record in records)
    return Ambiguous(
        f"line{'s' * (len(others) > 1)} {some(others)} may continue the header of line {first}, as "
        f"in a survey's export: keep one line of names, or say where the table starts with "
        f"{option('skip_rows')} and {option('header', True)}",
        "header",
    )


def _is_title(records: Sequence[Record], k: int, reading: Reading) -> bool:
    """Whether a short row above a table with no header is a title, and not a damaged row."""
    line, cells, _ = records[k]
    body = _full_rows(records[k + 1 :], len(cells))
    found = _header_signs(cells, body)
    words = [cell for cell in cells if cell]
    if found.recurring or is_number(words[0]) or 2 * len(found.numbers) > len(words):
        return False
    touches = records[k + 1].line == line + 1 and _filled(records[k + 1].cells) > 1
    return len(words) == 1 or reading.separator == " " or not touches
