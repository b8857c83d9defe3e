"""`Rows`: all that the kernel knows about data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from certron._kernel.primitives import beyond, products, rounded_sums
from certron._support import Floats, Indices, Integers, Signs, Vector, blocks, mpq
from certron._support.rationals import largest_size, over_one_denominator, scale_to_doubles
from certron.verified.claims.oracle import Whole, sign
from certron.verified.claims.separability import weighted_sum
from certron.verified.claims.sign_filter import doubt, thresholds


class Rows(ABC):
    """Exact vectors z of one length. Weights w are right on a row when w·z > 0."""

    is_sparse: ClassVar[bool] = False  # whether a row costs only its entries that are not 0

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

    def combine(self, multipliers: Mapping[int, mpq]) -> Vector:
        """Σ λ z over the rows that `multipliers` lists."""
        return weighted_sum(self.width, tuple(multipliers.values()), self.named([*multipliers]))

    def named(self, rows: Sequence[int]) -> tuple[Whole, ...]:
        """These rows, each as its numerators and its denominator."""
        cells, denominators = self.take(np.array(rows, dtype=np.intp)).whole()
        return tuple(zip(map(tuple, cells.tolist()), denominators, strict=True))

    def signs(self, w: Sequence[mpq], level: mpq | int = 0) -> Signs:
        """The exact sign of w·z - level on each row. The filter settles all but the close calls."""
        used = [j for j in self.filled_columns() if w[j]]
        signs = np.full(len(self), sign(-mpq(level)), dtype=np.int8)
        if not used:
            return signs
        weights = [w[j] for j in used]
        factors = scale_to_doubles(weights)
        has_lost_digits = np.abs(factors).min() <= 2.0**-1000
        scaled_level = level / largest_size(weights) if level else mpq(0)
        slack = doubt(min(len(used), self.most_terms()), 1, 0, 0)
        for block, part in self.parts(used):
            if has_lost_digits:
                signs[block] = 0
            else:
                signs[block] = part._clear_signs(factors, scaled_level, slack)
            close = np.flatnonzero(signs[block] == 0)
            if len(close):
                signs[block][close] = part.take(close).exact_signs(weights, mpq(level))
        return signs

    def _clear_signs(self, factors: Floats, level: mpq, slack: int) -> Signs:
        """The sign of factors·z - level where doubles leave no doubt of it, and elsewhere 0."""
        with np.errstate(all="ignore"):
            rounded = self.rounded_scores(factors)
        if rounded is None:
            return np.zeros(len(self), np.int8)
        sums, k = rounded
        return beyond(sums, *thresholds(int(level // mpq(2) ** -k), slack))

    def exact_signs(self, w: Sequence[mpq], level: mpq) -> Integers:
        """The sign of w·z - level on each row, computed in integers."""
        cells, denominators = self.whole()
        *weights, whole_level = over_one_denominator([*w, level])[0]
        scores = products(cells, np.array([weights], dtype=object))[:, 0]
        if level:
            scores = scores - whole_level * np.array(denominators, dtype=object)
        return np.asarray(np.sign(scores))
