"""The compiled loop for long runs on few rows: it keeps every margin, in 32 bits.

A mistake adds a rounded row of the Gram matrix, and so half a unit to the margins' error. After a
batch of mistakes, or once a margin has moved by half the ceiling, they are computed anew from the
weights. A sprint moves them by less than the other half. So none overflows, and one that was cut
down to the ceiling keeps its true sign.
"""

from typing import NamedTuple

import numpy as np

from certron._cone.compilation import compiled
from certron._support import Floats
from certron.training._ledger import Counts
from certron.training._loops import DOUBT, WRONG, LoopState, Pause, judge_row
from certron.training._simd import WINDOW, Words, add_row, helper, low_sums, lowest_bit

BATCH = 2048
SPRINT = 64  # mistakes between two checks on how far the margins have moved
CEILING = 2**30  # on a margin when it is computed
GRAM_LIMIT = CEILING // 2 // SPRINT - 2
LOOK_COST = 32  # in mistakes, against a call's allowance


class Tables(NamedTuple):
    """Row i's margin is w · `scaled[i]`, and a mistake on row k adds `gram[k]` to the margins."""

    z: Floats
    largest: Floats  # of each column of z, in size
    scaled: Floats  # each row of z times a positive number, and no longer than `reach`
    reach: float
    gram: Words  # then a row of zeros
    margins: Words  # then a window of padding
    anchors: Words  # the margins when they were last computed
    pending: Counts  # the mistakes on each row that the weights have yet to take in
    scratch: Floats  # as long as a padded row


@helper
def _catch_up(state: LoopState, tables: Tables, mistakes: int) -> None:
    """Add the pending rows. A sum of r errs by less than (r + 3) u Σ|z|: drift gains 8 times."""
    z, pending, moved, weights = tables.z, tables.pending, tables.scratch, state.weights
    moved[:], terms = 0, 3
    for i in range(len(pending)):
        times = pending[i]
        if times:
            for j in range(len(moved)):
                moved[j] += times * z[i, j]
            state.counts[i] += times
            pending[i], terms = 0, terms + 1
    spread = mistakes * terms
    for j in range(len(weights)):
        weights[j] += moved[j]
        if state.drift[j]:
            size = spread * tables.largest[j] + abs(weights[j])
            state.drift[j] += 2.0**-50 * size + 2.0**-500


@helper
def _refresh(state: LoopState, tables: Tables) -> int:
    """Compute the margins from the weights, and return a bound on their error."""
    weights, scaled, margins = tables.scratch, tables.scaled, tables.margins
    m = len(state.weights)
    error = 0.0
    for j in range(m):
        weights[j] = state.weights[j]
        error += (2 * state.drift[j] + (m + 8) * 2.0**-51 * abs(weights[j])) * tables.reach
    if not error < GRAM_LIMIT:
        for i in range(len(scaled)):
            margins[0, i] = tables.anchors[i] = 0
        return CEILING + BATCH  # every row is in doubt
    for i in range(len(scaled)):
        margin = 0.0
        for j in range(len(weights)):
            margin += weights[j] * scaled[i, j]
        margins[0, i] = tables.anchors[i] = int(max(-CEILING, min(CEILING, margin)))
    return int(error) + 5


@helper
def _has_strayed(tables: Tables) -> bool:
    strayed = False
    for i in range(len(tables.anchors)):
        moved = np.int32(tables.margins[0, i] - tables.anchors[i])
        strayed |= bool(moved > CEILING // 2) | bool(moved < -CEILING // 2)
    return strayed


@helper
def _sprint(
    tables: Tables, log: Counts, first: int, after: int, limit: int, visit: int, stop: int
) -> tuple[int, int]:
    """Log, as entries `first` to `after`, certain mistakes. No margin is off by `limit`.

    Returns the visit reached and the next entry. A clean pass, `stop` or a doubt ends it early.
    """
    margins, gram, pending = tables.margins, tables.gram, tables.pending
    n = len(pending)
    i = visit % n
    origin, start = visit - i, i & -8
    low = low_sums(margins, gram, n, start, limit) & (-1 << (i & 7))
    for k in range(first, after):
        give_up = origin + 2 * n
        while not low:
            start += WINDOW
            if start >= n:
                start, origin = 0, origin + n
                if origin == give_up:
                    return origin, k
            low = low_sums(margins, gram, n, start, limit)
        i = start + lowest_bit(low)
        row = np.uint64(i)  # unsigned, so that numba does not test for a negative index
        if origin + i >= stop or margins[0, row] >= -limit:
            return origin + i, k
        # Searching ahead before the margins are stored lets the processor overlap the two.
        start = i & -8
        low = low_sums(margins, gram, i, start, limit) & (-2 << (i & 7))
        add_row(margins, gram, i)
        pending[row] += 1
        log[np.uint64(k)] = origin + i
    return origin + i + 1, after


@compiled
def scan_by_gram(
    state: LoopState, tables: Tables, visit: int, last: int, stop: int, allowed: int
) -> Pause:
    """Go from one low margin to the next, and look at a row only when its margin is near 0."""
    n, log = len(tables.pending), state.log
    mistakes = looks = refreshed = applied = int(np.int64(0))  # a literal would compile twice
    error = _refresh(state, tables)
    verdict = WRONG
    while mistakes + LOOK_COST * looks < allowed:
        age = mistakes - refreshed
        if age == BATCH or _has_strayed(tables):
            _catch_up(state, tables, mistakes - applied)
            error, refreshed, applied, age = _refresh(state, tables), mistakes, mistakes, 0
        steps = min(SPRINT, BATCH - age, allowed - mistakes)
        after, limit = mistakes + steps, error + (age + steps) // 2
        visit, mistakes = _sprint(tables, log, mistakes, after, limit, visit, stop)
        end = min(stop, (log[mistakes - 1] if mistakes else last) + 1 + n)
        if visit >= end:
            visit = end
            break
        if mistakes < after:
            _catch_up(state, tables, mistakes - applied)
            looks, applied, verdict = looks + 1, mistakes, judge_row(state, visit % n)
            if verdict == DOUBT:
                break
            if verdict == WRONG:
                add_row(tables.margins, tables.gram, visit % n)
                tables.pending[visit % n] += 1
                log[mistakes] = visit
                mistakes += 1
            visit += 1
    _catch_up(state, tables, mistakes - applied)
    return visit, mistakes, looks, verdict == DOUBT
