"""The kernel perceptron's exact side. Its weights are never built, so it keeps every score."""

from functools import cached_property
from math import isqrt

import numpy as np

from certron._cone.rows import SearchRows
from certron._kernel.primitives import products
from certron._support import Indices, InputError, Integers, blocks, mpq
from certron._support.rationals import over_one_denominator
from certron.training._exact import Exact
from certron.training._rounded import ENTRY_BITS, Rounded

MAX_ROWS = 10_000  # in 64 bits, the matrix then takes 800 MB
_KEPT_ENTRIES = 1 << 22  # as Python's integers


class KernelMatrix:
    """The verified `polynomial_gram`, times a power of the rows' common denominator."""

    def __init__(self, rows: SearchRows, degree: int) -> None:
        if len(rows) > MAX_ROWS:
            raise InputError(
                f"the kernel perceptron keeps a number for each pair of rows, so it takes at most "
                f"{MAX_ROWS:,} rows, and there are {len(rows):,}: use fewer rows"
            )
        cells, denominators = rows.whole()
        factors, _ = over_one_denominator([mpq(1, below) for below in denominators])
        cells = cells.astype(object) * np.array(factors, dtype=object)[:, None]
        self.n, self.degree, self.sides = len(rows), degree, np.sign(cells[:, 0]).astype(np.int64)
        self.base = int(np.square(cells).sum(axis=1).max(initial=1))  # by Cauchy-Schwarz
        self.largest: int = self.base**degree
        self.points = (cells * self.sides[:, None]).astype(
            np.int64 if self.base < 2**63 else object
        )
        length, is_long = self.largest.bit_length(), self.largest >= 2**63
        self.entry_ticks: float = 10 + is_long * (100 + 70 * rows.width + length**2 / 1500)

    def rows(self, which: Indices | slice) -> Integers:
        bases = products(self.points[which], self.points)
        powers = bases.astype(np.int64 if self.largest < 2**63 else object) ** self.degree
        return np.asarray(powers * np.outer(self.sides[which], self.sides))

    def scores(self, used: Indices, times: list[int]) -> Integers:
        """Each row's score under Σ times · z, as Python's integers."""
        total = np.zeros(self.n, object)
        for block in blocks(len(used), self.n // 16):
            factors = np.array([times[block]], dtype=object)
            total += products(factors, self.rows(used[block]).T)[0].astype(object)
        return total

    @cached_property
    def rounded(self) -> tuple[Integers, mpq]:
        """The matrix times a unit, and that unit: 1, or else each entry is rounded by less than 1.

        On points of length below 1, doubles miss a power by less than degree (width + 6) 2**-53.
        """
        G = np.empty((self.n, self.n), np.int32 if self.largest < 2**31 else np.int64)
        if self.largest < 2**ENTRY_BITS:
            for block in blocks(self.n, self.n // 8):
                G[block] = self.rows(block)
            return G, mpq(1)
        radius, slack = isqrt(self.base) + 1, self.degree * (self.points.shape[1] + 6)
        points = (self.points.astype(object) / radius).astype(np.float64)
        scale = 2 ** min(ENTRY_BITS, 51 - slack.bit_length())
        for block in blocks(self.n, self.n // 8):
            powers = (points[block] @ points.T) ** self.degree
            G[block] = np.rint(powers * np.outer(scale * self.sides[block], self.sides))
        return G, mpq(scale, radius ** (2 * self.degree))


class ExactScores(Exact):
    """From zero weights, a mistake on row i adds row i of the matrix to the scores."""

    def __init__(self, kernel: KernelMatrix) -> None:
        self.kernel, self.n, self.scores = kernel, kernel.n, np.zeros(kernel.n, object)
        self.kept: dict[int, Integers] = {}

    def add(self, used: Indices, times: list[int]) -> float:
        self.scores += self.kernel.scores(used, times)
        return (500 + len(used) * self.kernel.entry_ticks) * self.n

    def score(self, i: int) -> mpq:
        return mpq(self.scores[i])

    def visit(self, i: int) -> bool:
        if self.scores[i] > 0:
            return False
        if (row := self.kept.get(i)) is None:
            row = self.kernel.rows(slice(i, i + 1))[0].astype(object)
            if len(self.kept) * self.n < _KEPT_ENTRIES:
                self.kept[i] = row
        self.scores += row
        return True

    def visit_ticks(self, i: int, is_first: bool) -> float:
        """As if a third of the visits were mistakes."""
        is_new = is_first or self.n**2 > _KEPT_ENTRIES
        entry = 40 + self.kernel.largest.bit_length() / 30 + is_new * self.kernel.entry_ticks
        return 600 + entry * self.n / 3

    def rounded(self, visit: int, doubts: int) -> Rounded | None:
        G, unit = self.kernel.rounded
        state = [int(score * unit) for score in self.scores.tolist()]
        if max(map(abs, state)) >= 2**61:
            return None
        error, step = int(unit != 1), int(self.kernel.largest * unit) + 2
        start, doublings = np.array(state, np.int64), np.zeros(self.n, np.int32)
        return Rounded("gram", None, G, start, unit, error, error, step, self.n, doublings)
