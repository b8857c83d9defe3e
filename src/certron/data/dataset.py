"""A labelled data set with exact features."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._design.rows import DenseRows
from certron._design.sparse_rows import table_rows
from certron._moved import opened_matrix
from certron._support import Bools, Floats, Indices, Vector, plural, public, show
from certron._tables.matrix import Matrix, refuse_flushed
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.reading import TableSpec
from certron.data.table.labels import all_but


@public("certron.data")
@dataclass(frozen=True, eq=False, repr=False)
class Dataset(TableSpec):
    """Exact features and two-sided labels. It may stand in for `(X, y)` in every function.

    Get one from `load` or `separable`. Public are `len`, the methods `rows`, `floats` and `labels`,
    and these attributes; the rest may change.

    Attributes:
        columns: The features' names. A category's indicator is named `column=level`.
        label: The name of the label column.
        classes: The distinct labels, sorted.
        positive: The class that counts as +1.
        negative: The other class, or a name for all the others.
        lines: Each row's line in its file, from 1, or None if there was no file.
        left_out_columns: The file's columns that are neither features nor the label.
        left_out_lines: The lines, other than blank ones and the header, that gave no row.
        notes: Each guess made while reading, one line each.
    """

    matrix: Matrix
    codes: Indices  # each row's index into `classes`
    classes: tuple[object, ...]
    lines: Indices | None = None
    left_out_columns: tuple[str, ...] = ()
    left_out_lines: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    sides: Mapping[str, Indices] = field(default_factory=dict)  # as `read_side` gives them
    orders: Mapping[str, tuple[object, ...]] = field(default_factory=dict)  # of declared levels

    def __getstate__(self) -> dict[str, Any]:
        matrix, cached = self.matrix, ("_questions", "is_positive")
        state = {name: v for name, v in super().__getstate__().items() if name not in cached}
        if isinstance(matrix, SparseMatrix):
            entries = matrix.csr.indptr, matrix.csr.indices, matrix.stored, matrix.shape[1]
            return state | {"matrix": [entries, matrix.long, matrix.max_cells]}
        return state | {"matrix": (matrix.dense().floats, matrix.dense().exact)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = state | {"matrix": opened_matrix(state["matrix"])}
        super().__setstate__({"sides": {}, "orders": {}} | state)

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        positives = int(self.is_positive.sum())
        return (
            f"<Dataset: {plural(len(self), 'row')}, {plural(len(self.columns), 'feature')}; "
            f"{positives:,} positive ({show(self.positive)}), "
            f"{len(self) - positives:,} negative ({show(self.negative)})>"
        )

    @property
    def negative(self) -> object:
        """The other class, or a name for all the others."""
        others = [label for label in self.classes if label != self.positive]
        return others[0] if len(others) == 1 else all_but(self.positive)

    def rows(self) -> list[Vector]:
        """The features as exact rationals."""
        return list(map(self.matrix.dense().row, range(len(self))))

    def floats(self) -> Floats:
        """The features as a new array of the nearest doubles."""
        return self.matrix.dense().floats.copy()

    def labels(self) -> list[int]:
        """+1 for each row of the positive class, and -1 for each other row."""
        signs: list[int] = np.where(self.is_positive, 1, -1).tolist()
        return signs

    def description(self) -> dict[str, Any]:
        """What an answer says of the data that it is about."""
        names = ("columns", "label", "positive", "negative", "left_out_columns", "left_out_lines")
        return {name: getattr(self, name) for name in names} | {"rows": len(self)}

    def dense(self) -> Self:
        """The same data, stored densely. A large sparse table is refused."""
        is_sparse = isinstance(self.matrix, SparseMatrix)
        return replace(self, matrix=self.matrix.dense()) if is_sparse else self

    def examples(self, intercept: bool) -> DenseRows:
        """The rows z for code that needs a dense table. A large sparse one is refused."""
        if isinstance(self.matrix, SparseMatrix):
            refuse_flushed(self.matrix.stored)
            return DenseRows(self.matrix.dense(), self.is_positive, bool(intercept))
        rows = self.question(intercept).rows
        assert isinstance(rows, DenseRows)
        return rows

    def question(self, intercept: bool) -> SearchQuestion:
        """The rows z as they are stored, dense or sparse.

        It is the same object at each call, so that a checked claim can be traced to this data.
        """
        bias, positive = bool(intercept), self.is_positive
        return self.kept(
            bias, lambda: SearchQuestion(table_rows(self.matrix, bias, positive), bias, positive)
        )

    def kept(self, key: Hashable, make: Callable[[], SearchQuestion]) -> SearchQuestion:
        """The question that was first made for this key."""
        refuse_flushed(self.matrix.stored)
        return self._questions.get(key) or self._questions.setdefault(key, make())

    @cached_property
    def is_positive(self) -> Bools:
        return np.asarray(self.codes == self.classes.index(self.positive))

    @cached_property
    def _questions(self) -> dict[Hashable, SearchQuestion]:
        return {}
