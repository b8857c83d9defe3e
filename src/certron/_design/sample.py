"""A few rows of a table in shards, as a data set that remembers where they came from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certron._design.dataset import Dataset
from certron._design.spec import Encoded
from certron._support import Indices
from certron._tables.sparse_matrix import stacked


class Sample(NamedTuple):
    """The rows are in the table's order."""

    data: Dataset
    numbers: Indices  # each one's in the table
    starts: Indices  # the number of the first z that comes from each
    counts: Indices  # and how many do

    @classmethod
    def of(cls, part: Dataset, chosen: Indices) -> "Sample":
        """These rows of a part. They must increase."""
        owners = part.owners()
        starts, ends = np.searchsorted(owners, chosen), np.searchsorted(owners, chosen, "right")
        return cls(_taken(part, chosen), part.first + chosen, part.start + starts, ends - starts)

    def numbers_of_z(self) -> list[int]:
        """The number that each z of this data has among those of the whole table."""
        shifts = self.starts - (np.cumsum(self.counts) - self.counts)
        return list((np.repeat(shifts, self.counts) + np.arange(self.counts.sum())).tolist())

    def take(self, rows: Indices) -> "Sample":
        data = _taken(self.data, rows)
        return Sample(data, self.numbers[rows], self.starts[rows], self.counts[rows])

    def followed_by(self, later: "Sample") -> "Sample":
        a, b = self.data.cells, later.data.cells
        codes = {name: np.append(a.codes[name], b.codes[name]) for name in a.codes}
        sides = {role: np.append(a.sides[role], b.sides[role]) for role in a.sides}
        cells = Encoded(stacked([a.numbers, b.numbers]), codes, np.append(a.y, b.y), sides, None)
        return Sample(replace(self.data, cells=cells), *map(np.append, self[1:], later[1:]))

    def union(self, other: "Sample") -> "Sample":
        both = self.followed_by(other)
        return both.take(np.unique(both.numbers, return_index=True)[1])


def _taken(data: Dataset, rows: Indices) -> Dataset:
    numbers, codes, y, sides, _ = data.cells
    codes, sides = ({name: each[rows] for name, each in found.items()} for found in (codes, sides))
    cells = Encoded(numbers.take(rows), codes, y[rows], sides, None)
    taken = replace(data, cells=cells, offsets=None)
    return taken if data.storage == "reference" else replace(taken, storage="dense")
