"""`Rows`: all that the kernel and the searches know about data."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from certron._kernel.entries import Entries
from certron._kernel.primitives import beyond, products, rounded_sums
from certron._support import Floats, Indices, Integers, Signs, Vector, blocks, mpq
from certron._support.rationals import largest_size, over_one_denominator, scale_to_doubles
from certron.verified.claims.oracle import Whole, sign
from certron.verified.claims.separability import weighted_sum
from certron.verified.claims.sign_filter import doubt, thresholds


class Packed(NamedTuple):
    """All rows as doubles, without a copy: row i is flips[i] times (1,) * lead + cells[i]."""

    cells: Floats
    flips: Signs
    lead: bool


class Rows(ABC):
    """Exact vectors z of one length. Weights w are right on a row when w·z > 0."""

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def z(self, i: int) -> Vector: ...

    @abstractmethod
    def take(self, rows: Indices | slice) -> Self: ...

    @abstractmethod
    def select(self, columns: Sequence[int]) -> Self:
        """The same rows with only these entries, listed in increasing order."""

    @abstractmethod
    def whole(self) -> tuple[Integers, list[int]]:
        """Each row's numerators, and its denominator, which is above 0."""

    @abstractmethod
    def groups(self) -> tuple[Indices, Indices]:
        """The first of each group of equal rows, and each row's group."""

    @abstractmethod
    def floats(self) -> Floats:
        """A new array, each entry within 2**-52 of z's size plus 2**-1022, or else infinite."""

    def rounded_scores(self, factors: Floats) -> tuple[Floats, int] | None:
        """`rounded_sums` of the terms z · factor. No factor is above 1 in size."""
        return rounded_sums(self.floats() * factors, 0.0)

    def filled_columns(self) -> Sequence[int]:
        """Columns, in increasing order, outside which every entry is 0."""
        return range(self.width)

    def most_terms(self) -> int:
        """No row has more entries that are not 0."""
        return self.width

    def parts(self, columns: Sequence[int]) -> Iterator[tuple[slice, Self]]:
        """All the rows with only these entries, in blocks that fit the processor's cache."""
        for block in blocks(len(self), len(columns) // 2 + 1):
            part = self.take(block)
            yield block, part if len(columns) == self.width else part.select(columns)

    # The next seven only guide searches. A storage that can answer them better does.

    def entries(self) -> Entries | None:
        """The entries that are not 0, if the storage is sparse."""
        return None

    def dense(self) -> "Rows":
        """The same rows, for a search that reads every entry."""
        return self

    def rough_floats(self) -> Floats:
        return self.floats()

    def scores(self, u: Floats) -> Floats:
        return np.nan_to_num(self.floats(), posinf=1e200, neginf=-1e200) @ u

    def packed(self) -> Packed:
        return Packed(self.floats(), np.ones(len(self), np.int8), False)

    def long_columns(self) -> Collection[int]:
        """The columns where an entry may not be the shortest decimal of its double."""
        return range(self.width)

    def constants(self) -> dict[int, mpq]:
        """Columns that are multiples of one and the same column of ±1, each with its factor."""
        return {}

    def combine(self, multipliers: Mapping[int, mpq]) -> Vector:
        """Σ λ z over the rows that `multipliers` lists."""
        return weighted_sum(self.width, tuple(multipliers.values()), self.named([*multipliers]))

    def named(self, rows: Sequence[int]) -> tuple[Whole, ...]:
        cells, denominators = self.take(np.array(rows, dtype=np.intp)).whole()
        return tuple(zip(map(tuple, cells.tolist()), denominators, strict=True))

    def signs(self, w: Sequence[mpq], level: mpq | int = 0) -> Signs:
        """The exact sign of w·z - level on each row. The filter settles all but the close calls."""
        used = [j for j in self.filled_columns() if w[j]]
        signs = np.full(len(self), sign(-mpq(level)), dtype=np.int8)
        weights = [w[j] for j in used]
        factors = scale_to_doubles(weights)
        slack = doubt(min(len(used), self.most_terms()), 1, 0, 0)
        usable = np.abs(factors).min(initial=1) > 2.0**-1000  # or a factor has lost digits
        scaled_level = level / largest_size(weights) if level and used else mpq(0)
        for block, part in self.parts(used) if used else ():
            with np.errstate(all="ignore"):
                sums, k = (usable and part.rounded_scores(factors)) or (np.zeros(len(part)), None)
            floored = 0 if k is None else int(scaled_level // mpq(2) ** -k)
            signs[block] = beyond(sums, *thresholds(floored, slack))
            if len(close := np.flatnonzero(signs[block] == 0)):
                signs[block][close] = part.take(close).exact_signs(weights, mpq(level))
        return signs

    def exact_signs(self, w: Sequence[mpq], level: mpq) -> Integers:
        """As `signs`, with no filter."""
        cells, denominators = self.whole()
        *weights, whole_level = over_one_denominator([*w, level])[0]
        scores = products(cells, np.array([weights], dtype=object))[:, 0]
        if level:
            scores = scores - whole_level * np.array(denominators, dtype=object)
        return np.asarray(np.sign(scores))
