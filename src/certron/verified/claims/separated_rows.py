"""The claim that exactly these rows are separated: some w scores above 0 there, and nowhere below.

If all w·z ≥ 0 and Σ λ z = 0, then w scores 0 on the rows of that sum, and so on their whole span.
That span holds every tied row, if the normals are orthogonal to those and complete it to all space.
"""

from certron.verified.claims.oracle import Ints, IntVectors, Oracle, Vectors, whole
from certron.verified.claims.separability import Combination, differ_only_at, is_row_list, sums_to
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
def separated_rows(
    Z: Oracle, rows: Ints, direction: Vector, balance: Combination, normals: Vectors
) -> bool:
    """Exactly `rows`, which increase, are separated."""
    if not (len(direction) == Z.width and is_row_list(Z, rows)):
        return False
    signs = Z.signs(direction, mpq(0))
    if not (all(signs[i] > 0 for i in rows) and differ_only_at(signs, 0, rows)):
        return False
    if not sums_to(Z, balance, zero(Z.width)):
        return False
    balanced = frozenset(i for i, _ in balance)
    if all(i in balanced for i, s in enumerate(signs) if s == 0):
        return True
    spanning: tuple[Ints, ...] = (
        *tuple(cells for cells, _ in Z.whole(tuple(i for i, _ in balance))),
        *tuple(whole(normal)[0] for normal in normals),
    )
    return all(is_normal(Z, rows, normal) for normal in normals) and has_full_rank(Z, spanning)
