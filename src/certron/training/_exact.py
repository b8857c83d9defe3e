"""The exact tier: Python's integers or rationals, for short runs and for what doubles cannot do."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import add, mul
from typing import TypeAlias

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Vector, mpq
from certron.training._ledger import Ledger
from certron.training._lemmas import weights_from_counts
from certron.training._sums import denominator

ExactNumbers: TypeAlias = Sequence[int | mpq]

_KEPT_CELLS = 1 << 20  # a larger table is converted anew at each visit
READ_TICKS = 1500  # to make a rational of a cell


def visit_ticks(rows: SearchRows, weights: ExactNumbers) -> float:
    """What a visit in rationals costs. Long denominators are dear, as each sum takes a gcd."""
    above = sum(w.numerator.bit_length() for w in weights) / 64
    below = sum(d.bit_length() for d in {w.denominator for w in weights}) / 64
    per_cell = 250 + 8 * below + READ_TICKS * (len(rows) * rows.width > _KEPT_CELLS)
    return 300 + per_cell * rows.width + 6 * above + above * below


class ExactTier:
    """The paper's loop. Decimal data is scaled to integers, which changes no sign."""

    def __init__(self, rows: SearchRows, weights: Vector, ledger: Ledger) -> None:
        self.rows, self.ledger = rows, ledger
        self.known, self.known_counts = weights, ledger.counts.copy()
        self.scale, self.z = _converted(rows)
        scaled = (w * self.scale for w in weights)
        self.weights: ExactNumbers = [int(w) if w.denominator == 1 else w for w in scaled]

    def exact_weights(self) -> Vector:
        estimate = tuple((mpq(w) / self.scale, mpq(0)) for w in self.weights)
        counts = self.ledger.counts - self.known_counts
        return weights_from_counts(self.rows, self.known, counts, estimate)

    def advance(self, stop: int, ticks: float) -> float:
        """Go on towards visit `stop` for about `ticks`, and return the ticks used."""
        ledger, weights, n = self.ledger, self.weights, len(self.rows)
        price = self._price()
        start = visit = ledger.visit
        stop = min(stop, visit + 1 + min(int(ticks / price), 16 + visit))  # prices move at first
        clean_at, log = ledger.clean_at, []
        while visit < stop and visit < clean_at:
            z = self.z(visit % n)
            if sum(map(mul, weights, z)) <= 0:
                weights = list(map(add, weights, z))
                log.append(visit)
                clean_at = visit + 1 + n
            visit += 1
        self.weights = weights
        visits = np.array(log, np.int64)
        np.add.at(ledger.counts, visits % n, 1)
        ledger.record(visits, visit)
        return price * (visit - start + 0.7 * len(log))

    def _price(self) -> float:
        if all(isinstance(x, int) for x in (*self.weights, *self.z(0))):
            return 300 + 45 * self.rows.width
        unread = self.ledger.visit < len(self.rows)
        return visit_ticks(self.rows, self.weights) + unread * READ_TICKS * self.rows.width


def _converted(rows: SearchRows) -> tuple[int, Callable[[int], ExactNumbers]]:
    """A scale, and the function from i to row z times that scale."""
    if len(rows) * rows.width > _KEPT_CELLS:
        return 1, rows.z
    if rows.long_columns() or not (scale := denominator(rows, 10**15)):
        return 1, cache(rows.z)
    cells, denominators = rows.whole()
    factors = np.array([scale // below for below in denominators], dtype=object)
    return scale, (cells * factors[:, None]).tolist().__getitem__
