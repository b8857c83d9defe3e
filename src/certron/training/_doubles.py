"""The compiled tier: doubles with a bound on their error, and rationals where that leaves doubt."""

from math import inf

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Vector, mpq
from certron._support.rationals import dot, read_binary, to_float
from certron.training._exact import READ_TICKS, visit_ticks
from certron.training._ledger import LOG_LENGTH, Ledger
from certron.training._lemmas import weights_from_counts
from certron.training._loops import LoopState
from certron.training._scans import Scan, scans_for
from certron.training._sums import tie_threshold

_CALL_TICKS = 10_000
_DOUBTS_BEFORE_GRAIN = 3  # the first is the score of 0 that zero weights give


class DoublesTier:
    """Runs whichever scan is cheapest, and settles each doubt exactly."""

    def __init__(self, rows: SearchRows, weights: Vector, ledger: Ledger) -> None:
        self.rows, self.ledger = rows, ledger
        cells, flips, lead = rows.packed()
        cells = cells.view()
        cells.flags.writeable = False  # so that one compilation serves every array
        held, drift = np.zeros(cells.shape[1] + 1), np.zeros(cells.shape[1] + 1)
        log = np.empty(LOG_LENGTH, np.int64)
        self.state = LoopState(cells, flips, float(lead), 0.0, held, drift, ledger.counts, log)
        self.places = np.roll(np.arange(rows.width), int(lead))  # the leading entry goes last
        self.scans = scans_for(self.state)
        self.initial = weights
        self._load(weights)
        self.spent = self.mistake_rate = 0.0
        self.doubts = 0

    def exact_weights(self) -> Vector:
        weights, drift = self.state.weights[self.places], self.state.drift[self.places]
        estimate = tuple(
            (read_binary(w), read_binary(off)) if off < inf else None
            for w, off in zip(weights.tolist(), drift.tolist(), strict=True)
        )
        counts = self.ledger.counts - self.known_counts
        return weights_from_counts(self.rows, self.known, counts, estimate)

    def is_dearer_than_exact(self, ticks: float, visits: int) -> bool:
        return self.doubts > 20 and ticks > visits * visit_ticks(self.rows, self.known)

    def advance(self, stop: int, ticks: float) -> float:
        """Go on towards visit `stop` for about `ticks`, and return the ticks used."""
        ledger, scan = self.ledger, self._cheapest()
        start = ledger.visit
        stop = min(stop, start + 1 + int(ticks / scan.per_visit))
        allowed = min(LOG_LENGTH, 1 + int(ticks / scan.dearest_step()))
        visit, mistakes, looks, doubt = scan.run(ledger, stop, allowed)
        ledger.record(self.state.log[:mistakes], visit)
        visits = visit - start
        if visits > min(len(self.rows), 1000):
            self.mistake_rate, scan.spare_looks = mistakes / visits, looks / visits
        used = visits * scan.per_visit + mistakes * scan.per_mistake + looks * scan.per_look
        used += _CALL_TICKS + (self._visit_exactly() if doubt else 0)
        self.spent += used
        return used

    def _cheapest(self) -> Scan:
        """A scan is set up only once the run has cost about as much as that will."""
        ready = (scan for scan in self.scans if scan.setup <= 2 * self.spent)
        return min(ready, key=lambda scan: scan.price(self.mistake_rate))

    def _visit_exactly(self) -> float:
        """Make the doubtful visit in rationals, which also clears the drift. Returns its ticks."""
        ledger, rows = self.ledger, self.rows
        changed = int(np.count_nonzero(ledger.counts != self.known_counts))
        weights, i = self.exact_weights(), ledger.visit % len(rows)
        z = rows.z(i)
        wrong = dot(weights, z) <= 0
        if wrong:
            weights = tuple(map(mpq.__add__, weights, z))
            ledger.counts[i] += 1
        ledger.record(np.full(int(wrong), ledger.visit), ledger.visit + 1)
        self._load(weights)
        self.doubts += 1
        if self.doubts == _DOUBTS_BEFORE_GRAIN:
            self.state = self.state._replace(tie_below=tie_threshold(rows, self.initial))
            for scan in self.scans:
                scan.state = self.state
        per_row = 300 + 15 * rows.width + READ_TICKS * len(rows.long_columns())
        exact = 10_000 * rows.width + 3 * visit_ticks(rows, weights)
        return 60_000 + exact + 3 * len(rows) + changed * per_row

    def _load(self, weights: Vector) -> None:
        self.known, self.known_counts = weights, self.ledger.counts.copy()
        doubles = np.array([to_float(w) for w in weights])
        self.state.weights[self.places] = doubles
        self.state.drift[self.places] = np.abs(doubles) * 2.0**-52 + 2.0**-500
        if self.state.lead and weights[0].denominator == 1 and abs(weights[0]) < 2**50:
            self.state.drift[-1] = 0
