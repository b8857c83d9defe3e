"""Weka's ARFF, dense or sparse. SciPy's reader would round the numbers."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certron._support import InputError
from certron._support.text import fold, option, show, some
from certron.data._limits import check_size
from certron.data._table import Table
from certron.data.formats._grid import Grid
from certron.data.formats._layout import Record, fit
from certron.data.reading import Reading

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_CELL = re.compile(rf"""\s*+((?:{_QUOTED}|[^,'"%])*+)(,|%.*|$)""")
_START = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+@(?:relation|attribute)\b", re.IGNORECASE)


class _Attribute(NamedTuple):
    name: str
    levels: dict[str, str] | None  # of a nominal attribute, by their folded text


def looks_like_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes, reading: Reading, max_cells: int) -> Table:
    stripped = enumerate(map(str.strip, text.decode().split("\n")), 1)
    content = [(line, row) for line, row in stripped if row]
    start = next((k for k, (_, row) in enumerate(content) if row[:5].lower() == "@data"), None)
    if start is None:
        raise InputError(f"there is no @data line: add it, or choose another {option('format')}")
    attributes = [
        _attribute(line, row)
        for line, row in content[:start]
        if not row[:9].lower().startswith(("%", "@relation"))
    ]
    if not attributes:
        raise InputError("there is no @attribute line: declare each column above @data")
    data = [(line, row) for line, row in content[start + 1 :] if row[0] != "%"]
    check_size(len(data), len(attributes), max_cells)
    nominal = {j: levels for j, (_, levels) in enumerate(attributes) if levels is not None}
    # A sparse row leaves out zeros, and the zero of a nominal attribute is its first value.
    zeros = ["0" if levels is None else next(iter(levels.values())) for _, levels in attributes]
    rows = (_row(line, row, zeros, nominal) for line, row in data)
    table = Grid.of_rows(rows, len(attributes), max_cells).table(
        [attribute.name for attribute in attributes],
        np.array([line for line, _ in data], dtype=np.intp),
        replace(reading, decimal="."),
    )
    comments = tuple(line for line, row in content[start + 1 :] if row[0] == "%")
    return replace(table, categorical=frozenset(nominal), skipped=comments)


def _attribute(line: int, row: str) -> _Attribute:
    if found := _ATTRIBUTE.fullmatch(row):
        name, kind = _unquote(found[1]), found[2]
        if kind.startswith("{") and "}" in kind:
            levels = map(_unquote, _split(line, kind[1 : kind.rindex("}")]))
            return _Attribute(name, {fold(level): level for level in levels})
        if kind.lower().startswith(("numeric", "real", "integer", "string", "date")):
            return _Attribute(name, None)
    raise InputError(
        f"line {line}: {show(row)} is not an attribute that can be read. Write @attribute, a "
        "name, and numeric, string, date or a list of values in braces"
    )


def _split(line: int, row: str) -> list[str]:
    if not any(mark in row for mark in "'\"%"):
        return list(map(str.strip, row.split("," if "," in row else "\t")))
    cells, position = [], 0
    while found := _CELL.match(row, position):
        cells.append(found[1].strip())
        if found[2] != ",":
            return cells
        position = found.end()
    raise InputError(f"line {line}: a quotation mark is not closed. Close it")


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1]).strip()
    return cell


def _row(line: int, row: str, zeros: list[str], nominal: dict[int, dict[str, str]]) -> list[str]:
    if row.startswith("{") and row.endswith("}"):
        cells = _sparse_row(line, row[1:-1], zeros)
    else:
        cells = fit(Record(line, list(map(_unquote, _split(line, row)))), len(zeros))
    for j, levels in nominal.items():
        if cells[j] != "?" and fold(cells[j]) not in levels:
            raise InputError(
                f"line {line}, column {j + 1}: {show(cells[j])} is not among the declared values "
                f"{some([*levels.values()])}. Correct it, or declare it"
            )
    return cells


def _sparse_row(line: int, row: str, zeros: list[str]) -> list[str]:
    cells, seen = zeros.copy(), set()
    for entry in filter(None, _split(line, row.replace("\t", " "))):
        index, _, value = entry.partition(" ")
        j = int(index) if re.fullmatch(r"[0-9]{1,12}", index) else len(zeros)
        if j >= len(zeros) or j in seen or not value:
            raise InputError(
                f"line {line}: {show(entry)} is not a new index below {len(zeros):,} and a value. "
                "Correct it"
            )
        cells[j] = _unquote(value.strip())
        seen.add(j)
    return cells
