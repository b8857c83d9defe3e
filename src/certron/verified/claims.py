"""What certificates claim about the signed rows Z, as predicates that Coq proves sound.

Each predicate checks lengths, indices and signs itself: if it holds, so does the claim. n is the
length of a row z = label · (1, x), or of label · x without an intercept.
"""

from typing import TypeAlias

from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import add, dot, normsq, scale, zero

Rows: TypeAlias = tuple[Vector, ...]
Multipliers: TypeAlias = tuple[tuple[int, mpq], ...]  # (row, λ)
# Whether a sign is possible; if so the index of a ray, and if not the multipliers that block it.
Evidence: TypeAlias = tuple[bool, int, Multipliers]


def has_width(n: int, Z: Rows) -> bool:
    return all(len(z) == n for z in Z)


def unit(n: int, j: int) -> Vector:
    return tuple(mpq(1) if k == j else mpq(0) for k in range(n))


def are_positive(Z: Rows, multipliers: Multipliers) -> bool:
    return all(0 <= i < len(Z) and weight > 0 for i, weight in multipliers)


def combination(n: int, Z: Rows, multipliers: Multipliers) -> Vector:
    """Σ λ z."""
    total = zero(n)
    for i, weight in multipliers:
        total = add(total, scale(weight, Z[i]))
    return total


def sums_to(n: int, Z: Rows, multipliers: Multipliers, target: Vector) -> bool:
    return are_positive(Z, multipliers) and combination(n, Z, multipliers) == target


def is_witness(n: int, Z: Rows, witness: Multipliers) -> bool:
    """Σ λ (w·z) = 0 for all w, so every w errs on one of the witness's rows."""
    return len(witness) > 0 and sums_to(n, Z, witness, zero(n))


def in_cone(Z: Rows, w: Vector) -> bool:
    return all(dot(w, z) >= 0 for z in Z)


@typed
def separates(Z: Rows, w: Vector) -> bool:
    """w is right on every row."""
    return has_width(len(w), Z) and all(dot(w, z) > 0 for z in Z)


@typed
def inseparable(n: int, Z: Rows, witness: Multipliers) -> bool:
    """No weights are right on every row."""
    return has_width(n, Z) and is_witness(n, Z, witness)


@typed
def margin_bounds(
    Z: Rows, intercept: bool, w: Vector, lower_squared: mpq, upper_squared: mpq, hull: Multipliers
) -> bool:
    """w separates with a squared margin of at least lower_squared, and none exceeds upper_squared.

    For any u, the least score is at most u·v, with v = Σ λ z. The bias drops out as v starts with
    0, and Cauchy-Schwarz does the rest.
    """
    if not (separates(Z, w) and are_positive(Z, hull)):
        return False
    least_square = lower_squared * normsq(w[1:] if intercept else w)
    v = combination(len(w), Z, hull)
    return (
        all(dot(w, z) * dot(w, z) >= least_square for z in Z)
        and sum((weight for _, weight in hull), mpq(0)) == 1
        and (not intercept or (len(v) > 0 and v[0] == 0))
        and normsq(v) <= upper_squared
    )


def settles_sign(n: int, Z: Rows, rays: Rows, j: int, sign: mpq, evidence: Evidence) -> bool:
    possible, ray, multipliers = evidence
    if possible:
        return 0 <= ray < len(rays) and sign * rays[ray][j] > 0
    return sums_to(n, Z, multipliers, scale(-sign, unit(n, j)))


@typed
def coefficient_fates(
    n: int, Z: Rows, rays: Rows, fates: tuple[tuple[Evidence, Evidence], ...]
) -> bool:
    """For each coefficient, whether it can be positive and negative while all w·z ≥ 0."""
    return (
        has_width(n, Z)
        and has_width(n, rays)
        and len(fates) == n
        and all(in_cone(Z, ray) for ray in rays)
        and all(
            settles_sign(n, Z, rays, j, mpq(1), positive)
            and settles_sign(n, Z, rays, j, mpq(-1), negative)
            for j, (positive, negative) in enumerate(fates)
        )
    )
