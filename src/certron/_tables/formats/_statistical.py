"""The files of Stata, SPSS and SAS, through pyreadstat."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from certron._tables.arrays import columns_grid
from certron._tables.cells import Cells, objects
from certron._tables.files import reporting_damage
from certron._tables.grid import Declared, Grid
from certron._tables.limits import check_size
from certron._tables.names import unique_names
from certron._tables.reading import Reading
from certron._tables.spelling import level_name
from certron.verified.errors import MissingExtraError

_NUMBERS = {"float": np.float32, "double": np.float64}  # and integers, which doubles hold


def read_statistical(content: bytes, reading: Reading, max_cells: int) -> Grid:
    """A variable whose values all have labels is a category. A missing code is a missing value."""
    try:
        import pyreadstat
    except ImportError:
        raise MissingExtraError.needs(f"reading the format {reading.format}", "formats") from None
    sas = pyreadstat.read_xport if content.startswith(b"HEADER") else pyreadstat.read_sas7bdat
    readers: dict[Any, Any] = {"stata": pyreadstat.read_dta, "spss": pyreadstat.read_sav}
    read = readers.get(reading.format, sas)
    with reporting_damage(f"readable in the format {reading.format}", "save it again"):
        if content.startswith(b"HEADER") and len(content) % 80:  # it does not count its rows
            raise ValueError("its last record is cut short")
        facts = read(io.BytesIO(content), metadataonly=True, output_format="dict")[1]
        check_size(facts.number_rows or 0, facts.number_columns, max_cells)
        values, facts = read(io.BytesIO(content), output_format="dict")
    columns, declared = list[Cells](), dict[int, Declared]()
    for j, name in enumerate(values):
        cells = objects(values[name])
        present = {cell for cell in cells if cell == cell} - {None, ""}  # NaN differs from itself
        labels = _distinct(facts.variable_value_labels.get(name, {}))
        if labels and present <= labels.keys():
            cells = objects(map(labels.get, cells))
            declared[j] = Declared("category", tuple(labels[code] for code in sorted(present)))
        elif all(isinstance(cell, int | float) for cell in present):
            cells = cells.astype(_NUMBERS.get(facts.readstat_variable_types[name], np.float64))
        columns.append(cells)
    rows = len(columns[0]) if columns else 0
    check_size(rows, len(columns), max_cells)
    grid = columns_grid(columns, rows, unique_names([*values], tidy=False))
    return replace(grid, declared=declared, lines=np.arange(1, rows + 1), reading=reading)


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Codes that share a label, or have an empty one, are told apart by their numbers."""
    counts = Counter(labels.values())
    return {
        code: label if label and counts[label] == 1 else f"{label} ({level_name(code)})"
        for code, label in labels.items()
    }
