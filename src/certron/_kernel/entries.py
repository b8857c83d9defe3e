"""Where a sparse table is not 0."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support import Floats, Indices
from certron._support.arrays import BLOCK_CELLS

Columns: TypeAlias = NDArray[np.int32]


class Entries(NamedTuple):
    """The cells that are not 0, row by row. Row i has those from starts[i] up to starts[i + 1].

    Its columns increase. A cell that is too small for a double has the value 0.0 or -0.0.
    """

    starts: Indices
    columns: Columns
    values: Floats
    width: int

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def counts(self) -> Indices:
        """How many entries each row has."""
        return np.diff(self.starts)

    def rows(self) -> Indices:
        """Each entry's row."""
        return np.repeat(np.arange(self.height), self.counts())

    def row_sums(self, terms: Floats) -> Floats:
        """Each row's sum of `terms`, of which there is one for each entry."""
        sums, filled = np.zeros(self.height), self.counts() > 0
        sums[filled] = np.add.reduceat(terms, self.starts[:-1][filled])
        return sums

    def filled_columns(self) -> Indices:
        filled = np.zeros(self.width, np.bool_)
        filled[self.columns] = True
        return np.flatnonzero(filled)

    def blocks(self) -> list[slice]:
        """Slices that cover the rows, each with enough entries to repay a pass over the columns."""
        step = max(BLOCK_CELLS, 4 * self.width)
        cuts = np.searchsorted(self.starts, range(step, len(self.values), step))
        ends = np.unique([0, *cuts, self.height]).tolist()
        return list(map(slice, ends[:-1], ends[1:]))

    def take(self, rows: Indices | slice) -> tuple["Entries", Indices | slice]:
        """These rows, and the places here of their entries."""
        first = self.starts[:-1][rows]
        counts = self.starts[1:][rows] - first
        starts = np.concatenate([[0], np.cumsum(counts)])
        places: Indices | slice
        if isinstance(rows, slice) and rows.step is None and len(first):
            places = slice(first[0], first[0] + starts[-1])
        else:
            places = np.repeat(first - starts[:-1], counts) + np.arange(starts[-1])
        return Entries(starts, self.columns[places], self.values[places], self.width), places

    def select(self, columns: Sequence[int] | Indices) -> tuple["Entries", Indices | slice]:
        """These columns, which increase, and the places here of their entries."""
        renamed = np.full(self.width, -1, np.int32)
        renamed[np.asarray(columns, np.intp)] = np.arange(len(columns))
        moved = renamed.take(self.columns)
        if moved.min(initial=0) >= 0:
            return Entries(self.starts, moved, self.values, len(columns)), slice(None)
        places = np.flatnonzero(moved >= 0)
        starts = np.searchsorted(places, self.starts)
        return Entries(starts, moved[places], self.values[places], len(columns)), places
