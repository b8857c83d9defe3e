"""The claim that exactly these rows are separated: some w scores above 0 there, and nowhere below.

If all w·z ≥ 0 and Σ λ z = 0, then w scores 0 on the rows of that sum, and so on their whole span.
That span holds every tied row, if the normals are orthogonal to those and complete it to all space.
"""

from certron.verified.claims.oracle import Ints, IntVectors, Oracle, Vectors, whole
from certron.verified.claims.separability import (
    Combination,
    differ_only_at,
    exposes,
    has_width,
    sums_to,
)
from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import zero


def has_full_rank(Z: Oracle, vectors: IntVectors) -> bool:
    """Only 0 is orthogonal to all the vectors, as they have a left inverse modulo some p > 1.

    For then p divides each whole u that is orthogonal to them, and so u / p too, without end.
    """
    p, inverse = Z.inverse(vectors)
    if not (p > 1 and len(inverse) == Z.width and all(len(u) == len(vectors) for u in inverse)):
        return False
    columns = tuple(tuple(v[j] % p for v in vectors) for j in range(Z.width))
    return all(
        entry % p == (1 if i == j else 0)
        for i, line in enumerate(Z.products(inverse, columns))
        for j, entry in enumerate(line)
    )


def is_normal(Z: Oracle, rows: Ints, w: Vector) -> bool:
    """w is orthogonal to each row outside the row list."""
    return len(w) == Z.width and differ_only_at(Z.signs(w, mpq(0)), 0, rows)


@typed
def separated_rows_on_rows(
    Z: Oracle, start: int, rows: Ints, direction: Vector, balance: Combination, normals: Vectors
) -> tuple[bool, bool] | None:
    """Whether the balance has each tied row, and whether each normal is orthogonal to them all.

    None if the direction does not go with the list. The balance numbers the rows of the whole
    table, in which the first of Z is `start`.
    """
    if not exposes(Z, rows, direction):
        return None
    listed, balanced = frozenset(i for i in rows), frozenset(i for i, _ in balance)
    is_covered = all(i in listed or start + i in balanced for i in range(Z.length))
    return is_covered, all(is_normal(Z, rows, normal) for normal in normals)


@typed
def separated_rows_on_evidence(
    Z: Oracle, balance: Combination, normals: Vectors, is_covered: bool, are_normal: bool
) -> bool:
    """The last two say which answers of the clause on rows were True on every part."""
    if not sums_to(Z, balance, zero(Z.width)):
        return False
    if is_covered:
        return True
    spanning: tuple[Ints, ...] = (
        *tuple(cells for cells, _ in Z.whole(tuple(i for i, _ in balance))),
        *tuple(whole(normal)[0] for normal in normals),
    )
    return are_normal and has_width(Z.width, normals) and has_full_rank(Z, spanning)


@typed
def separated_rows(
    Z: Oracle, rows: Ints, direction: Vector, balance: Combination, normals: Vectors
) -> bool:
    """Exactly `rows`, which increase, are separated."""
    answers = separated_rows_on_rows(Z, 0, rows, direction, balance, normals)
    if answers is None:
        return False
    return separated_rows_on_evidence(Z, balance, normals, answers[0], answers[1])
