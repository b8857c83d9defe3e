"""Integers that stand for the rows and the weights, and a call of the proved loop on them.

Every bound that lets the loop act on a sign comes from `verified.learners.integer_rows`. What is
chosen here, such as a scale or a shift, decides only how often it is in doubt.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import unwrap
from math import ceil, frexp, inf
from typing import NamedTuple

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Indices, Integers, mpq
from certron._support.arrays import largest_integer
from certron._support.rationals import largest_size
from certron.training._compiled import Storage, code_for
from certron.training.bound import squared_lengths
from certron.verified.learners import integer_rows
from certron.verified.learners.integer_rows import cutoffs, rounding_error, shifted_error

ENTRY_BITS = 45  # so that a state below 2**61 has room for a call's mistakes
MOST_MISTAKES = 1 << 16  # in one call
_STATE_BITS = 58  # of a new state, which leaves it room to grow
_LEAST_SCREENED = 12  # entries: a shorter row is as quick to score
_fits_machine = unwrap(integer_rows.fits_machine)


class Screen(NamedTuple):
    """The rows without their last `dropped` bits, and bounds on the sums of their entries."""

    rows: Integers | tuple[()]
    dropped: int = 0
    reach: int = 0
    negative: int = 0


_NO_SCREEN = {
    "dense": Screen(np.empty((0, 16), np.int16)),  # of the type that its screens have
    "sparse": Screen(()),
    "gram": Screen(()),
}


@dataclass(eq=False)
class Rounded:
    """A and the state give `unit` times each score, to within `error` and `growth` a mistake."""

    storage: Storage
    A: object
    B: object
    state: Integers
    unit: mpq
    error: int
    growth: int
    step: int  # no entry of B is larger in size
    terms: int  # nor has a row of B more entries that are not 0
    doublings: Integers  # how often each row's unit is doubled, which needs a threshold of 0
    screen: Callable[[], Screen] | None = None
    until: float = inf  # the visit from which the Gram matrix is the better way
    mistakes: int = 0

    def prices(self, screened: bool) -> tuple[float, float]:
        """The work of a visit and of a mistake, in ticks."""
        if self.storage == "gram":
            return 0.5, 10 + self.terms * (0.15 if self.terms < 1500 else 0.5)
        if screened and self.screen:
            return 4 + 0.15 * self.terms, 120 + 3 * self.terms
        return 4 + 0.7 * self.terms, 15 + 0.6 * self.terms

    def run(
        self, n: int, threshold: mpq, start: int, epochs: int, allowed: int, screened: bool
    ) -> tuple[Integers, int, bool] | None:
        """The mistakes, the next visit and whether it is in doubt. None if it could overflow."""
        if self.growth:  # each mistake that is allowed widens the doubt
            allowed = min(allowed, 256 + 4 * self.mistakes)
        largest, level = largest_integer(self.state), self.unit * threshold
        size, error = largest + allowed * self.step, self._error(allowed)
        screen, limit, cut = _NO_SCREEN[self.storage], size, 63
        if screened and self.screen:
            screen = self.screen()
            most = min(2**15, 2**31 // (screen.reach + 1)) - 2
            cut = ((largest + largest // 8 + self.step) // max(1, most)).bit_length()
            limit = max(largest, min(size, most << cut))
        shifts = self._shift(max(self._reach * size, int(level) + error)), cut
        cuts = cutoffs(level, error, shifts, screen.dropped, screen.negative)
        if not _fits_machine(epochs * n, size, limit, (self._reach, screen.reach), shifts, cuts):
            return None
        table, limits = (n, self.A, self.B, screen.rows), (epochs, allowed, limit)
        found = code_for(self.storage).loop(*table, self.state, start, limits, shifts, cuts)
        log, self.state, visit, in_doubt = found
        self.mistakes += len(log)
        return log, visit, in_doubt

    def gives(self, rows: Indices, scores: Sequence[mpq]) -> bool:
        """Whether the state stands for these exact scores of these rows."""
        shift = self._shift(self._reach * largest_integer(self.state))
        held = code_for(self.storage).scores(self.A, rows, self.state, shift).tolist()
        error, unit = shifted_error(self._error(0), shift), self.unit / 2**shift
        each = zip(held, scores, self.doublings[rows].tolist(), strict=True)
        return all(abs(a - unit * 2**k * score) <= error for a, score, k in each)

    def _error(self, more_mistakes: int) -> int:
        return self.error + (self.mistakes + more_mistakes) * self.growth

    @property
    def _reach(self) -> int:
        """A bound on the sum of the sizes in a row of A."""
        return 1 if self.storage == "gram" else self.terms * self.step

    def _shift(self, size: int) -> int:
        """The bits to drop, so that a score of this size fits. The Gram matrix drops none."""
        return 0 if self.storage == "gram" else max(0, size.bit_length() - 61)


class RoundedRows:
    """The rows and the weights times a scale, each entry rounded by less than 1.

    A row's doubles are within 2**-52 of their size, and the scale keeps them below 2**45. So the
    nearest integer is close enough, and is the entry itself if `denominator` makes that whole.
    If not, and it `enlarges`, short rows are doubled in A until they have as many bits as long
    ones. That changes no sign, and so suits a threshold of 0.
    """

    def __init__(
        self, rows: SearchRows, weights: Sequence[mpq], denominator: int, enlarges: bool = False
    ) -> None:
        self.rows, self.terms = rows, max(1, rows.most_terms())
        self.storage: Storage = "sparse" if rows.is_sparse else "dense"
        cells, _, lead = (rows.csr().data, None, 0) if rows.is_sparse else rows.packed()
        cell = float(max(lead, cells.max(initial=0), -cells.min(initial=0)))
        filled = [j for j, weight in enumerate(weights) if weight]
        weight = largest_size(weights[j] for j in filled)
        bits = min(ENTRY_BITS, 62 - self.terms.bit_length())
        self.is_whole = 0 < denominator * max(1, cell) < 2**bits
        self.is_whole &= denominator * weight < 2**_STATE_BITS
        power = min(bits - frexp(cell)[1], 900)
        if weight:
            power = min(power, _STATE_BITS - ceil(weight).bit_length())
        self.scale = mpq(denominator) if self.is_whole else mpq(2) ** power
        self.state = np.zeros(rows.width, np.int64)
        self._grams: dict[int, tuple[Integers, int]] = {}  # the latest, by its shift
        self.is_usable = cell < inf and power >= -900 and self.load(weights, filled)
        if self.is_usable:
            self.step = ceil(cell * float(self.scale)) + 1
            self.doublings = np.zeros(len(rows), np.int32)
            self.A = self.B = self._stored()
        if self.is_usable and enlarges and not self.is_whole:
            with np.errstate(all="ignore"):  # a row's length bounds its entries
                lengths = np.nan_to_num(np.sqrt(squared_lengths(rows) + 2.0**-1000), posinf=cell)
            self.doublings = np.clip(frexp(cell)[1] - np.frexp(lengths)[1] - 2, 0, 900 - power)
            self.A = self._stored()

    def _stored(self) -> object:
        """The rows as the primitives read them. Unsigned places spare a test at each use."""
        scales = np.ldexp(float(self.scale), self.doublings)
        if self.rows.is_sparse:
            csr = self.rows.csr()
            entries = np.repeat(scales, np.diff(csr.indptr))
            whole = np.rint(np.multiply(entries, csr.data, out=entries), out=entries).astype(
                np.int64
            )
            return csr.indptr.astype(np.uint64), csr.indices.astype(np.uint32), whole
        cells, flips, lead = self.rows.packed()
        cells = cells.view()
        cells.flags.writeable = False  # so that one compilation serves every array
        return cells, flips * scales, int(lead)

    def load(self, weights: Sequence[mpq], columns: Collection[int]) -> bool:
        """Round these weights afresh, unless they have outgrown the scale."""
        entries = [int(weights[j] * self.scale) for j in columns]
        if max(map(abs, entries), default=0) >= 2**60:
            return False
        self.state[list(columns)] = entries
        return True

    def on_weights(self) -> Rounded:
        """The loop's state is the weights, and it adds rows to them."""
        is_wide = self.storage == "dense" and self.terms >= _LEAST_SCREENED
        screen = (lambda: self._screen) if is_wide else None
        (error, growth), held = self._errors(), (self.storage, self.A, self.B, self.state)
        return Rounded(
            *held, self.scale**2, error, growth, self.step, self.terms, self.doublings, screen
        )

    def on_scores(self) -> Rounded:
        """The loop's state is the scores, and it adds rows of the Gram matrix to them."""
        n, shift, code = len(self.rows), self.gram_shift, code_for(self.storage)
        if shift not in self._grams:
            G = code.gram(self.A, self.B, n, self.rows.width, shift)
            self._grams = {shift: (G, largest_integer(G))}
        (G, step), state = self._grams[shift], code.scores(self.A, np.arange(n), self.state, shift)
        error, growth = (shifted_error(error, shift) for error in self._errors())
        return Rounded(
            "gram", None, G, state, self.scale**2 / 2**shift, error, growth, step, n, self.doublings
        )

    @property
    def gram_shift(self) -> int:
        """The bits to drop from the Gram matrix and the scores. It seldom changes."""
        reach = self.terms * self.step
        for_scores = (reach * largest_integer(self.state)).bit_length() - _STATE_BITS
        return max(0, (reach * self.step).bit_length() - ENTRY_BITS, for_scores // 4 * 4 + 3)

    def _errors(self) -> list[int]:
        """Of a score now, and what each mistake adds to that."""
        sizes = largest_integer(self.state), self.step
        return [0 if self.is_whole else rounding_error(self.terms, a, self.step) for a in sizes]

    @cached_property
    def _screen(self) -> Screen:
        """A row keeps about as many bits as the state can, when their product must fit in 32."""
        width = self.rows.width
        dropped = max(0, self.step.bit_length() - min(14, (34 - width.bit_length()) // 2))
        C = np.empty((len(self.rows), width + -width % 16), np.int16)
        return Screen(C, dropped, *code_for(self.storage).screen(self.A, C, width, dropped))
