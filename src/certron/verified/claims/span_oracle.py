"""What the overlap rule asks about many rows at once, and the plain answers.

No answer is as large as the table: the largest has one integer for each pair of columns.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from icontract import require

from certron.verified.claims.oracle import Ints, IntVectors, Vectors, plain_products
from certron.verified.claims.separability import Combination
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector

Terms: TypeAlias = tuple[tuple[int, mpq], ...]  # weights as (column, value), the zeros left out
Frame: TypeAlias = tuple[Terms, ...]
Moments: TypeAlias = tuple[Ints, IntVectors]  # of a matrix A: its columns' sums, and AᵀA


class SpanOracle(NamedTuple):
    """The first two questions are about all the rows that are not in a list."""

    length: int
    width: int
    confined: Callable[[Ints, Ints], bool]
    orthogonal: Callable[[Ints, Frame], bool]
    moments: Callable[[Combination, Frame], Moments]  # with each entry of A rounded by up to 2
    root: Callable[[IntVectors, int], tuple[int, IntVectors]]  # a hint, with no promise


def score_of(terms: Terms, z: Vector) -> mpq:
    return sum((value * z[j] for j, value in terms), mpq(0))


def is_zero_outside(columns: frozenset[int], z: Vector) -> bool:
    return all(a == 0 or j in columns for j, a in enumerate(z))


def is_orthogonal(normals: Frame, z: Vector) -> bool:
    return all(score_of(normal, z) == 0 for normal in normals)


def plain_confined(Z: Vectors, apart: Ints, columns: Ints) -> bool:
    """The other rows are 0 outside these columns."""
    skipped, allowed = frozenset(i for i in apart), frozenset(j for j in columns)
    return all(i in skipped or is_zero_outside(allowed, z) for i, z in enumerate(Z))


@require(lambda Z, normals: all(0 <= j < len(z) for z in Z for terms in normals for j, _ in terms))
def plain_orthogonal(Z: Vectors, apart: Ints, normals: Frame) -> bool:
    """Each normal scores 0 on the other rows."""
    skipped = frozenset(i for i in apart)
    return all(i in skipped or is_orthogonal(normals, z) for i, z in enumerate(Z))


@require(lambda Z, multipliers: all(0 <= i < len(Z) for i, _ in multipliers))
@require(lambda Z, axes: all(0 <= j < len(z) for z in Z for terms in axes for j, _ in terms))
def plain_moments(Z: Vectors, multipliers: Combination, axes: Frame) -> Moments:
    """A has a row for each multiplier and a column for each axis, and holds λ (axis·z)."""
    columns = tuple(
        tuple(int(weight * score_of(axis, Z[i]) // mpq(1)) for i, weight in multipliers)
        for axis in axes
    )
    return tuple(sum(a for a in column) for column in columns), plain_products(columns, columns)
