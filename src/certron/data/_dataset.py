"""A labelled data set with exact features."""

from dataclasses import dataclass, field

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Indices, Matrix
from certron.data._reading import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Exact features and two-sided labels. It may stand in for `(X, y)` in every function."""

    matrix: Matrix
    codes: Indices  # each row's index into `classes`
    classes: tuple[object, ...]  # the distinct labels, sorted
    positive: object  # one of `classes`
    columns: tuple[str, ...]
    label: str = "y"
    named: bool = False  # whether `columns` came with the data, or were made up from positions
    reading: Reading = field(default_factory=Reading)
    lines: Indices | None = None  # each row's line in its file
    left_out_columns: tuple[str, ...] = ()
    left_out_lines: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()  # each guess made while reading, one line each

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def negative(self) -> object:
        """The other class, or a name for all the others."""
        others = [label for label in self.classes if label != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"

    def examples(self, intercept: bool) -> Examples:
        is_positive = np.asarray(self.codes == self.classes.index(self.positive))
        return Examples(self.matrix, is_positive, intercept)
