"""One small table, its exact contents, and ways to save it."""

import io
from fractions import Fraction

import openpyxl

from certron.data.memory.arrays import array_matrix
from certron.data.memory.frames import frame_table, is_frame
from certron.data.table.encode import encode_all

HEADER = ["age", "income", "dose", "région", "outcome"]
ROWS = [
    ["34", "52000.5", "0.25", "north", "yes"],
    ["51", "1200", "1.5", "south", "no"],
    ["29", "48000", "-0.75", "north", "no"],
    ["62", "91000.25", "2.125", "east side", "yes"],
    ["45", "3000", "0.5", "south", "yes"],
    ["38", "67000", "3", "east side", "no"],
]
COLUMNS = ("age", "income", "dose", "région=north", "région=south")
CELLS = [(*map(Fraction, row[:3]), row[3] == "north", row[3] == "south") for row in ROWS]
LABELS = [1, -1, -1, 1, 1, -1]


def text(rows=(HEADER, *ROWS), separator=",", cell=str):
    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


def save(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def typed(row):
    return [float(cell) if cell[-1].isdigit() else cell for cell in row]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def matrix_rows(matrix):
    return [matrix.row(i) for i in range(matrix.shape[0])]


def assert_is_the_table(data, named=True):
    assert data.rows() == CELLS
    assert data.labels() == LABELS
    assert data.floats().tolist() == [list(map(float, row)) for row in CELLS]
    assert data.named == named
    if named:
        assert tuple(name.lower() for name in data.columns) == COLUMNS


def as_matrix(X):
    return encode_all(frame_table(X)).matrix if is_frame(X) else array_matrix(X)
