"""A table in memory, in the terms of a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._design.digest import RowHashes
from certron._design.families import Binary, Family, Inequalities, Variables
from certron._design.origin import Origin
from certron._design.plain_forms import dataset_from, dataset_state
from certron._design.rows import DenseRows
from certron._design.spec import Encoded, Spec
from certron._design.terms import Design, Term
from certron._released import upgraded_dataset
from certron._support import Bools, Floats, Indices, Vector, listing, plural, public, show
from certron._tables.category import Category
from certron._tables.limits import MAX_CELLS
from certron._tables.matrix import Matrix, refuse_flushed
from certron._tables.names import Names, spelt_out
from certron._tables.tally import FirstRows

T = TypeVar("T")


@public("certron.data")
@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Exact features and two-sided labels. It may stand in for `(X, y)` in every function.

    Get one from `load` or `separable`. Public are `len`, the methods `rows`, `floats` and `labels`,
    and these attributes; the rest may change.

    Attributes:
        columns: The features' names. A category's indicator is named `column=level`.
        label: The name of the label column.
        classes: The distinct labels, as declared or sorted.
        positive: The class that counts as +1.
        negative: The other class, or a name for all the others.
        lines: Each row's line in its file, from 1, or None if there was no file.
        left_out_columns: The file's columns that are neither features nor the label.
        left_out_lines: The lines, other than blank ones and the header, that gave no row.
        notes: Each guess made while reading, one line each.
    """

    spec: Spec
    cells: Encoded
    origin: Origin = field(default_factory=Origin)
    max_cells: int = MAX_CELLS
    storage: Literal["as suits", "dense", "reference"] = "as suits"  # the last has no primitive
    offsets: tuple[int, int] | None = None  # as a part of shards: its first row, and its first z

    @classmethod
    def of_matrix(
        cls, matrix: Matrix, labels: Category, positive: int, columns: Names, **facts: Any
    ) -> "Dataset":
        """Rows that need no reading. `positive` is a position among the labels' levels."""
        family = Binary.against_rest(labels.levels, positive)
        spec = Spec(columns=columns, family=family, against_rest=len(labels.levels) != 2, **facts)
        y = (labels.codes == positive).astype(np.intp)
        return cls(spec, Encoded(matrix, {}, y, {}, labels), Origin(has_chosen_positive=True))

    def __getstate__(self) -> dict[str, Any]:
        return dataset_state(self.spec, self.cells, self.matrix, self.origin)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Dataset(*dataset_from(upgraded_dataset(state)))))

    def __len__(self) -> int:
        return self.cells.numbers.shape[0]

    def __repr__(self) -> str:
        positives = int(self.is_positive.sum())
        return (
            f"<Dataset: {plural(len(self), 'row')}, {plural(len(self.spec.columns), 'feature')}; "
            f"{positives:,} positive ({show(self.positive)}), "
            f"{len(self) - positives:,} negative ({show(self.negative)})>"
        )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return spelt_out(self.spec.columns)

    @property
    def label(self) -> str:
        return self.spec.label

    @property
    def classes(self) -> tuple[object, ...]:
        return self.cells.labels.levels if self.cells.labels else self.spec.family.classes

    @property
    def positive(self) -> object:
        return self.spec.positive

    @property
    def negative(self) -> object:
        return self.spec.negative

    @property
    def lines(self) -> Indices | None:
        return self.origin.lines

    @property
    def left_out_columns(self) -> tuple[str, ...]:
        return self.origin.left_out_columns

    @property
    def left_out_lines(self) -> Sequence[int]:
        return self.origin.left_out_lines

    @property
    def notes(self) -> tuple[str, ...]:
        return self.origin.notes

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

    @cached_property
    def is_positive(self) -> Bools:
        return np.asarray(self.cells.y == max(1, len(self.spec.family.classes) - 1))

    @cached_property
    def matrix(self) -> Matrix:
        """The features, with each category as its indicators."""
        if self.spec.levels:
            return self.matrix_of(self.spec.column_terms)
        return self._stored(self.cells.numbers)

    @cached_property
    def design(self) -> Matrix:
        """The model's columns: its terms, or else the features."""
        return self.matrix if self.spec.terms is None else self.matrix_of(self.spec.terms)

    def matrix_of(self, terms: Sequence[Term]) -> Matrix:
        numbers, codes, *_ = self.cells
        parts = self.spec.numeric, numbers, dict(self.spec.levels), codes, self.max_cells
        return self._stored(Design(*parts, self.storage != "reference").matrix(terms))

    def _stored(self, matrix: Matrix) -> Matrix:
        return matrix if self.storage == "as suits" else matrix.dense()

    @cached_property
    def question(self) -> SearchQuestion:
        """The rows z. It is always the same object, so a checked claim can be traced to it."""
        refuse_flushed(self.design.stored)
        groups = {"groups": self.cells.groups(self.spec.absorbed)} if self.spec.absorbed else {}
        sides = {**self.cells.sides, **groups}
        table = Variables(self.design, self.spec.intercept, self.cells.y, sides)
        family = self.spec.family
        return (family.reference_question if self.storage == "reference" else family.question)(
            table
        )

    def examples(self, intercept: bool) -> DenseRows:
        """The rows label · (1, x), for code that needs them dense. Too many cells are refused."""
        refuse_flushed(self.matrix.stored)
        return DenseRows(self.matrix.dense(), self.is_positive, bool(intercept))

    def dense(self) -> "Dataset":
        """The same data, stored densely. A large sparse table is refused."""
        return self if self.matrix is self.matrix.dense() else replace(self, storage="dense")

    def for_model(
        self, *, intercept: bool | None = None, family: Family | None = None
    ) -> "Dataset":
        """The same data with or without an intercept, or in another family on the same classes."""
        intercept = self.spec.intercept if intercept is None else bool(intercept)
        spec = replace(self.spec, intercept=intercept, family=family or self.spec.family)
        if spec == self.spec:
            return self
        vars(other := self.under(spec))["matrix"] = self.matrix
        return other

    def under(self, spec: Spec) -> "Dataset":
        """The same cells, for a spec with the same columns."""
        cells = self.cells
        if cells.labels and (spec.family.classes, spec.sides) != (
            self.spec.family.classes,
            self.spec.sides,
        ):
            cells = cells._replace(y=spec.outcomes(cells.labels, cells.sides))
        return replace(self, spec=spec, cells=cells)

    def fold(self, work: Callable[["Dataset"], T], merge: Callable[[T, T], T], doing: str) -> T:
        """Do `work` on the one part that a table in memory has."""
        return work(self)

    @property
    def first(self) -> int:
        """The number of its first row in the whole table."""
        return self.offsets[0] if self.offsets else 0

    @property
    def start(self) -> int:
        """The number of its first z among those of the whole table."""
        return self.offsets[1] if self.offsets else 0

    def owners(self) -> Indices:
        """For each z, the row here from which it comes."""
        if isinstance(question := self.question, Inequalities):
            return question.owners
        return np.arange(len(question.rows)) // question.rows_per_example

    def tally(self, chosen: Bools) -> FirstRows:
        """The rows of the whole table from which the chosen rows z come."""
        marked = np.zeros(len(self), np.bool_)
        marked[self.owners()[chosen]] = True
        return FirstRows.of(self.first + np.flatnonzero(marked), in_shards=bool(self.offsets))

    def row_hashes(self) -> RowHashes:
        _, _, y, sides, _ = self.cells
        outcomes = [y, *(sides[role] for role in sorted(sides))]
        is_signed = self.spec.family.reads_only_signs
        return RowHashes.of(self.matrix, self.is_positive if is_signed else outcomes, self.first)

    def digest(self) -> str | None:
        """None if the caller has changed its array, so that the table is no longer to be had."""
        return None if self.cells.numbers.has_changed() else self.row_hashes().digest()

    def index(self) -> tuple[object, ...]:
        """Where each row came from: its label in a frame's index, its line, or its position."""
        known = self.origin.index if self.lines is None else self.lines
        return tuple(range(len(self)) if known is None else known.tolist())

    def places(self, rows: Sequence[int]) -> str:
        """Rows, as the user finds them in the file."""
        noun = "row" if self.lines is None else "line"
        numbers = (str(i if self.lines is None else self.lines[i]) for i in rows)
        return f"{noun}{'s' * (len(rows) != 1)} {listing(numbers, len(rows), 12)}"
