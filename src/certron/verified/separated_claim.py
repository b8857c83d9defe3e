"""The claim that exactly these rows are separated: some w scores above 0 there, and nowhere below.

If all w·z ≥ 0 and Σ λ z = 0, then w scores 0 on the rows of that sum, and so on their whole span.
"""

from typing import TypeAlias

from certron.verified.claims import Multipliers, Rows, has_width, in_cone, sums_to, unit
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import add, dot, scale, zero

Basis: TypeAlias = tuple[tuple[int, Vector], ...]  # (pivot column, vector)


def residue(basis: Basis, z: Vector) -> Vector:
    """z less multiples of the basis, which clear its pivot columns."""
    for j, b in basis:
        z = add(z, scale(-z[j] / b[j], b))
    return z


def eliminate(vectors: Rows) -> Basis:
    """A basis of their span, by Gaussian elimination."""
    basis: Basis = ()
    for z in vectors:
        rest = residue(basis, z)
        pivots = tuple(j for j, entry in enumerate(rest) if entry != 0)
        if len(pivots) > 0:
            basis = (*basis, (pivots[0], rest))
    return basis


def spans(n: int, basis: Basis, vectors: Rows) -> bool:
    return all(residue(basis, z) == zero(n) for z in vectors)


def spans_tied(n: int, listed: Rows, tied: Rows, normals: Rows) -> bool:
    """The listed rows span the tied ones, and `normals` spans what is orthogonal to them.

    Soundness needs only the first half. The second is what the fast checker relies on instead.
    """
    basis = eliminate(listed)
    units = tuple(unit(n, j) for j in range(n))  # to span these is to span everything
    return (
        (spans(n, basis, units) or spans(n, basis, tied))
        and has_width(n, normals)
        and all(dot(normal, z) == 0 for normal in normals for z in tied)
        and len(basis) + len(eliminate(normals)) == n
    )


@typed
def separated_rows(
    Z: Rows, rows: tuple[int, ...], direction: Vector, balance: Multipliers, normals: Rows
) -> bool:
    """Exactly `rows`, which increase, are separated."""
    n = len(direction)
    if not (
        has_width(n, Z)
        and in_cone(Z, direction)
        and rows == tuple(i for i, z in enumerate(Z) if dot(direction, z) > 0)
        and sums_to(n, Z, balance, zero(n))
    ):
        return False
    balanced = frozenset(i for i, _ in balance)
    others = tuple(z for i, z in enumerate(Z) if dot(direction, z) == 0 and i not in balanced)
    return len(others) == 0 or spans_tied(n, tuple(Z[i] for i, _ in balance), others, normals)
