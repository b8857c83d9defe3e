"""Excel workbooks, through openpyxl."""

import io
import re
import warnings
import zipfile
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from certron._support import InputError, fold, listing, option, show, some
from certron._tables.cells import objects
from certron._tables.files import reporting_damage
from certron._tables.formats._layout import Record, find_layout, is_comment, used_length
from certron._tables.formats._texts import columns_of, guess_decimal
from certron._tables.grid import Grid
from certron._tables.limits import SAMPLE_ROWS, check_size, check_unpacked
from certron._tables.matrix import DenseMatrix
from certron._tables.names import by_number, unique_names
from certron._tables.reading import Reading
from certron.verified.errors import MissingExtraError

_HIDDEN = re.compile(rb'<(?:\w+:)?(?:col|row)\s(?=[^<>]*hidden="(?:1|true)")[^<>]*')
_MAX_ROWS = 1 << 20  # Excel's own limit
SheetRows = dict[int, tuple[object, ...]]  # those that are not empty, by their number


class _Sheet(NamedTuple):
    name: str
    rows: SheetRows
    others: list[str]
    hidden: list[str]  # its hidden columns and rows, as Excel names them


def read_xlsx(content: bytes, reading: Reading, max_cells: int) -> Grid:
    sheet = _read_sheet(content, reading.sheet, max_cells)
    rows = {line: row for line, row in sheet.rows.items() if line > (reading.skip_rows or 0)}
    widest = max(map(len, rows.values()), default=0)
    sample = [Record(n, _texts(row, widest), True) for n, row in islice(rows.items(), SAMPLE_ROWS)]
    layout = find_layout(sample, reading)
    if layout.first_line is None:
        raise InputError(f"sheet {show(sheet.name)} has no rows below its header: add some")
    worded = (Record(n, _texts(r, widest), True) for n, r in rows.items() if isinstance(r[0], str))
    comments = {record.line for record in worded if is_comment(record, widest, None)}
    lines = [line for line in rows if line >= layout.first_line and line not in comments]
    width = max(layout.width, *(len(rows[line]) for line in lines))
    cells = objects(cell for n in lines for cell in _padded(rows[n], width)).reshape(-1, width)
    short = [c if isinstance(c, int | float) and abs(c) < 2**53 else np.nan for c in cells.flat]
    texts = ([cell.strip() if isinstance(cell, str) else "" for cell in row] for row in cells)
    numbers = np.array(lines, dtype=np.intp)
    decimal = reading.decimal or guess_decimal(columns_of(texts, width, max_cells), numbers)
    header = layout.header and _texts(tuple(layout.header), width)
    others = f"read sheet {show(sheet.name)} and not {some(sheet.others)}: see {option('sheet')}"
    hidden = f"read the hidden {listing(sheet.hidden, len(sheet.hidden))} too: see {option('drop')}"
    return Grid(
        unique_names(header) if header else by_number(width),
        bool(header),
        DenseMatrix(np.array(short, dtype=np.float64).reshape(cells.shape)),
        lambda j: cells[:, j],
        "written",
        lines=numbers,
        skipped=tuple(sorted(sheet.rows.keys() - {layout.header_line, *lines})),
        reading=replace(reading, sheet=sheet.name, decimal=decimal),
        notes=layout.notes + (others,) * bool(sheet.others) + (hidden,) * bool(sheet.hidden),
    )


def _padded(row: tuple[object, ...], width: int) -> list[object]:
    return ["" if cell is None else cell for cell in row] + [""] * (width - len(row))


def _texts(row: tuple[object, ...], width: int) -> list[str]:
    return [str(cell).strip() for cell in _padded(row, width)]


def _read_sheet(content: bytes, wanted: str | None, max_cells: int) -> _Sheet:
    try:
        import openpyxl
    except ImportError:
        raise MissingExtraError.needs("reading xlsx", "formats") from None
    remedy = "save it again as xlsx or CSV, or unpack it if it is a zip archive"
    with reporting_damage("a readable xlsx workbook", remedy):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_unpacked(len(content), size, "save the sheet as CSV")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, not data
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _choose_sheet(book, wanted, max_cells)


def _choose_sheet(book: Any, wanted: str | None, max_cells: int) -> _Sheet:
    """The sheet that was asked for, or else the first visible one that holds a table."""
    names = [sheet.title for sheet in book.worksheets]
    candidates = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if wanted is not None:
        candidates = [name for name in names if fold(name) == fold(wanted)]
        if not candidates:
            raise InputError(
                f"there is no sheet {show(wanted)}: give one of {some(names)} as {option('sheet')}"
            )
    found: list[_Sheet] = []
    for name in candidates or names:
        rows, others = _rows(book[name], max_cells), [other for other in names if other != name]
        found.append(_Sheet(name, rows, others, _hidden(book[name])))
        if sum(len(row) - row.count(None) > 1 for row in rows.values()) > 1:
            if wanted is None:
                _refuse_similar(rows, name, [book[n] for n in candidates if n != name], max_cells)
            return found[-1]
    return max(found, key=lambda sheet: len(sheet.rows))


def _refuse_similar(rows: SheetRows, name: str, others: list[Any], max_cells: int) -> None:
    """A sheet with the same columns may go on with the table, or be another version of it."""
    own = _column_marks(rows)
    for sheet in others:
        if 2 * len(own & _column_marks(_rows(sheet, max_cells, SAMPLE_ROWS))) > len(own):
            raise InputError(
                f"the sheets {show(name)} and {show(sheet.title)} have the same columns: choose "
                f"one with {option('sheet')}, or put their rows on one sheet"
            )


def _column_marks(rows: SheetRows) -> set[object]:
    """The names in the first of the fullest rows. A column with no name counts by its place."""
    first = islice(rows.values(), SAMPLE_ROWS)
    row = max(first, key=lambda row: len(row) - row.count(None), default=())
    cells = [cell for cell in row if cell is not None]
    return {
        fold(cell) if isinstance(cell, str) else (j, len(cells)) for j, cell in enumerate(cells)
    }


def _rows(sheet: Any, max_cells: int, most: int | None = None) -> SheetRows:
    rows, width = SheetRows(), 0
    if hasattr(sheet, "reset_dimensions"):
        sheet.reset_dimensions()  # the size that a file states may be wrong
    for line, row in enumerate(islice(sheet.iter_rows(values_only=True), most), 1):
        if line > _MAX_ROWS:
            raise InputError(
                f"sheet {show(sheet.title)} has over {_MAX_ROWS:,} rows: save it as CSV"
            )
        cells = [None if isinstance(cell, str) and not cell.strip() else cell for cell in row]
        if length := used_length(cells):
            rows[line], width = tuple(cells[:length]), max(width, length)
            check_size(len(rows), width, max_cells)
    return rows


def _hidden(sheet: Any) -> list[str]:
    """A sheet that is read as a stream keeps no word on what is hidden, so look in its XML."""
    from openpyxl.utils import get_column_letter

    with sheet._get_source() as source:
        tags = _HIDDEN.findall(source.read())
    found = []
    for tag in tags:
        place = {name: int(n) for name, n in re.findall(rb'\s(r|min|max)="(\d+)"', tag)}
        letters = dict.fromkeys(get_column_letter(place[k]) for k in (b"min", b"max") if k in place)
        found.append(f"column {':'.join(letters)}" if letters else f"row {place.get(b'r', '')}")
    return found
