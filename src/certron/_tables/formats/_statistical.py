"""The files of Stata, SPSS and SAS, through pyreadstat."""

import io
import re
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
from certron._tables.reading import ModelLevels, Reading
from certron._tables.spelling import level_name
from certron.verified.errors import MissingExtraError

_NUMBERS = {"float": np.float32, "double": np.float64}  # and integers, which doubles hold


def read_statistical(
    content: bytes, reading: Reading, max_cells: int, levels: ModelLevels | None = None
) -> Grid:
    """A variable whose values all have labels is a category. A missing code is a missing value.

    For a saved model its `levels` decide instead, as a few new rows may hide an unlabelled code.
    """
    try:
        import pyreadstat
    except ImportError:
        raise MissingExtraError.needs(f"reading the format {reading.format}", "formats") from None
    sas = pyreadstat.read_xport if content.startswith(b"HEADER") else pyreadstat.read_sas7bdat
    readers: dict[Any, Any] = {"stata": pyreadstat.read_dta, "spss": pyreadstat.read_sav}
    read = readers.get(reading.format, sas)
    with reporting_damage(f"readable in the format {reading.format}", "save it again"):
        facts = read(io.BytesIO(content), metadataonly=True, output_format="dict")[1]
        check_size(facts.number_rows or 0, facts.number_columns, max_cells)
        values, facts = read(io.BytesIO(content), output_format="dict")
        rows = len(next(iter(values.values()), ()))
        if content.startswith(b"HEADER") and _is_cut_short(content, rows):
            raise ValueError("it is cut short")
    check_size(rows, len(values), max_cells)
    columns, declared = list[Cells](), dict[int, Declared]()
    for j, name in enumerate(values):
        cells = objects(values[name])
        present = {cell for cell in cells if cell == cell} - {None, ""}  # NaN differs from itself
        labels = _distinct(facts.variable_value_labels.get(name, {}))
        known, kind = dict(levels or ()).get(name), facts.readstat_variable_types[name]
        fits_model = known and known <= {*labels.values()}
        if labels and (present <= labels.keys() if levels is None else fits_model):
            texts = {code: labels.get(code, level_name(code)) for code in sorted(present)}
            cells = objects(map(texts.get, cells))
            declared[j] = Declared("category", tuple(texts.values()))
        elif kind != "string" and all(isinstance(cell, int | float) for cell in present):
            cells = cells.astype(_NUMBERS.get(kind, np.float64))
        columns.append(cells)
    grid = columns_grid(columns, rows, unique_names([*values], tidy=False))
    return replace(grid, declared=declared, lines=np.arange(1, rows + 1), reading=reading)


def _is_cut_short(transport: bytes, rows: int) -> bool:
    """SAS's transport file is made of 80-byte records, and from version 8 it counts its rows."""
    promised = re.search(rb"OBSV8 +HEADER RECORD!{7} *([0-9]+)", transport)
    return len(transport) % 80 > 0 or bool(promised and int(promised[1]) > rows)


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Codes that share a label, or have an empty one, are told apart by their numbers."""
    counts = Counter(labels.values())
    return {
        code: label if label and counts[label] == 1 else f"{label} ({level_name(code)})"
        for code, label in labels.items()
    }
