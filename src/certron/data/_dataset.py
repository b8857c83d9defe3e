"""A labelled data set with exact features."""

from dataclasses import dataclass, field

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Floats, Indices, Matrix, Vector
from certron.data._messages import plural, show
from certron.data._reading import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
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
    positive: object
    columns: tuple[str, ...]
    label: str = "y"
    named: bool = False  # whether `columns` came with the data, or were made up from positions
    reading: Reading = field(default_factory=Reading)
    lines: Indices | None = None
    left_out_columns: tuple[str, ...] = ()
    left_out_lines: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        positives = int(self.examples(intercept=False).positive.sum())
        return (
            f"<Dataset: {plural(len(self), 'row')}, {plural(len(self.columns), 'feature')}; "
            f"{positives:,} positive ({show(self.positive)}), "
            f"{len(self) - positives:,} negative ({show(self.negative)})>"
        )

    @property
    def negative(self) -> object:
        """The other class, or a name for all the others."""
        others = [label for label in self.classes if label != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"

    def rows(self) -> list[Vector]:
        """The features as exact rationals."""
        return [self.matrix.row(i) for i in range(len(self))]

    def floats(self) -> Floats:
        """The features as a new array of the nearest doubles."""
        return self.matrix.floats.copy()

    def labels(self) -> list[int]:
        """+1 for each row of the positive class, and -1 for each other row."""
        signs: list[int] = self.examples(intercept=False).labels.tolist()
        return signs

    def examples(self, intercept: bool) -> Examples:
        is_positive = np.asarray(self.codes == self.classes.index(self.positive))
        return Examples(self.matrix, is_positive, intercept)
