"""The tier for sparse rows: a visit costs what the row's entries do, in doubles or exactly.

The bounds are those of `_loops`, with a row's entries for its terms. A weight with no drift is a
whole number, held exactly.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certron._cone.compilation import Loop
from certron._cone.rows import SearchRows
from certron._support import Floats, Indices, Vector, dot, mpq, to_float
from certron._support.csr import Csr, with_values
from certron._support.wide import distinct_objects
from certron.training._ledger import LOG_LENGTH, Counts, Ledger
from certron.training._lemmas import sparse_weights_from_counts
from certron.training._sums import plus_rows, tie_threshold

_CALL_TICKS, _DOUBT_TICKS, _READ_TICKS = 10_000, 300_000, 2500


class SingleRows(NamedTuple):
    """The entries in single precision, from which most rows are seen to be right.

    Each value is within 2**-24 of its size plus 2**-120, so a score in these is off by less than
    the row's `reach` times `SparseState.worst`.
    """

    starts: NDArray[np.uint64]  # unsigned, which spares compiled code a test at each use
    columns: NDArray[Any]  # of 16 or 32 bits
    values: NDArray[np.float32]
    reach: Floats


class SparseState(NamedTuple):
    """What the loop reads and writes. A score smaller in size than `tie_below` is exactly 0."""

    values: Floats
    plain: bool  # whether a value that is a whole number is the entry itself
    slack: float
    tie_below: float
    weights: Floats
    drift: Floats
    worst: Floats  # one number: the most that 2 drift + (slack + 2**-22) |weight| has been
    counts: Counts
    log: Counts


def _in_singles(csr: Csr) -> SingleRows:
    with np.errstate(all="ignore"):
        singles = csr.data.astype(np.float32)
    sums = with_values(csr, np.abs(singles, dtype=np.float64)) @ np.ones(csr.shape[1])
    columns = csr.indices.astype(np.uint16 if csr.shape[1] <= 2**16 else np.uint32)
    return SingleRows(csr.indptr.astype(np.uint64), columns, singles, 2 * sums + 2.0**-60)


def _judge(rows: SingleRows, state: SparseState, i: int) -> int:
    """1 if row i is right, -1 if it is wrong, and 0 if doubles cannot tell."""
    score, bound, whole = 0.0, 0.0, state.plain
    for k in range(rows.starts[i], rows.starts[i + 1]):
        j, cell = rows.columns[k], state.values[k]
        score += state.weights[j] * cell
        whole &= state.drift[j] == 0 and cell == np.rint(cell)
        error = 2 * state.drift[j] + state.slack * abs(state.weights[j])
        bound += error * (abs(cell) + 2.0**-500)
    if bound == 0:  # every weight is exactly 0
        return -1
    bound += 2.0**-900
    if bound < abs(score) < np.inf:
        return 1 if score > 0 else -1
    return -1 if abs(score) + bound < (0.5 if whole else state.tie_below) else 0


def _update(rows: SingleRows, state: SparseState, i: int) -> None:
    weights, drift, worst = state.weights, state.drift, state.worst[0]
    for k in range(rows.starts[i], rows.starts[i + 1]):
        j, step = rows.columns[k], state.values[k]
        weights[j] += step
        sizes = abs(step) + abs(weights[j])
        if not (state.plain and drift[j] == 0 and step == np.rint(step) and sizes < 2.0**52):
            drift[j] += 2.0**-50 * sizes + 2.0**-500
        error = 2 * drift[j] + (state.slack + 2.0**-22) * abs(weights[j])
        if not error <= worst:
            worst = error if error < np.inf else np.inf
    state.worst[0] = worst
    state.counts[i] += 1


def _stream(
    rows: SingleRows, state: SparseState, visit: int, last: int, stop: int
) -> tuple[int, int, bool]:
    """Visit rows in turn. Gives the next visit, the mistakes, and whether a doubt stopped it."""
    (starts, columns, values, reach), weights, n = rows, state.weights, len(state.counts)
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    i, end, mistakes = visit % n, min(stop, last + 1 + n), 0
    while visit < end and mistakes < len(state.log):
        k, after = starts[i], starts[i + 1]
        a = b = c = d = 0.0  # four sums, so that none waits for the addition before
        while k + three < after:
            a += weights[columns[k]] * values[k]
            b += weights[columns[k + one]] * values[k + one]
            c += weights[columns[k + two]] * values[k + two]
            d += weights[columns[k + three]] * values[k + three]
            k += four
        while k < after:
            a += weights[columns[k]] * values[k]
            k += one
        score = a + b + c + d
        verdict = 1 if score > 0 else -1
        if not state.worst[0] * reach[i] < abs(score) < np.inf:
            verdict = _judge(rows, state, i)
        if verdict == 0:
            return visit, mistakes, True
        if verdict < 0:
            _update(rows, state, i)
            state.log[mistakes] = visit
            mistakes += 1
            end = min(stop, visit + 1 + n)
        visit += 1
        i = i + 1 if i + 1 < n else 0
    return visit, mistakes, False


_STREAM = Loop(_stream, _judge, _update)


class SparseTier:
    """Runs in doubles. A doubt brings the exact weights up to date, where they have moved."""

    def __init__(self, rows: SearchRows, weights: Vector, ledger: Ledger) -> None:
        self.rows, self.ledger, self.initial = rows, ledger, weights
        self.known, self.known_counts = list(weights), ledger.counts.copy()
        self.terms = 1 + rows.csr().nnz // max(1, len(rows))
        self.singles = _in_singles(rows.csr())
        self.state = SparseState(
            values=rows.csr().data,
            plain=not rows.long_columns(),
            slack=(rows.most_terms() + 4) * 2.0**-51,
            tie_below=0.0,
            weights=np.zeros(rows.width),
            drift=np.zeros(rows.width),
            worst=np.zeros(1),
            counts=ledger.counts,
            log=np.empty(LOG_LENGTH, np.int64),
        )
        if any(weights):
            self._load(np.arange(rows.width))
        self.knows_ties = False

    def exact_weights(self) -> Vector:
        counts, held = self.ledger.counts - self.known_counts, self.state
        known = tuple(self.known)
        return sparse_weights_from_counts(self.rows, known, counts, held.weights, held.drift)

    def advance(self, stop: int, ticks: float) -> float:
        """Go on towards visit `stop` for about `ticks`, and return the ticks used."""
        ledger, price = self.ledger, 10 + self.terms
        start = ledger.visit
        stop = min(stop, start + 1 + int(ticks / price))
        work = (min(stop, ledger.clean_at + len(self.rows)) - start) * 3 * self.terms
        with np.errstate(all="ignore"):
            stream = _STREAM.for_work(work)
            visit, mistakes, doubt = stream(self.singles, self.state, start, ledger.last, stop)
        ledger.record(self.state.log[:mistakes], visit)
        used = _CALL_TICKS + price * (visit - start + 3 * mistakes)
        if doubt and not self.knows_ties:
            self.knows_ties = True
            self.state = self.state._replace(tie_below=tie_threshold(self.rows, self.initial))
        elif doubt:
            used += self._visit_exactly()
        return used

    def _visit_exactly(self) -> int:
        """Make the doubtful visit in rationals. Returns its ticks."""
        ledger, i = self.ledger, np.array([self.ledger.visit % len(self.rows)])
        read = self._catch_up()
        row = self.rows.take(i)
        used = row.filled_columns()
        wrong = dot(map(self.known.__getitem__, used), row.select(used).z(0)) <= 0
        ledger.counts[i] += wrong
        ledger.record(np.full(int(wrong), ledger.visit), ledger.visit + 1)
        read += self._catch_up()
        return _DOUBT_TICKS + len(self.rows) + _READ_TICKS * self.terms * (1 + read)

    def _catch_up(self) -> int:
        """Add the latest mistakes to the exact weights. Returns how many rows that reads."""
        counts = self.ledger.counts
        if len(changed := np.flatnonzero(counts != self.known_counts)):
            part, times = self.rows.take(changed), counts[changed] - self.known_counts[changed]
            used = part.filled_columns()
            before = tuple(map(self.known.__getitem__, used))
            after = plus_rows(before, part.select(used), np.arange(len(part)), times.tolist())
            for j, weight in zip(used, after, strict=True):
                self.known[j] = weight
            self.known_counts[changed] = counts[changed]
            self._load(np.array(used, np.intp))
        return len(changed)

    def _load(self, columns: Indices) -> None:
        state = self.state
        values, codes = distinct_objects(list(map(self.known.__getitem__, columns.tolist())))
        doubles = np.array(list(map(to_float, values)))
        whole = np.array([_is_whole(value) for value in values], np.bool_)
        drift = np.where(whole, 0, np.abs(doubles) * 2.0**-52 + 2.0**-500)
        state.weights[columns], state.drift[columns] = doubles[codes], drift[codes]
        errors = 2 * drift + (state.slack + 2.0**-22) * np.abs(doubles)
        state.worst[0] = errors.max(initial=state.worst[0])


def _is_whole(value: mpq) -> bool:
    return value.denominator == 1 and abs(value) < 2**52
