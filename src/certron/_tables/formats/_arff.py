"""Weka's ARFF, dense or sparse. SciPy's reader would round the numbers."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from certron._support import Indices, InputError, fold, option, show, some
from certron._tables.cells import Cells, factorize, objects, require_number, text_of
from certron._tables.formats._layout import Record, fit_to_width
from certron._tables.formats._pairs import ListedCells, keeps_pairs, pairs_grid
from certron._tables.formats._texts import columns_of, one_column, read_column, text_grid
from certron._tables.grid import Declared, Grid
from certron._tables.limits import check_size
from certron._tables.names import unique_names
from certron._tables.reading import Reading

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"""(?:{_QUOTED}|[^\s,'"%{{}}])++|%.*|\S""")
_START = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+@(?:relation|attribute)\b", re.IGNORECASE)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


class _Attribute(NamedTuple):
    name: str
    is_text: bool
    levels: dict[str, str]  # of a nominal attribute, by their own and by their folded text


def looks_like_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes, reading: Reading, max_cells: int) -> Grid:
    stripped = enumerate(map(str.strip, text.decode().split("\n")), 1)
    content = [(line, row) for line, row in stripped if row]
    start = next((k for k, (_, row) in enumerate(content) if row[:5].lower() == "@data"), None)
    if start is None:
        raise InputError(f"there is no @data line: add it, or choose another {option('format')}")
    head = ((n, row) for n, row in content[:start] if not re.match("(?i)%|@relation", row))
    attributes = [_attribute(line, row) for line, row in head]
    if not attributes:
        raise InputError("there is no @attribute line: declare each column above @data")
    data = {line: row for line, row in content[start + 1 :] if row[0] != "%"}
    names, lines = [each.name for each in attributes], np.array(list(data), dtype=np.intp)
    listed = sum(row.count(",") + 1 if row[0] == "{" else len(names) for row in data.values())
    sparse = keeps_pairs((len(data), len(names)), listed, reading, max_cells)
    sparse &= any(row[0] == "{" for row in data.values())
    nominal = {j: attribute.levels for j, attribute in enumerate(attributes) if attribute.levels}
    declared = {j: Declared("category") for j, each in enumerate(attributes) if each.is_text}
    declared |= {j: Declared("category", (*dict.fromkeys(nominal[j].values()),)) for j in nominal}
    # A sparse row leaves out zeros, and the zero of a nominal attribute is its first value.
    zeros = [next(iter(attribute.levels.values()), "0") for attribute in attributes]
    rows = (_row(line, row, len(names), nominal) for line, row in data.items())
    if sparse and not {*zeros} & {"?", *(reading.missing or ())}:
        grid = _sparse_grid([*rows], zeros, lines, reading, max_cells)
    else:
        check_size(len(data), len(names), max_cells)
        full = (list(map(row.get, range(len(names)), zeros)) for row in rows)
        grid = text_grid(columns_of(full, len(names), max_cells), names, lines, reading)
    for j in np.flatnonzero(np.isnan(grid.numbers.take(slice(1)).dense().floats)).tolist():
        if j not in declared:  # or a column of words would pass for a category
            require_number(grid.cells(j)[0].decode(), f"line {lines[0]}, column {show(names[j])}")
    return replace(
        grid,
        names=unique_names(names, tidy=False),
        named=True,
        cells=lambda j: _as_declared(grid.cells(j)) if j in declared else grid.cells(j),
        declared=declared,
        skipped=tuple(line for line, _ in content[start + 1 :] if line not in data),
    )


def _sparse_grid(
    rows: list[dict[int, str]], zeros: list[str], lines: Indices, reading: Reading, max_cells: int
) -> Grid:
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    columns = np.array([j for row in rows for j in row], np.intp)
    texts = one_column([cell for row in rows for cell in row.values()])
    texts = read_column(texts, ".", values := np.empty(len(texts)))
    pairs, blanks = ListedCells(owners, columns, texts, values), dict(enumerate(zeros))
    return pairs_grid(len(zeros), lines, pairs, reading, max_cells, sparse=True, blanks=blanks)


def _as_declared(cells: Cells) -> Cells:
    """The values as text, or as ints where they are written as such."""
    texts, codes = factorize(cells)
    return objects(int(t) if _INTEGER.fullmatch(t) else t for t in map(text_of, texts))[codes]


def _attribute(line: int, row: str) -> _Attribute:
    if found := _ATTRIBUTE.fullmatch(row):
        name, kind = _unquote(found[1]), found[2].lower()
        if kind.startswith("{") and (tokens := _tokens(line, found[2]))[-1] == "}" != tokens[1]:
            levels = [_unquote(" ".join(words)) for words in _cells(tokens[1:-1])]
            spellings = {spell(level): level for spell in (str, fold) for level in levels}
            return _Attribute(name, True, spellings | {level: level for level in levels})
        if kind.startswith(("numeric", "real", "integer", "string", "date")):
            return _Attribute(name, kind.startswith(("string", "date")), {})
    raise InputError(
        f"line {line}: {show(row)} is not an attribute that can be read. Write @attribute, a "
        "name, and numeric, string, date or a list of values in braces"
    )


def _tokens(line: int, row: str) -> list[str]:
    """Words, commas and braces, up to any comment."""
    tokens = [token for token in _TOKEN.findall(row) if token[0] != "%"]
    if "'" in tokens or '"' in tokens:
        raise InputError(f"line {line}: a quotation mark is not closed. Close it")
    return tokens


def _cells(tokens: list[str]) -> list[list[str]]:
    """The words between commas. Where there is no comma, blanks part the cells."""
    if "," not in tokens:
        return [[token] for token in tokens]
    commas = [-1, *(k for k, token in enumerate(tokens) if token == ","), len(tokens)]
    return [tokens[before + 1 : after] for before, after in pairwise(commas)]


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1]).strip()
    return cell


def _row(line: int, row: str, width: int, nominal: dict[int, dict[str, str]]) -> dict[int, str]:
    """The cells that a row lists, by their columns."""
    tokens = _tokens(line, row)
    if tokens[0] == "{" and tokens[-1] == "}":
        cells = _sparse_row(line, tokens[1:-1], width)
    else:
        given, words = list(map(" ".join, _cells(tokens))), [t for t in tokens if t != ","]
        if len(given) < len(words) == width and all(given):  # commas and blanks, mixed
            given = words
        cells = dict(enumerate(fit_to_width(Record(line, list(map(_unquote, given))), width)))
    for j in sorted(cells.keys() & nominal.keys()):
        levels = nominal[j]
        level = levels.get(cells[j]) or levels.get(fold(cells[j]))
        if level is None and cells[j] != "?":
            raise InputError(
                f"line {line}, column {j + 1}: {show(cells[j])} is not among the declared values "
                f"{some([*dict.fromkeys(levels.values())])}. Correct it, or declare it"
            )
        cells[j] = level or cells[j]
    return cells


def _sparse_row(line: int, tokens: list[str], width: int) -> dict[int, str]:
    cells: dict[int, str] = {}
    pairs = [tokens[k : k + 2] for k in range(0, len(tokens), 2)]
    for index, *words in filter(None, _cells(tokens) if "," in tokens else pairs):
        value = " ".join(words)
        j = int(index) if re.fullmatch(r"[0-9]{1,12}", index) else width
        if j >= width or j in cells or not value:
            raise InputError(
                f"line {line}: {show(f'{index} {value}')} is not a new index below {width:,} "
                "and a value. Correct it"
            )
        cells[j] = _unquote(value)
    return cells
