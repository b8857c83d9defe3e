"""The voted perceptron's tallies in bulk: millions of voters are too many for `running_tally`."""

from functools import cache

import numpy as np

from certron._kernel.models import Voted
from certron._kernel.primitives import beyond, products, round_in_place, running_sums
from certron._kernel.rows import Rows
from certron._support import (
    Bools,
    Floats,
    InputError,
    Integers,
    Signs,
    blocks,
    over_one_denominator,
)
from certron.verified.claims.sign_filter import doubt, thresholds

_BATCH = 512  # voters at a time


def voted_tallies(model: Voted, rows: Rows, ties: Bools) -> Integers:
    """On each row, the votes that are right less the others. At a score of 0, `ties` decides."""
    if model.survivals.sum(dtype=np.float64) >= 2**52 or model.survivals.min() < 0:
        raise InputError("survivals are counts, with a total below 2**52")
    vectors = (*model.updates, model.initial)
    entries, _ = over_one_denominator([x for vector in vectors for x in vector])
    steps = np.array(entries, dtype=object).reshape(len(vectors), rows.width)
    steps = steps.astype(np.int64) if max(map(abs, entries), default=0) < 2**63 else steps
    order = np.concatenate([[len(model.updates)], model.sequence]).astype(np.intp)
    right = np.zeros(len(rows))  # the votes add up to less than 2**52, so doubles hold every sum
    parts = [(block, _FilteredRows(rows.take(block))) for block in blocks(len(rows), _BATCH)]
    sums = np.zeros_like(steps[:1])
    for start in range(0, len(order), _BATCH):
        sums = running_sums(sums[-1], steps[order[start : start + _BATCH]])
        votes = model.survivals[start : start + _BATCH]
        voters, votes = sums[votes > 0], votes[votes > 0]
        largest = np.abs(voters).max(axis=1, keepdims=True, initial=1)
        rounded = (voters / largest).astype(np.float64)
        round_in_place(rounded, _bits(rows))
        for block, part in parts:
            is_right = part.signs(voters, rounded) + ties[block, None] > 0
            right[block] += is_right @ votes.astype(np.float64)
    return 2 * right.astype(np.int64) - int(model.survivals.sum())


def _bits(rows: Rows) -> int:
    """With so many in each factor, a score stays below 2**52, and doubles add it up exactly."""
    return (52 - rows.width.bit_length()) // 2


class _FilteredRows:
    """Some rows, rounded once for all voters."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.rounded, size = rows, rows.floats(), 2 ** _bits(rows)
        self.whole = cache(rows.whole)
        self.thresholds = thresholds(0, doubt(rows.width, size, 2, size))
        if round_in_place(self.rounded, _bits(rows)) is None:
            self.rounded[:] = 0

    def signs(self, voters: Integers, rounded: Floats) -> Signs:
        """The sign of each voter's score on each row: by the filter, and exactly if it doubts."""
        signs = beyond(self.rounded @ rounded.T, *self.thresholds)
        close = np.flatnonzero(~signs.all(axis=1))
        # Long voters are dear, so each meets only the row that doubts it. Short ones go together.
        for i in close[:, None] if voters.dtype == object or not len(close) else [close]:
            k = np.flatnonzero(~signs[i].all(axis=0))
            cells = self.rows.take(i).whole()[0] if voters.dtype == object else self.whole()[0][i]
            signs[np.ix_(i, k)] = np.sign(products(cells, voters[k]))
        return signs
