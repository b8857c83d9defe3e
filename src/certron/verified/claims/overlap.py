"""The claim that exactly these rows are separated, from a balance that need only nearly hold.

Take weights with all w·z ≥ 0. On the tied rows they score as some mix u of the axes does. Let row
i of A hold λ (axis·z) for each axis, and let r be the sum of those rows. The entries of A u are
not negative, so

    |A u|² ≤ (r·u)² ≤ |r|² |u|².

If every eigenvalue of AᵀA is above |r|², then u = 0, and w scores 0 on each tied row. There is
slack in this, so A may be rounded, and nothing is solved exactly.
"""

from typing import TypeAlias

from certron.verified.claims.oracle import Ints, IntVectors, Oracle, Vectors
from certron.verified.claims.separability import (
    Combination,
    Evidence,
    Fates,
    are_positive,
    coefficient_fates_on_rows,
    combination,
    exposes,
    has_sign,
    has_width,
    unit,
)
from certron.verified.claims.span_oracle import (
    Frame,
    SpanOracle,
    Terms,
    is_orthogonal,
    is_zero_outside,
)
from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import add, scale

NearBalance: TypeAlias = tuple[Combination, Frame, Frame]  # the multipliers, axes and normals


def leads(frame: Frame) -> Ints:
    """The first column of each vector."""
    return tuple(j for terms in frame for j, _ in terms[:1])


def names_columns(Z: Oracle, terms: Terms) -> bool:
    return len(terms) > 0 and all(0 <= j < Z.width for j, _ in terms)


def adds_a_column(Z: Oracle, known: Ints, terms: Terms) -> bool:
    """With the known columns' unit vectors, these weights span that of their lead."""
    return (
        len(terms) > 0
        and all(0 <= j < Z.width for j, _ in terms)
        and all(value != 0 for _, value in terms[:1])
        and all(j in known for j, _ in terms[1:])
    )


def is_triangular(Z: Oracle, axes: Frame, normals: Frame) -> bool:
    """The axes and normals span all weights on their leads."""
    basis = leads(axes)
    return all(adds_a_column(Z, basis, normal) for normal in normals) and all(
        adds_a_column(Z, basis[:k], axis) for k, axis in enumerate(axes)
    )


def squared_miss(line: Ints, products: Ints, j: int, level: int) -> int:
    """|line - products - level · e_j|²"""
    squares = sum((a - b) * (a - b) for a, b in zip(line, products, strict=True))
    return squares - 2 * level * (line[j] - products[j]) + level * level


def eigenvalues_exceed(Z: Oracle, S: SpanOracle, gram: IntVectors, floor: int) -> bool:
    """uᵀ gram u > floor · |u|² for each u but 0, as gram is near L Lᵀ plus a higher level."""
    level, root = S.root(gram, floor)
    if not (len(root) == len(gram) and all(len(line) == len(gram) for line in root)):
        return False
    square = Z.products(root, root)
    miss = sum(squared_miss(gram[j], square[j], j, level) for j in range(len(gram)))
    return level > floor and miss < (level - floor) * (level - floor)


def pins_down(Z: Oracle, S: SpanOracle, multipliers: Combination, axes: Frame) -> bool:
    """No mix of the axes but 0 scores at least 0 on all the rows of the multipliers."""
    sums, gram = S.moments(multipliers, axes)
    n = len(multipliers)
    rounding = len(axes) * (16 * n * n + 8 * n)
    return eigenvalues_exceed(Z, S, gram, 4 * sum(r * r for r in sums) + rounding)


@typed
def overlap_on_rows(
    Z: Oracle, S: SpanOracle, start: int, rows: Ints, direction: Vector, balance: NearBalance
) -> bool:
    """The balance numbers the rows of the whole table, in which the first of Z is `start`."""
    multipliers, axes, normals = balance
    separated = frozenset(i for i in rows)
    return (
        S.length == Z.length
        and S.width == Z.width
        and exposes(Z, rows, direction)
        and all(i - start not in separated for i, _ in multipliers)
        and all(names_columns(Z, normal) for normal in normals)
        and S.confined(rows, (*leads(axes), *leads(normals)))
        and S.orthogonal(rows, normals)
    )


@typed
def overlap_on_evidence(Z: Oracle, S: SpanOracle, balance: NearBalance) -> bool:
    multipliers, axes, normals = balance
    return (
        S.length == Z.length
        and S.width == Z.width
        and len(axes) <= min(Z.width, len(multipliers))  # which bounds the work of `pins_down`
        and are_positive(Z, multipliers)
        and is_triangular(Z, axes, normals)
        and pins_down(Z, S, multipliers, axes)
    )


@typed
def overlap(Z: Oracle, S: SpanOracle, rows: Ints, direction: Vector, balance: NearBalance) -> bool:
    """Exactly `rows`, which increase, are separated."""
    return overlap_on_rows(Z, S, 0, rows, direction, balance) and overlap_on_evidence(Z, S, balance)


def blocks_sign(
    Z: Oracle, columns: frozenset[int], normals: Frame, j: int, s: mpq, multipliers: Combination
) -> bool:
    """Σ λ z + s · e_j passes the tests of a tied row. So it scores 0, and s · w_j ≤ 0."""
    if not are_positive(Z, multipliers):
        return False
    rest = add(combination(Z, multipliers), scale(s, unit(Z.width, j)))
    return is_zero_outside(columns, rest) and is_orthogonal(normals, rest)


def signed_evidence(up: Evidence, down: Evidence) -> tuple[tuple[mpq, Evidence], ...]:
    return (mpq(1), up), (mpq(-1), down)


@typed
def overlap_fates_on_evidence(
    Z: Oracle, S: SpanOracle, balance: NearBalance, rays: Vectors, fates: Fates
) -> bool:
    """A coefficient that leads an axis and is in no normal is always 0: it needs no multipliers."""
    if not (len(fates) == Z.width and has_width(Z.width, rays)):
        return False
    _, axes, normals = balance
    spanned: Ints = (*leads(axes), *leads(normals))
    columns = frozenset(j for j in spanned)
    loose = frozenset(j for normal in normals for j, _ in normal)
    return overlap_on_evidence(Z, S, balance) and all(
        has_sign(rays, j, s, ray)
        if possible
        else ray == -1
        and ((j in columns and j not in loose) or blocks_sign(Z, columns, normals, j, s, blocking))
        for j, (up, down) in enumerate(fates)
        for s, (possible, ray, blocking) in signed_evidence(up, down)
    )


@typed
def overlap_fates(
    Z: Oracle,
    S: SpanOracle,
    rows: Ints,
    direction: Vector,
    balance: NearBalance,
    rays: Vectors,
    fates: Fates,
) -> bool:
    """As `overlap`, and whether each coefficient can be positive and negative while all w·z ≥ 0."""
    return (
        overlap_on_rows(Z, S, 0, rows, direction, balance)
        and coefficient_fates_on_rows(Z, rays)
        and overlap_fates_on_evidence(Z, S, balance, rays, fates)
    )
