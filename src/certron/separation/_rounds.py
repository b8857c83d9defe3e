"""Row generation: answer for a pool of rows, and have the workers look for rows that upset that.

A round adds a random choice of the rows that refute the pool's answer, as in Clarkson's method,
and the rows that its direction only just separates. Each choice goes by a row's number and cells,
so it does not depend on how the table is cut into shards.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from certron._cone.fragility import lifted_and_refuting
from certron._cone.rows import SearchRows
from certron._design.dataset import Dataset
from certron._design.sample import Sample
from certron._design.sharded import ShardedDataset
from certron._support import Bools, Floats, Indices, Vector
from certron._support.rationals import scale_to_doubles
from certron._tables.tally import FirstRows
from certron.separation._culprits import extreme_rows

POOL_CELLS = 500_000  # the first pool has twice so many, and a round adds up to twice so many


class Proposal(NamedTuple):
    """What the pool's answer says of every row."""

    direction: Vector
    normal: Vector | None  # scores 0 wherever the direction does; None if it is never to score 0
    rays: tuple[Vector, ...]


class WeakDirections(NamedTuple):
    """Two directions in which the pool's ties rest on rounding, and its separating direction."""

    lift: Vector
    mix: Vector
    direction: Vector


class Round(NamedTuple):
    """Rows for the pool. Each has a rank among the refuting and among the close, or infinity."""

    picked: Sample
    ranks: Floats
    refuting: int
    separated: FirstRows


def quota(width: int) -> int:
    """How many rows of each of the two kinds a round adds."""
    return max(POOL_CELLS // max(width, 50), 4 * width)


def first_pool(table: ShardedDataset, size: int) -> tuple[Sample, Sample]:
    """About `size` random rows, and the table's `extreme_rows`."""
    return table.fold(partial(_sample_part, size / len(table)), _joined, "drawing a sample")


def _sample_part(share: float, part: Dataset) -> tuple[Sample, Sample]:
    owners = part.owners()
    chosen = np.unique(owners[_hashed(part.first + owners) < share])
    return Sample.of(part, chosen), Sample.of(part, extreme_rows(part))


def _joined(a: tuple[Sample, Sample], b: tuple[Sample, Sample]) -> tuple[Sample, Sample]:
    drawn, extremes = map(Sample.followed_by, a, b)
    return drawn, extremes.take(extreme_rows(extremes.data))


def _hashed(numbers: Indices) -> Floats:
    """A number in [0, 1) that looks random, for each row's number: the mixing of SplitMix64."""
    x = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor)
    return (x >> np.uint64(11)) / 2.0**53


def try_on_all_rows(table: ShardedDataset, tried: Proposal | WeakDirections, size: int) -> Round:
    ask, merge = partial(_try_on_part, tried, size), partial(_merged, size)
    found: Round = table.fold(ask, merge, "trying an answer on every row")
    return found


def _try_on_part(tried: Proposal | WeakDirections, size: int, part: Dataset) -> Round:
    rows, owners, ranks = part.question.rows, part.owners(), np.full((len(part), 2), np.inf)
    if isinstance(tried, Proposal):
        signs = rows.signs(tried.direction)
        separated, refutes = signs > 0, _refuting(rows, tried, signs < 0, signs == 0)
        ranks[:, 1] = _least_scores(part, tried.direction, separated)
    else:
        separated, refutes = lifted_and_refuting(rows, *tried)
    ranks[owners[refutes], 0] = 1 - _hashed(part.first + owners[refutes])
    kept = _best(ranks, size)
    return Round(Sample.of(part, kept), ranks[kept], int(refutes.sum()), part.tally(separated))


def closest_rows(part: Dataset, direction: Vector, size: int) -> Indices:
    """Of rows that the direction separates, those that score least."""
    every = np.ones(len(part.question.rows), np.bool_)
    return _best(_least_scores(part, direction, every)[:, None], size)


@np.errstate(all="ignore")
def _least_scores(part: Dataset, direction: Vector, chosen: Bools) -> Floats:
    """Each table row's least score over its chosen z, coarsely: last digits vary with the cut."""
    least = np.full(len(part), np.inf)
    if chosen.any():
        scores = part.question.rows.scores(scale_to_doubles(direction))[chosen].astype(np.float32)
        np.fmin.at(least, part.owners()[chosen], scores.astype(np.float64))
    return least


def _refuting(rows: SearchRows, proposal: Proposal, wrong: Bools, tied: Bools) -> Bools:
    if proposal.normal is None:
        wrong |= tied
    elif any(proposal.normal):
        wrong |= tied & (rows.signs(proposal.normal) != 0)
    for ray in proposal.rays:
        wrong |= rows.signs(ray) < 0
    return wrong


def _best(ranks: Floats, size: int) -> Indices:
    """The rows that are among the `size` first by either rank. The earlier row wins a tie."""
    kept = np.zeros(len(ranks), np.bool_)
    for rank in ranks.T:
        last = np.partition(rank, size - 1)[size - 1] if len(rank) > size else np.inf
        kept[before := np.flatnonzero(rank < last)] = True
        if last < np.inf:
            kept[np.flatnonzero(rank == last)[: size - len(before)]] = True
    return np.flatnonzero(kept)


def _merged(size: int, a: Round, b: Round) -> Round:
    ranks = np.concatenate([a.ranks, b.ranks])
    kept, cut = _best(ranks, size), len(a.ranks)
    picked = a.picked.take(kept[kept < cut]).followed_by(b.picked.take(kept[kept >= cut] - cut))
    return Round(picked, ranks[kept], a.refuting + b.refuting, a.separated.followed_by(b.separated))
