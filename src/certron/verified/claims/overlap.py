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
    are_positive,
    combination,
    differ_only_at,
    in_cone,
    is_row_list,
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


def exposes(Z: Oracle, rows: Ints, direction: Vector) -> bool:
    """The direction scores above 0 on the listed rows, and 0 on the others."""
    if not (len(direction) == Z.width and is_row_list(Z, rows)):
        return False
    signs = Z.signs(direction, mpq(0))
    return all(signs[i] > 0 for i in rows) and differ_only_at(signs, 0, rows)


@typed
def overlap(Z: Oracle, S: SpanOracle, rows: Ints, direction: Vector, balance: NearBalance) -> bool:
    """Exactly `rows`, which increase, are separated."""
    multipliers, axes, normals = balance
    separated = frozenset(i for i in rows)
    return (
        S.length == Z.length
        and S.width == Z.width
        and exposes(Z, rows, direction)
        and are_positive(Z, multipliers)
        and all(i not in separated for i, _ in multipliers)
        and is_triangular(Z, axes, normals)
        and S.confined(rows, (*leads(axes), *leads(normals)))
        and S.orthogonal(rows, normals)
        and pins_down(Z, S, multipliers, axes)
    )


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


def has_sign(rays: Vectors, j: int, s: mpq, ray: int) -> bool:
    return 0 <= ray < len(rays) and s * rays[ray][j] > 0


@typed
def overlap_fates(
    Z: Oracle,
    S: SpanOracle,
    rows: Ints,
    direction: Vector,
    balance: NearBalance,
    rays: Vectors,
    fates: tuple[tuple[Evidence, Evidence], ...],
) -> bool:
    """As `overlap`, and whether each coefficient can be positive and negative while all w·z ≥ 0.

    One that leads an axis, and is in no normal, is always 0: it needs no evidence.
    """
    if not (len(fates) == Z.width and all(in_cone(Z, ray) for ray in rays)):
        return False
    _, axes, normals = balance
    spanned: Ints = (*leads(axes), *leads(normals))
    columns = frozenset(j for j in spanned)
    loose = frozenset(j for normal in normals for j, _ in normal)
    return overlap(Z, S, rows, direction, balance) and all(
        has_sign(rays, j, s, ray)
        if possible
        else (j in columns and j not in loose) or blocks_sign(Z, columns, normals, j, s, blocking)
        for j, (up, down) in enumerate(fates)
        for s, (possible, ray, blocking) in signed_evidence(up, down)
    )
