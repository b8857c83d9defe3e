"""A small made-up table with the same columns, levels and classes as a table in shards.

It goes through the code for tables in memory, which so decides for both kinds what is a category,
which level is left out, and which class is positive.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from certron._support import fold, show
from certron.data.memory.frames import columns_table
from certron.data.reading import Reading
from certron.data.shards.survey import Column, Survey
from certron.data.table.cells import Cells, objects
from certron.data.table.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class _Specimen(Table):
    survey: Survey

    def place(self, i: int, j: int) -> str:
        home = self.survey.columns[self.names[j]].homes.get(self.cells(j)[i])
        return f"{home}, " * bool(home) + f"column {show(self.names[j])}"

    def advice(self, name: str, value: object, otherwise: str) -> str:
        return self.survey.advice(name, value, otherwise)


def specimen(survey: Survey, reading: Reading, sides: Collection[str] = ()) -> Table:
    """Its rows are made up. The columns in `sides` hold 1, as each row's own is judged later."""
    most = max(len(column.counts) for column in survey.columns.values())
    height = max(most, min(sum(survey.heights), 2 * most + 2))  # so no level looks like a row name
    cells = [
        np.ones(height) if name in sides else _cells(column, height)
        for name, column in survey.columns.items()
    ]
    table = columns_table(cells, height, tuple(survey.columns))
    declared = frozenset(
        j for j, column in enumerate(survey.columns.values()) if column.is_declared
    )
    facts: dict[str, Any] = vars(table) | {"texts": declared, "categorical": declared}
    facts["named"] = survey.named
    facts |= {"lines": np.arange(1, height + 1) if survey.in_files else None, "reading": reading}
    facts["orders"] = {name: c.order for name, c in survey.columns.items() if c.order}
    return _Specimen(**facts, survey=survey)


def _cells(column: Column, height: int) -> Cells:
    """Each value, the commonest first. Of several spellings, the commonest is there twice."""
    if column.nested:
        return objects(column.nested * height)
    counts = column.counts
    values = sorted(counts, key=lambda value: (-counts[value], str(value))) or [0]
    spellings: dict[str, list[object]] = {}
    for value in values:
        spellings.setdefault(fold(str(value)), []).append(value)
    values += [alike[0] for alike in spellings.values() if len(alike) > 1]
    values = (values + values[:1] * height)[:height]
    return np.array(values) if all(type(value) is float for value in values) else objects(values)
