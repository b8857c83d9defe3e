"""A few rows of a table in shards, as a data set that remembers where they came from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certron._support import Indices, Vector
from certron._tables.sparse_matrix import stacked
from certron.data.dataset import Dataset
from certron.data.shards.table import Block


class Sample(NamedTuple):
    """The rows are in the table's order."""

    data: Dataset
    numbers: Indices  # each one's in the table
    starts: Indices  # the number of the first z that comes from each
    counts: Indices  # and how many do

    @classmethod
    def of(cls, block: Block, chosen: Indices) -> "Sample":
        """`chosen` increases."""
        owners = block.owners()
        starts, ends = np.searchsorted(owners, chosen), np.searchsorted(owners, chosen, "right")
        data = _taken(block.data, chosen)
        return cls(data, block.first + chosen, block.start + starts, ends - starts)

    def numbers_of_z(self) -> list[int]:
        """The number that each z of this data has among those of the whole table."""
        shifts = self.starts - (np.cumsum(self.counts) - self.counts)
        numbers: list[int] = (
            np.repeat(shifts, self.counts) + np.arange(self.counts.sum())
        ).tolist()
        return numbers

    def row(self, number: int) -> Vector:
        """The features of the row that has this number in the table."""
        return self.data.matrix.row(int(np.searchsorted(self.numbers, number)))

    def take(self, rows: Indices) -> "Sample":
        data = _taken(self.data, rows)
        return Sample(data, self.numbers[rows], self.starts[rows], self.counts[rows])

    def followed_by(self, later: "Sample") -> "Sample":
        a, b = self.data, later.data
        sides = {side: np.append(a.sides[side], b.sides[side]) for side in a.sides}
        matrix, codes = stacked([a.matrix, b.matrix]), np.append(a.codes, b.codes)
        data = replace(a, matrix=matrix, codes=codes, sides=sides)
        return Sample(data, *map(np.append, self[1:], later[1:]))

    def union(self, other: "Sample") -> "Sample":
        both = self.followed_by(other)
        return both.take(np.unique(both.numbers, return_index=True)[1])


def _taken(data: Dataset, rows: Indices) -> Dataset:
    sides = {side: values[rows] for side, values in data.sides.items()}
    return replace(data, matrix=data.matrix.take(rows).dense(), codes=data.codes[rows], sides=sides)
