"""A claim's list of rows, on one part of a table.

Each part is put to the clause on rows, with its share of the list, and the rows of the evidence
to the clause on the evidence. Coq proves that this is the predicate on the whole table. A claim
that only counts its rows has no list to share, so each part finds its own.
"""

from certron.verified.claims.oracle import Ints, Oracle
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector


def rows_within(rows: Ints, start: int, length: int) -> Ints:
    """The listed rows that are in the part, as it numbers them.

    >>> rows_within((1, 4, 6, 9), 4, 5)
    (0, 2)
    """
    return tuple(i - start for i in rows if start <= i < start + length)


def exposed_rows(Z: Oracle, direction: Vector) -> Ints:
    """The only list of separated rows that could go with this direction."""
    if len(direction) != Z.width:
        return ()
    return tuple(i for i, s in enumerate(Z.signs(direction, mpq(0))) if s > 0)
