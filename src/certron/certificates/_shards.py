"""A table in shards as the gate's `Parts`."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from certron._cone.evidence import evidence_rows
from certron._design.dataset import Dataset
from certron._design.digest import RowHashes
from certron._design.sample import Sample
from certron._design.sharded import ShardedDataset
from certron._kernel.claims import Claim
from certron._kernel.gate import EvidenceRows, Parts, Work

T = TypeVar("T")


class ShardedParts(Parts):
    """The gate's pass also adds up the digest, which so is that of the rows that were checked."""

    def __init__(self, data: ShardedDataset) -> None:
        self.data = data
        self.digest: str | None = None

    def gather(
        self, held: Sequence[Claim], work: Work[T], merge: Callable[[T, T], T]
    ) -> tuple[T, EvidenceRows]:
        ask = partial(_ask_part, sorted(set[int]().union(*map(evidence_rows, held))), work)
        found, sample, hashes = self.data.fold(ask, partial(_merged, merge), "checking")
        self.digest = hashes.digest()
        return found, EvidenceRows(sample.data.question, sample.numbers_of_z())

    def table_row(self, z: int) -> int:
        """The row of the table from which this row z comes. Finding it takes a pass."""
        ask = partial(_sample_of, [z])
        return int(self.data.fold(ask, Sample.followed_by, "finding the row").numbers[0])


def _sample_of(named: Sequence[int], part: Dataset) -> Sample:
    start, end = part.start, part.start + len(part.question.rows)
    here = np.array(named[bisect_left(named, start) : bisect_left(named, end)], np.intp) - start
    return Sample.of(part, np.unique(part.owners()[here]))


def _ask_part(named: Sequence[int], work: Work[T], part: Dataset) -> tuple[T, Sample, RowHashes]:
    return work(part.question, part.start), _sample_of(named, part), part.row_hashes()


def _merged(
    merge: Callable[[T, T], T], a: tuple[T, Sample, RowHashes], b: tuple[T, Sample, RowHashes]
) -> tuple[T, Sample, RowHashes]:
    return merge(a[0], b[0]), a[1].followed_by(b[1]), a[2].followed_by(b[2])
