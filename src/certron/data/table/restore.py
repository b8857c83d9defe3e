"""From a `Dataset` back to a `Table`, with each category's indicators as one column again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from certron._support import Indices
from certron._support.csr import entry_rows
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.dataset import Dataset
from certron.data.table.cells import Cells, objects
from certron.data.table.encode import (
    level_codes,
    sources,
)
from certron.data.table.table import Table


def dataset_table(data: Dataset) -> Table:
    """A model may have other levels for the categories, or want them in its terms."""
    matrix, levels = data.matrix, dict(data.reading.levels)
    names, places = data.columns, np.arange(len(data.columns))  # -1 will stand for a category
    position = {name: j for j, name in enumerate(names if levels else ())}
    if levels:
        names = tuple(dict.fromkeys([*sources(names, data.reading.levels), *levels]))
        places = np.array([-1 if name in levels else position[name] for name in names], np.intp)
    table = (_sparse if isinstance(matrix, SparseMatrix) else _dense)(data, names, places)

    def cells(k: int) -> Cells:
        if (name := names[k]) not in levels:
            return table.cells(k)
        return objects(levels[name])[level_codes(matrix, position, name, levels[name])]

    return replace(table, cells=cells)


def _dense(data: Dataset, names: Sequence[str], places: Indices) -> Table:
    matrix, floats = data.matrix.dense(), np.full((len(data), len(names)), np.nan)
    for k, j in enumerate(places.tolist()):
        if j >= 0 and j not in matrix.exact:
            floats[:, k] = matrix.floats[:, j]

    def cells(k: int) -> Cells:
        return objects(matrix.column(j)) if (j := int(places[k])) in matrix.exact else floats[:, k]

    return Table(names, data.named, floats, cells)


def _sparse(data: Dataset, names: Sequence[str], places: Indices) -> Table:
    numeric = cast(SparseMatrix, data.matrix).transposed().take(places[places >= 0])
    listed = np.flatnonzero(places >= 0)[entry_rows(numeric.csr)], numeric.csr.indices
    stored = SparseMatrix.of_cells((len(names), len(data)), *listed, numeric.stored, numeric.long)
    texts, none = frozenset(np.flatnonzero(places < 0).tolist()), np.empty((len(data), 0))
    return Table(
        names, data.named, none, lambda k: objects(stored.row(k)), texts=texts, by_column=stored
    )
