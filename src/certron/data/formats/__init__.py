"""From a file's bytes to a `Table`, in whichever format it has."""

from dataclasses import replace

import numpy as np

from certron._support import InputError, option
from certron.data.formats._arff import looks_like_arff, read_arff
from certron.data.formats._authors import looks_like_authors, read_authors
from certron.data.formats._delimited import read_delimited
from certron.data.formats._libsvm import looks_like_libsvm, read_libsvm
from certron.data.formats._parquet import read_parquet
from certron.data.formats._xlsx import read_xlsx
from certron.data.formats.source import Source, skip_lines, to_utf8
from certron.data.reading import Request, made_up_names
from certron.data.table.table import Table

_READERS = {
    "delimited": read_delimited,
    "authors": read_authors,
    "libsvm": read_libsvm,
    "arff": read_arff,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
}
_BINARY = {b"PK\3\4": "xlsx", b"PAR1\x15": "parquet"}
_TEXT = {"arff": looks_like_arff, "authors": looks_like_authors, "libsvm": looks_like_libsvm}

# The options that only some formats have.
APPLIES = {
    "encoding": ("delimited", "authors", "libsvm", "arff"),
    "sheet": ("xlsx",),
    "separator": ("delimited",),
    "decimal": ("delimited", "xlsx", "parquet"),
    "header": ("delimited", "xlsx"),
    "skip_rows": ("delimited", "authors", "libsvm", "arff", "xlsx"),
}


def read_table(source: Source, request: Request) -> Table:
    """The table, whose `reading` says what was asked for or else guessed."""
    content, reading = source.content, request.reading
    format = reading.format or next((f for m, f in _BINARY.items() if content.startswith(m)), None)
    skipped: list[int] = []
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted Office file: save it as xlsx or CSV")
    if format not in _BINARY.values():
        content, encoding = to_utf8(content, reading.encoding)
        content, skipped = skip_lines(content, reading.skip_rows or 0)
        reading = replace(reading, encoding=encoding)
    format = format or next((name for name, test in _TEXT.items() if test(content)), "delimited")
    for name in sorted(request.explicit & APPLIES.keys()):
        if format not in APPLIES[name]:
            raise InputError(
                f"{option(name)} does not apply to the format {format}: leave it out, or choose "
                f"another {option('format')}"
            )
    decimal = reading.decimal if format in APPLIES["decimal"] else "."
    reading = replace(reading, format=format, decimal=decimal)
    table = _READERS[format](content, reading, request.max_cells)
    table.require_rows()
    if format in APPLIES["header"]:
        table = _without_margins(table)
    reading = replace(table.reading, header=table.named)
    return replace(table, skipped=(*skipped, *table.skipped), reading=reading)


def _without_margins(table: Table) -> Table:
    """Remove the columns that have neither a name nor a cell. With no header, only leading ones."""

    def is_empty(j: int) -> bool:
        cells = table.cells(j) if np.isnan(table.floats[0, j]) else np.ones(1)
        return all(cell in ("", b"") for cell in cells)

    every = range(len(table.names))
    if table.named:
        kept = [j for j in every if not (table.names[j] == f"Unnamed: {j}" and is_empty(j))]
    else:
        kept = list(every[next((j for j in every if not is_empty(j)), 0) :])
    if len(kept) == len(every) or not kept or (len(table) == 1 and not table.named):
        return table
    table = table.select(kept)
    if not table.named:
        return replace(table, names=made_up_names(len(kept)))
    first = "Unnamed: 0" if table.names[0] == f"Unnamed: {kept[0]}" else table.names[0]
    return table if first in table.names else replace(table, names=(first, *table.names[1:]))
