"""What the searches may ask of rows, beyond what the kernel does. No check trusts the answers.

This module imports no search, so that a storage of rows can build on it and stay quick to load.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from certron._kernel.claims import Multipliers
from certron._kernel.gate import Question
from certron._kernel.rows import Rows
from certron._support import Floats, Integers, Signs, Vector, mpq
from certron._support.csr import Csr

MAX_TIED_COLUMNS = 5000  # that a dense search takes of a sparse table


class Packed(NamedTuple):
    """All rows as doubles, without a copy: row i is flips[i] times (1,) * lead + cells[i]."""

    cells: Floats
    flips: Signs
    lead: bool


class SearchRows(Rows):
    """Rows with hints for a search. A storage overrides those that it can give more cheaply."""

    def csr(self) -> Csr:
        """The rows in doubles, as SciPy's matrix. Only rows that say `is_sparse` have one."""
        raise TypeError(f"{type(self).__name__} is not stored sparse")

    def whole_entries(self) -> tuple[Integers, list[int]]:
        """The numerator of each entry of `csr`, and each row's denominator."""
        raise TypeError(f"{type(self).__name__} is not stored sparse")

    def entries(self, i: int) -> tuple[Sequence[int], Vector]:
        """Columns outside which row i is 0, and its entries there."""
        return range(self.width), self.z(i)

    def dense(self) -> "SearchRows":
        """The same rows, for a search that reads every entry."""
        return self

    def rough_floats(self) -> Floats:
        """The rows as a new array of doubles, with no promise of how close they are."""
        return self.floats()

    def scores(self, u: Floats) -> Floats:
        """Each u·z in doubles. An entry beyond their range counts as merely very large."""
        return np.nan_to_num(self.floats(), posinf=1e200, neginf=-1e200) @ u

    def packed(self) -> Packed:
        """The rows in the form that the compiled loops read."""
        return Packed(self.floats(), np.ones(len(self), np.int8), False)

    def long_columns(self) -> Collection[int]:
        """The columns where an entry may not be the shortest decimal of its double."""
        return range(self.width)

    def constants(self) -> dict[int, mpq]:
        """Columns that are multiples of one and the same column of ±1, each with its factor."""
        return {}


@dataclass(frozen=True, eq=False)
class SearchQuestion(Question):
    """A question for the kernel whose rows can also be searched."""

    rows: SearchRows

    def by_example(self, multipliers: Multipliers) -> Multipliers:
        """For each row of the table, the sum of the multipliers of the rows that come from it."""
        sums: dict[int, mpq] = {}
        for i, multiplier in multipliers.items():
            sums[i // self.rows_per_example] = sums.get(i // self.rows_per_example, 0) + multiplier
        return sums
