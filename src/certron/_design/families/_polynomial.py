"""The polynomial kernel: a model that is linear in (1 + x·v)^degree, for each of its supports v."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.families._family import Binary, DerivedRows, Family, Variables
from certron._kernel.primitives import products
from certron._support import Floats, Indices, InputError, Integers, Vector, blocks, dot, mpq
from certron._support.rationals import over_one_denominator
from certron._tables.matrix import Matrix

MAX_DEGREE = 20
MAX_BITS_OF_POWER = 100_000


@dataclass(frozen=True)
class Polynomial(Family):
    """There is a weight for each support, which is a vector of features."""

    degree: int
    supports: tuple[Vector, ...]

    def question(self, table: Variables) -> SearchQuestion:
        if not table.intercept:
            raise InputError("the 1 in a kernel is an intercept: leave out that option")
        plain = Binary(self.classes).question(table)
        rows, supports = self.rows(plain.rows), frozenset(self.supports)
        return KernelQuestion(rows, False, plain.ties, features=table.x, supports=supports)

    def rows(self, signed: SearchRows) -> SearchRows:
        """The kernel's rows, from the rows label · (1, x)."""
        numerators, unit = over_one_denominator([x for v in self.supports for x in (mpq(1), *v)])
        largest = max(map(abs, numerators), default=0)
        if largest.bit_length() * self.degree > MAX_BITS_OF_POWER:
            raise InputError(
                "on a common denominator, the supports' powers would have over "
                f"{MAX_BITS_OF_POWER:,} bits: round the features, or lower the degree"
            )
        kind = np.int64 if largest < 2**63 else object
        supports = np.array(numerators, kind).reshape(len(self.supports), signed.width)
        return KernelRows(signed, supports, unit, self.degree)

    def values(self, weights: Vector, signed: SearchRows) -> list[mpq]:
        """The exact scores, where `Rows` gives only their signs."""
        rows, (numerators, below) = self.rows(signed), over_one_denominator(weights)
        values: list[mpq] = []
        for block in blocks(len(rows), rows.width):
            cells, denominators = rows.take(block).whole()
            sums = products(cells, np.array([numerators], object))[:, 0].tolist()
            values += (mpq(a, b * below) for a, b in zip(sums, denominators, strict=True))
        return values

    def width(self, entries: int) -> int:
        return len(self.supports)

    def weight_name(self, j: int, entries: int, entry_name: Callable[[int], str]) -> str:
        return f"support {j}"

    def rivals(self, intercept: bool) -> str:
        return f"polynomial of degree {self.degree}"


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelQuestion(SearchQuestion):
    features: Matrix
    supports: frozenset[Vector]

    def may_witness(self, row: int) -> bool:
        """A witness among the supports rules out every polynomial, and not just the supports'.

        For then Σ λ z, taken over the tensor powers, is orthogonal to its own terms, and so is 0.
        """
        return self.features.row(row) in self.supports


@dataclass(frozen=True, eq=False)
class KernelRows(DerivedRows):
    """label · (1 + x·v)^degree for each support v."""

    signed: SearchRows  # label · (1, x), so the first entry is the label
    supports: Integers  # each (1, v), times `unit`
    unit: int
    degree: int

    def __len__(self) -> int:
        return len(self.signed)

    @property
    def width(self) -> int:
        return len(self.supports)

    def z(self, i: int) -> Vector:
        z = self.signed.z(i)
        bases = (z[0] * dot(z, map(mpq, support)) / self.unit for support in self.supports.tolist())
        return tuple(z[0] * base**self.degree for base in bases)

    def take(self, rows: Indices | slice) -> Self:
        return replace(self, signed=self.signed.take(rows))

    def select(self, columns: Sequence[int]) -> Self:
        return replace(self, supports=self.supports[list(columns)])

    def whole(self) -> tuple[Integers, list[int]]:
        cells, denominators = self.signed.whole()
        labels = np.sign(cells[:, :1])
        bases = products(cells * labels, self.supports)
        fits = int(np.abs(bases).max(initial=0)) ** self.degree < 2**63
        powers = bases.astype(np.int64 if fits else object) ** self.degree
        below = [(denominator * self.unit) ** self.degree for denominator in denominators]
        return powers * labels.astype(np.int64), below

    def rounded_scores(self, factors: Floats) -> None:
        """The doubles come from the exact cells, so the filter would save nothing."""
