"""The files of Murphy, Gray and Stewart's CoqPerceptron, which have one value on each line."""

import re
from dataclasses import replace

import numpy as np

from certron._support import InputError, option, plural, rational, to_float
from certron._tables.cells import factorize, objects
from certron._tables.grid import Grid
from certron._tables.limits import check_size
from certron._tables.matrix import DenseMatrix, is_plain
from certron._tables.names import by_number
from certron._tables.reading import Reading

_COUNTS = re.compile(rb"\s*+([0-9]{1,30})[ \t]*+\n\s*+([0-9]{1,30})[ \t]*+\n")
_FIRST_ROW = re.compile(rb"\s*+(?:[01][ \t]*+\n|\Z)")


def looks_like_authors(text: bytes) -> bool:
    counts = _COUNTS.match(text)
    return bool(counts and _FIRST_ROW.match(text, counts.end()))


def read_authors(text: bytes, reading: Reading, max_cells: int) -> Grid:
    """The number of rows, the number of features, and then each row's label and features."""
    if not (counts := _COUNTS.match(text)):
        raise InputError(
            "the authors' format starts with the numbers of rows and of features, each on its "
            f"own line: correct the file, or choose another {option('format')}"
        )
    rows, features = int(counts[1]), int(counts[2])
    check_size(rows, features + 1, max_cells)
    stripped = list(map(bytes.strip, text.split(b"\n")))
    lines = np.flatnonzero(list(map(bool, stripped)))[2:] + 1
    if len(lines) != rows * (features + 1):
        raise InputError(
            f"the first two lines promise {plural(rows, 'row')} of a label and "
            f"{plural(features, 'feature')}, which is {plural(rows * (features + 1), 'value')}, "
            f"and {len(lines):,} follow: correct the file, or choose another {option('format')}"
        )
    values, codes = factorize(objects(filter(None, stripped))[2:])
    numbers = []
    for k, value in enumerate(objects(values)):
        try:
            numbers.append(rational(value.decode()))
        except InputError as error:
            raise InputError(f"line {lines[(codes == k).argmax()]}: {error}") from None
    codes = np.roll(codes.reshape(rows, features + 1), -1, axis=1)  # the label goes last
    floats = np.array([to_float(x) if is_plain(x) else np.nan for x in numbers])[codes]
    exact, names = objects(numbers), by_number(features)
    grid = Grid(names, False, DenseMatrix(floats), lambda j: exact[codes[:, j]], "written")
    return replace(grid, later_names=("label",), lines=lines[:: features + 1], reading=reading)
