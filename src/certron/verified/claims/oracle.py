"""The questions that a claim's predicate may ask about the rows z, and their plain answers.

A predicate never holds the table. It asks for the rows that its evidence names, and for vectors
with one small integer for each row. The functions below say what the answers must be, and give
them under `--reference`. The kernel gives the same answers faster.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from icontract import require

from certron.verified.gmp import mpq
from certron.verified.shapes import Vector
from certron.verified.vectors import dot

Ints: TypeAlias = tuple[int, ...]
IntVectors: TypeAlias = tuple[Ints, ...]
Vectors: TypeAlias = tuple[Vector, ...]
Whole: TypeAlias = tuple[Ints, int]  # a vector as numerators over one denominator above 0
Ties: TypeAlias = tuple[bool, ...]  # for each row, whether a voter that scores 0 there is right
# The first voter, the updates, the update that makes each later voter, and each voter's votes.
Lineage: TypeAlias = tuple[Vector, Vectors, Ints, Ints]


class Oracle(NamedTuple):
    length: int
    width: int
    whole: Callable[[Ints], tuple[Whole, ...]]  # these rows, over any denominators
    signs: Callable[[Vector, mpq], Ints]
    sizes: Callable[[], Ints]
    tallies: Callable[[Ties, Lineage], Ints]
    products: Callable[[IntVectors, IntVectors], IntVectors]
    combine: Callable[[tuple[tuple[int, mpq], ...]], Vector]  # Σ λ z over pairs (row, λ)
    inverse: Callable[[IntVectors], tuple[int, IntVectors]]  # a hint, with no promise


def common_denominator(v: Vector) -> int:
    common = 1
    for a in v:
        common *= int((a * common).denominator)
    return common


def whole(v: Vector) -> Whole:
    common = common_denominator(v)
    return tuple(int((a * common).numerator) for a in v), common


def sign(a: mpq) -> int:
    return 1 if a > 0 else -1 if a < 0 else 0


@require(lambda Z, rows: all(0 <= i < len(Z) for i in rows))
def plain_whole(Z: Vectors, rows: Ints) -> tuple[Whole, ...]:
    return tuple(whole(Z[i]) for i in rows)


@require(lambda Z, w: all(len(z) == len(w) for z in Z))
def plain_signs(Z: Vectors, w: Vector, level: mpq) -> Ints:
    """The sign of w·z - level on each row."""
    return tuple(sign(dot(w, z) - level) for z in Z)


def plain_sizes(Z: Vectors) -> Ints:
    """How many rows equal each row, if it is the first of them, and otherwise 0."""
    counts: Counter[Vector] = Counter()
    for z in Z:
        counts[z] += 1
    sizes: list[int] = []
    for z in Z:
        sizes.append(counts[z])
        counts[z] -= counts[z]
    return tuple(sizes)


def votes_right(score_sign: int, tie: bool) -> bool:
    return score_sign > 0 or (score_sign == 0 and tie)


def running_tally(lineage: Lineage, z: Vector, tie: bool) -> int:
    """The votes that are right on z, less the others. Each voter's score follows from the last."""
    initial, updates, sequence, votes = lineage
    gains = tuple(dot(update, z) for update in updates)
    score = dot(initial, z)
    tally = votes[0] if votes_right(sign(score), tie) else -votes[0]
    for k, count in zip(sequence, votes[1:], strict=True):
        score += gains[k]
        tally += count if votes_right(sign(score), tie) else -count
    return tally


def lineage_fits(Z: Vectors, lineage: Lineage) -> bool:
    """Its vectors are as long as the rows, its steps name updates, and each voter has votes."""
    initial, updates, sequence, votes = lineage
    return (
        all(len(v) == len(initial) for v in (*updates, *Z))
        and all(0 <= k < len(updates) for k in sequence)
        and len(votes) == len(sequence) + 1
    )


@require(lambda Z, ties: len(ties) == len(Z))
@require(lineage_fits)
def plain_tallies(Z: Vectors, ties: Ties, lineage: Lineage) -> Ints:
    return tuple(running_tally(lineage, z, tie) for z, tie in zip(Z, ties, strict=True))


@require(lambda us, vs: all(len(u) == len(v) for u in us for v in vs))
def plain_products(us: IntVectors, vs: IntVectors) -> IntVectors:
    """u·v for each u and each v."""
    return tuple(tuple(sum(a * b for a, b in zip(u, v, strict=True)) for v in vs) for u in us)
