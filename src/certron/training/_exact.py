"""The exact side of a run. It learns of the loop's mistakes from their counts, when it must."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from inspect import unwrap
from math import lcm

from certron._cone.rows import SearchRows
from certron._support import Indices, Vector, mpq
from certron._support.rationals import dot
from certron.training._compiled import rebound
from certron.training._rounded import ENTRY_BITS, Rounded, RoundedRows
from certron.training._sums import denominator, summed_rows
from certron.verified import vectors
from certron.verified.learners.filtered import exact_visit

_KEPT_CELLS = 1 << 20  # a larger table is converted anew at each visit
_READ_TICKS = 1500  # to make a rational of a cell
_MOST_GRAM_ROWS = 1024

# Its arguments are exact by construction, so the guards on `add` and `dot` are left out.
_exact_visit = rebound(exact_visit, add=unwrap(vectors.add), dot=unwrap(vectors.dot))


class Exact(ABC):
    """Exact weights on n rows. A visit is a mistake if it scores at most the threshold."""

    n: int
    threshold = mpq(0)

    @abstractmethod
    def add(self, used: Indices, times: list[int]) -> float:
        """Add these rows so many times, and return the ticks used."""

    @abstractmethod
    def score(self, i: int) -> mpq: ...

    @abstractmethod
    def visit(self, i: int) -> bool:
        """Add row i if it is a mistake, and say whether it was."""

    @abstractmethod
    def visit_ticks(self, i: int, is_first: bool) -> float:
        """What a visit like that to row i costs now, in the first epoch or a later one."""

    @abstractmethod
    def rounded(self, visit: int, doubts: int) -> Rounded | None:
        """Integers for the loop, after so many visits and doubts. None if none will do."""


class ExactWeights(Exact):
    """The weights themselves, for dense or sparse rows."""

    def __init__(self, rows: SearchRows, initial: Vector, threshold: mpq) -> None:
        self.rows, self.n, self.threshold = rows, len(rows), threshold
        self.initial, self.weights, self.terms = initial, list(initial), rows.most_terms()
        self.is_kept = self.n * self.terms <= _KEPT_CELLS
        self.entries: Callable[[int], tuple[Sequence[int], Vector]]
        self.entries = cache(rows.entries) if self.is_kept else rows.entries
        self.moved: list[Sequence[int]] = []  # the columns changed since they were rounded
        self.table: RoundedRows | None = None
        self.fears_ties, self.way = False, (0, False)

    def add(self, used: Indices, times: list[int]) -> float:
        columns, sums = summed_rows(self.rows, used, times)
        for j, total in zip(columns, sums, strict=True):  # equal weights stay one object
            self.weights[j] = weight + total if (weight := self.weights[j]) else total
        self.moved.append(columns)
        per_row = 300 + 15 * self.terms + _READ_TICKS * min(self.terms, self._long_columns)
        return len(used) * per_row + 2000 * len(columns)

    def score(self, i: int) -> mpq:
        columns, z = self.entries(i)
        return dot(map(self.weights.__getitem__, columns), z)

    def visit(self, i: int) -> bool:
        (columns, z), weights = self.entries(i), self.weights
        updated = _exact_visit([weights[j] for j in columns], z, self.threshold)
        if updated is not None:
            for j, weight in zip(columns, updated, strict=True):
                weights[j] = weight
            if self.table and self.table.is_usable:
                self.moved.append(columns)
        return updated is not None

    def visit_ticks(self, i: int, is_first: bool) -> float:
        """Long denominators are dear, as each sum takes a gcd."""
        weights = [self.weights[j] for j in self.entries(i)[0]]
        above = sum(w.numerator.bit_length() for w in weights) / 64
        below = sum(d.bit_length() for d in {w.denominator for w in weights}) / 64
        per_cell = 300 + 8 * below + _READ_TICKS * (is_first or not self.is_kept)
        return 1200 + per_cell * len(weights) + 6 * above + above * below

    def rounded(self, visit: int, doubts: int) -> Rounded | None:
        """On few rows, the Gram matrix takes over once the run has cost as much as it will.

        Ties are in doubt unless the scale makes the rows whole. To look for one reads the whole
        table, so on dense rows that waits for the Gram matrix, or for frequent doubts. So does
        enlarging the short rows.
        """
        is_small = self.n <= min(_MOST_GRAM_ROWS, 128 + 16 * self.terms)
        by_gram = is_small and visit >= self.n**2
        self.fears_ties |= doubts > 3 + (visit >> 20)
        common = self._denominator if by_gram or self.fears_ties or self.rows.is_sparse else 0
        way, table = (common, self.fears_ties and not self.threshold), self.table
        moved, self.moved = set().union(*self.moved), []
        if (
            not table
            or way != self.way
            or (table.is_usable and not table.load(self.weights, moved))
        ):
            table = self.table = RoundedRows(self.rows, self.weights, *way)
            self.way = way
        if not table.is_usable:
            return None
        if by_gram and not (self.fears_ties and table.is_whole and table.gram_shift):
            return table.on_scores()
        rounded = table.on_weights()
        if is_small and not by_gram:
            rounded.until = self.n**2
        return rounded

    @cached_property
    def _denominator(self) -> int:
        """Of the rows and the weights, or 0 if it is too long to be a scale."""
        common = denominator(self.rows, 2**ENTRY_BITS)
        for below in {weight.denominator for weight in self.initial if weight}:
            common = lcm(common, below) if common < 2**ENTRY_BITS else 0
        return int(common) if common < 2**ENTRY_BITS else 0

    @cached_property
    def _long_columns(self) -> int:
        return len(self.rows.long_columns())
