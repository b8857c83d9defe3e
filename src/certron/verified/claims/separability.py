"""The claims about separators, witnesses, margins and coefficients, and what all claims share."""

from typing import TypeAlias

from icontract import require

from certron.verified.claims.oracle import (
    Ints,
    Oracle,
    Vectors,
    Whole,
    common_denominator,
    plain_whole,
)
from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import dot, normsq, scale, zero

Combination: TypeAlias = tuple[tuple[int, mpq], ...]  # (row, λ)
# Whether a sign is possible; if so the index of a ray, and if not -1 and multipliers that block it.
Evidence: TypeAlias = tuple[bool, int, Combination]
Fates: TypeAlias = tuple[tuple[Evidence, Evidence], ...]  # on each coefficient's + and -


def has_width(n: int, vectors: Vectors) -> bool:
    return all(len(v) == n for v in vectors)


def unit(n: int, j: int) -> Vector:
    return tuple(mpq(1) if k == j else mpq(0) for k in range(n))


def is_row_list(Z: Oracle, rows: Ints) -> bool:
    """The rows exist, and increase."""
    return all(a < b for a, b in zip((-1, *rows), (*rows, Z.length), strict=True))


def differ_only_at(signs: Ints, usual: int, rows: Ints) -> bool:
    """Each row outside the row list has the usual sign. Counting spares a loop over all rows."""
    return signs.count(usual) + sum(1 for i in rows if signs[i] != usual) == len(signs)


def are_positive(Z: Oracle, multipliers: Combination) -> bool:
    return all(0 <= i < Z.length and weight > 0 for i, weight in multipliers)


def weighted_sum(n: int, weights: Vector, rows: tuple[Whole, ...]) -> Vector:
    """Σ λ z, in integers until the end: a sum of rationals would take a gcd at every term."""
    shares = tuple(weight / row[1] for weight, row in zip(weights, rows, strict=True))
    common = common_denominator(shares)
    terms = tuple(((a * common).numerator, row[0]) for a, row in zip(shares, rows, strict=True))
    return tuple(mpq(sum(factor * cells[j] for factor, cells in terms), common) for j in range(n))


@require(lambda Z, n: all(len(z) == n for z in Z))
@require(lambda Z, multipliers: all(0 <= i < len(Z) for i, _ in multipliers))
def plain_combination(Z: Vectors, n: int, multipliers: Combination) -> Vector:
    rows = plain_whole(Z, tuple(i for i, _ in multipliers))
    return weighted_sum(n, tuple(weight for _, weight in multipliers), rows)


def combination(Z: Oracle, multipliers: Combination) -> Vector:
    """Σ λ z. It is the oracle's to give, so that sparse rows cost only their entries."""
    return Z.combine(multipliers)


def sums_to(Z: Oracle, multipliers: Combination, target: Vector) -> bool:
    return are_positive(Z, multipliers) and combination(Z, multipliers) == target


def in_cone(Z: Oracle, w: Vector) -> bool:
    return len(w) == Z.width and -1 not in Z.signs(w, mpq(0))


def exposes(Z: Oracle, rows: Ints, direction: Vector) -> bool:
    """The direction scores above 0 on the listed rows, and 0 on the others."""
    if not (len(direction) == Z.width and is_row_list(Z, rows)):
        return False
    signs = Z.signs(direction, mpq(0))
    return all(signs[i] > 0 for i in rows) and differ_only_at(signs, 0, rows)


@typed
def separates(Z: Oracle, w: Vector) -> bool:
    """w is right on every row."""
    return len(w) == Z.width and Z.signs(w, mpq(0)).count(1) == Z.length


@typed
def inseparable(Z: Oracle, witness: Combination) -> bool:
    """No weights are right on every row: Σ λ (w·z) = 0, so w errs on a row of the witness."""
    return len(witness) > 0 and sums_to(Z, witness, zero(Z.width))


def scores(Z: Oracle, w: Vector, rows: Ints) -> Vector:
    return tuple(dot(w, tuple(mpq(a) for a in cells)) / below for cells, below in Z.whole(rows))


def squares_reach(Z: Oracle, w: Vector, square: mpq, level: mpq) -> bool:
    """(w·z)² ≥ square on every row. Only the rows that score below `level` need a look."""
    below = tuple(i for i, s in enumerate(Z.signs(w, level)) if s < 0)
    return level >= 0 and all(a * a >= square for a in (level, *scores(Z, w, below)))


@typed
def margin_bounds(
    Z: Oracle, bias: bool, w: Vector, lower_squared: mpq, upper_squared: mpq, hull: Combination
) -> bool:
    """w separates with a squared margin of at least lower_squared, and none exceeds upper_squared.

    With `bias`, the first weight is left out of the norm. For any u, the least score is at most
    u·v, with v = Σ λ z. The bias drops out as v starts with 0, and Cauchy-Schwarz does the rest.
    """
    if not (separates(Z, w) and are_positive(Z, hull)):
        return False
    v = combination(Z, hull)
    return (
        sum((weight for _, weight in hull), mpq(0)) == 1
        and (not bias or (len(v) > 0 and v[0] == 0))
        and normsq(v) <= upper_squared
        and squares_reach(Z, w, lower_squared * normsq(w[1:] if bias else w), dot(w, v))
    )


def has_sign(rays: Vectors, j: int, s: mpq, ray: int) -> bool:
    return 0 <= ray < len(rays) and s * rays[ray][j] > 0


def settles_sign(Z: Oracle, rays: Vectors, j: int, s: mpq, evidence: Evidence) -> bool:
    possible, ray, multipliers = evidence
    if possible:
        return has_sign(rays, j, s, ray)
    return sums_to(Z, multipliers, scale(-s, unit(Z.width, j)))


@typed
def coefficient_fates_on_rows(Z: Oracle, rays: Vectors) -> bool:
    return all(in_cone(Z, ray) for ray in rays)


@typed
def coefficient_fates_on_evidence(Z: Oracle, rays: Vectors, fates: Fates) -> bool:
    return (
        len(fates) == Z.width
        and has_width(Z.width, rays)
        and all(
            settles_sign(Z, rays, j, mpq(1), positive)
            and settles_sign(Z, rays, j, mpq(-1), negative)
            for j, (positive, negative) in enumerate(fates)
        )
    )


@typed
def coefficient_fates(Z: Oracle, rays: Vectors, fates: Fates) -> bool:
    """For each coefficient, whether it can be positive and negative while all w·z ≥ 0."""
    return coefficient_fates_on_rows(Z, rays) and coefficient_fates_on_evidence(Z, rays, fates)
