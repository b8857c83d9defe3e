"""The error count along one line, exactly, for figures."""

from collections import defaultdict
from itertools import accumulate

from certron._kernel.rows import Rows
from certron._support import Vector, mpq
from certron._support.rationals import dot


def errors_along(rows: Rows, w: Vector, d: Vector) -> tuple[Vector, tuple[int, ...]]:
    """The distinct crossings t of w + t d in increasing order, and the errors in each gap.

    There is one more gap than there are crossings: the first and the last are unbounded.
    """
    leftmost = 0
    changes: defaultdict[mpq, int] = defaultdict(int)
    for z in map(rows.z, range(len(rows))):
        score, delta = dot(w, z), dot(d, z)
        leftmost += delta > 0 if delta else score <= 0
        if delta:
            changes[-score / delta] += -1 if delta > 0 else 1
    crossings = tuple(sorted(changes))
    return crossings, tuple(accumulate((changes[t] for t in crossings), initial=leftmost))
