"""Features, labels and a regression's other columns, from memory, joined into one data set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from certron._support import InputError, option, plural
from certron._tables.limits import MAX_CELLS
from certron._tables.matrix import DenseMatrix
from certron._tables.sparse_matrix import SparseMatrix, stacked
from certron.data.convert import as_dataset, refuse_second_labels
from certron.data.dataset import Dataset
from certron.data.memory.arrays import array_cells
from certron.data.memory.frames import columns_table, declared_order, frame_table, is_frame
from certron.data.memory.labels import label_cells, label_name, warn_if_reordered
from certron.data.reading import Reading, Request
from certron.data.table.assemble import assemble
from certron.data.table.cells import Cells, objects
from certron.data.table.columns import read_complete_columns
from certron.data.table.labels import ANY_CLASSES
from certron.data.table.restore import dataset_table
from certron.data.table.roles import Roles, read_side
from certron.data.table.table import Table, unique_names


@dataclass(frozen=True, eq=False)
class Joined:
    """X, with the columns that came apart from it. A side is a column's name, or its values."""

    X: Any
    y: Any
    given: Mapping[str, Any]
    drop_missing: bool = False
    computed: tuple[tuple[str, Any], ...] = ()

    def with_columns(self, columns: Mapping[str, Any]) -> Self:
        return replace(self, computed=tuple(columns.items()))

    @property
    def sides(self) -> tuple[tuple[str, str], ...]:
        """Each side's column. Values that came apart go by the side's own name."""
        return tuple((side, v if isinstance(v, str) else side) for side, v in self.given.items())

    def dataset(self, label: str | None = None, roles: Roles | None = None) -> Dataset:
        """Its classes are as they come: none is yet the positive one."""
        X, picks_columns = self.X, roles or any(isinstance(v, str) for v in self.given.values())
        drops_rows = self.drop_missing and not isinstance(X, Dataset)
        if not (picks_columns or drops_rows or isinstance(X, Table)):
            return self._side_by_side()
        warn_if_reordered(X, self.y)
        if self.y is not None or label is None:
            label = self._label
        request = Request.of({"drop_missing": self.drop_missing}, Reading())
        table = replace(self.table, reading=request.reading)
        data = assemble(table, request, label, ANY_CLASSES, roles=roles or Roles(self.sides))
        if not isinstance(X, Dataset):
            return data
        reading = replace(X.reading, levels=data.reading.levels)
        left_out = X.left_out_columns + data.left_out_columns
        return replace(
            data,
            reading=reading,
            lines=X.lines,
            left_out_lines=X.left_out_lines,
            left_out_columns=left_out,
            notes=(),
        )

    def _side_by_side(self) -> Dataset:
        """With no column to pick out of X and no row to drop, X need not become a table."""
        X, y = self.X, self.y
        data = X if isinstance(X, Dataset) and y is None else as_dataset(X, y, ANY_CLASSES)
        table = self._apart(self.given, len(data))
        read_complete_columns(table, range(len(self.given)), may_drop=not isinstance(X, Dataset))
        sides = {side: read_side(table, j, side) for j, side in enumerate(self.given)}
        orders = {data.label: order} if (order := declared_order(y)) else {}
        return replace(data, sides=sides, orders=orders) if sides or orders else data

    @property
    def _label(self) -> str:
        refuse_second_labels(self.X, self.y)
        if isinstance(self.X, Dataset):
            return self.X.label
        if self.y is None:
            raise InputError("y is missing: give one label for each row of X, or a formula")
        label_cells(self.y)  # refuses a column's name, which only a side may be
        name = label_name(self.y)
        return unique_names([*self._features.names, name])[-1] if self._features.named else name

    @cached_property
    def _features(self) -> Table:
        X = self.X
        if isinstance(X, Table) or is_frame(X):
            return X if isinstance(X, Table) else frame_table(X)
        if isinstance(X, Dataset) or hasattr(X, "tocsr"):
            data = X if isinstance(X, Dataset) else as_dataset(X, np.zeros(X.shape[0]), ANY_CLASSES)
            table = dataset_table(data)
            categories = frozenset(map(table.names.index, dict(data.reading.levels)))
            return replace(table, categorical=categories, orders=data.orders)
        cells = array_cells(X, MAX_CELLS)
        return columns_table(list(cells.T), len(cells), None)

    @cached_property
    def table(self) -> Table:
        """X's columns, and after them all that came apart."""
        table, X = self._features, self.X
        apart = {side: values for side, values in self.given.items() if not isinstance(values, str)}
        if clash := [side for side in apart if table.named and side in table.names]:
            raise InputError(
                f"X has a column {clash[0]!r}: give {option(clash[0], clash[0])}, or rename it"
            )
        if isinstance(X, Dataset) or self.y is not None:
            apart[self._label] = objects(X.classes)[X.codes] if isinstance(X, Dataset) else self.y
        apart |= {name: cells for name, cells in self.computed if name not in table.names}
        return _beside(table, self._apart(apart, len(table))) if apart else table

    def _apart(self, columns: Mapping[str, Any], rows: int) -> Table:
        cells = [_column(name, values, rows) for name, values in columns.items()]
        orders = {
            name: order for name, values in columns.items() if (order := declared_order(values))
        }
        return replace(columns_table(cells, rows, tuple(columns)), orders=orders)

    def frame(self) -> Any:
        """The table for pandas, with its rows numbered."""
        import pandas

        if isinstance(self.X, pandas.DataFrame):
            return self.X.reset_index(drop=True)
        table = self.table
        return pandas.DataFrame(
            {
                name: pandas.Categorical(table.cells(j), table.orders.get(name))
                if j in table.categorical
                else pandas.Series(table.cells(j)).infer_objects()
                for j, name in enumerate(table.names)
            }
        )


def _column(name: str, values: Any, rows: int) -> Cells:
    try:
        cells = label_cells(values)
    except InputError:
        cells = objects([])
    if len(cells) != rows:
        raise InputError(
            f"{name} must hold one value for each of X's {plural(rows, 'row')}: give those, or a "
            "column's name"
        )
    return cells


def _beside(table: Table, more: Table) -> Table:
    width, by_column, floats = len(table.names), table.by_column, table.floats
    if by_column is None:
        floats = np.hstack([floats, more.floats])
    else:  # every cell of the new columns is yet to be read
        unread = DenseMatrix(np.full((len(more.names), len(table)), np.nan))
        by_column = SparseMatrix.of(stacked([by_column, unread]))
    return replace(
        table,
        names=(*table.names, *more.names),
        floats=floats,
        cells=lambda j: table.cells(j) if j < width else more.cells(j - width),
        long={**table.long, **{width + j: cells for j, cells in more.long.items()}},
        by_column=by_column,
        orders={**table.orders, **more.orders},
    )
