"""From a file's bytes to a `Table`, in whichever format it has."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from certron._support import InputError, option, show
from certron._tables.files import File, skip_lines, to_utf8
from certron._tables.formats._arff import looks_like_arff, read_arff
from certron._tables.formats._authors import looks_like_authors, read_authors
from certron._tables.formats._delimited import read_delimited
from certron._tables.formats._libsvm import looks_like_libsvm, read_libsvm
from certron._tables.formats._parquet import read_parquet
from certron._tables.formats._statistical import read_statistical
from certron._tables.formats._xlsx import read_xlsx
from certron._tables.grid import Grid, typed_table
from certron._tables.names import by_number, name_at
from certron._tables.reading import SEPARATORS, Reading, Request
from certron._tables.table import Table

_READERS: dict[str, Callable[[bytes, Reading, int], Grid]] = {
    "delimited": read_delimited,
    "authors": read_authors,
    "libsvm": read_libsvm,
    "arff": read_arff,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
    **dict.fromkeys(("stata", "spss", "sas"), read_statistical),
}
_BINARY = {  # how the files of each start
    "xlsx": rb"PK\x03\x04",
    "parquet": rb"PAR1\x15",
    "stata": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    "spss": rb"\$FL[23]",
    "sas": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
}
_TEXT = {"arff": looks_like_arff, "authors": looks_like_authors, "libsvm": looks_like_libsvm}

# The options that only files have, and the formats that have each. All but the last are guessed.
_APPLIES = {
    "format": tuple(_READERS),
    "encoding": ("delimited", "authors", "libsvm", "arff"),
    "sheet": ("xlsx",),
    "separator": ("delimited",),
    "decimal": ("delimited", "xlsx", "parquet"),
    "all_digits": ("delimited",),
    "header": ("delimited", "xlsx"),
    "skip_rows": ("delimited", "authors", "libsvm", "arff", "xlsx"),
}
FILE_OPTIONS = frozenset(_APPLIES)


def read_table(file: File, request: Request) -> Table:
    """The file's table, whose request has every guess that a later reading should repeat."""
    grid = _read_grid(file.content, request)
    found, asked = grid.reading, request.reading
    table = typed_table(grid, replace(request, reading=found))
    # These two guesses need no evidence, so they are better made afresh for each file.
    decimal = "," if found.decimal == "," else asked.decimal
    kept = replace(found, encoding=asked.encoding, decimal=decimal, header=grid.named)
    guesses = None if file.is_bundled else _settings(replace(found, header=grid.named), request)
    return replace(table, request=replace(request, reading=kept), guesses=guesses)


def _read_grid(content: bytes, request: Request) -> Grid:
    reading, skipped = request.reading, list[int]()
    format = reading.format or next((f for f in _BINARY if re.match(_BINARY[f], content)), None)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted Office file: save it as xlsx or CSV")
    if format not in _BINARY:
        content, encoding = to_utf8(content, reading.encoding)
        content, skipped = skip_lines(content, reading.skip_rows or 0)
        reading = replace(reading, encoding=encoding)
    format = format or next((name for name, test in _TEXT.items() if test(content)), "delimited")
    for name in sorted(request.explicit & FILE_OPTIONS):
        if format not in _APPLIES[name]:
            raise InputError(
                f"{option(name)} does not apply to the format {format}: leave it out, or choose "
                f"another {option('format')}"
            )
    decimal = reading.decimal if format in _APPLIES["decimal"] else "."
    read = _READERS[format]
    if read is read_libsvm:
        read = partial(read_libsvm, indices=request.indices)
    elif read is read_statistical:
        read = partial(read_statistical, levels=request.levels)
    grid = read(content, replace(reading, format=format, decimal=decimal), request.max_cells)
    if 0 in grid.numbers.shape:
        raise InputError("there are no rows: give a table with one row for each example")
    if format in _APPLIES["header"]:
        grid = _without_margins(grid)
    return replace(grid, skipped=(*skipped, *grid.skipped))


def _without_margins(grid: Grid) -> Grid:
    """Remove the columns that have neither a name nor a cell. With no header, only leading ones."""

    def is_empty(j: int) -> bool:
        cells = grid.cells(j) if np.isnan(grid.numbers.stored[0, j]) else np.ones(1)
        return all(cell in ("", b"") for cell in cells)

    every = range(len(grid.names))
    if grid.named:
        kept = [j for j in every if not (grid.names[j] == f"Unnamed: {j}" and is_empty(j))]
    else:
        kept = list(every[next((j for j in every if not is_empty(j)), 0) :])
    if len(kept) == len(every) or not kept or (grid.numbers.shape[0] == 1 and not grid.named):
        return grid
    names = [name_at(grid.names, j) for j in kept]
    if names[0] == f"Unnamed: {kept[0]}" and "Unnamed: 0" not in names:
        names[0] = "Unnamed: 0"
    return replace(
        grid,
        names=tuple(names) if grid.named else by_number(len(kept)),
        numbers=grid.numbers.select(kept),
        cells=lambda k: grid.cells(kept[k]),
    )


def _settings(found: Reading, request: Request) -> tuple[tuple[str, str], ...]:
    """Each setting that the caller did not give: "guessed" or "remembered", and name=value."""
    values = {
        "format": found.format,
        "encoding": found.encoding,
        "sheet": show(found.sheet),
        "separator": next((name for name in SEPARATORS if SEPARATORS[name] == found.separator), ""),
        "decimal": "','" if found.decimal == "," else None,
        "all_digits": "no" if found.all_digits is False else None,
        "header": "yes" if found.header else "no",
    }
    return tuple(
        ("guessed" if getattr(request.reading, name) is None else "remembered", f"{name}={value}")
        for name, value in values.items()
        if value and found.format in _APPLIES[name] and name not in request.explicit
    )
