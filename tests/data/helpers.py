"""One small table, its exact contents, and ways to save it."""

import io
from collections.abc import Iterator
from fractions import Fraction

import openpyxl

from certron._design.families import Binary
from certron._design.outcome import Asked
from certron._design.reading import as_input, read_in_memory
from certron._design.rereading import features_of, locate_in, read_as_remembered
from certron._design.spec import Spec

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
    assert data.spec.named == named
    if named:
        assert tuple(name.lower() for name in data.columns) == COLUMNS


def as_matrix(X):
    """The features of X, whatever its labels would be."""
    X = list(X) if isinstance(X, Iterator) else X
    labels = [0] * (X.shape[0] if hasattr(X, "shape") else len(X))
    return read_in_memory(as_input(X, labels), Asked(takes_one_class=True)).matrix


def spec_of(*columns, **facts):
    return Spec(**{"columns": columns, "named": True, "family": Binary((0, 1)), **facts})


def load_features(X, model, **options):
    """X as `predict` reads it for a model of this data set, or of this spec."""
    return features_of(as_input(X, None, {}, options), getattr(model, "spec", model))


def load_again(X, spec, **options):
    """X with its labels, read as the spec remembers."""
    given = as_input(X, None, {}, options)
    return read_as_remembered(given, spec, lambda source: locate_in(source, spec, given).encoded())
