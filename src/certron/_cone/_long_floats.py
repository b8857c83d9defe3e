"""A guess from the simplex method in decimals of any exponent, for cells that doubles cannot hold.

With such cells each step in rationals is a linear solve on numbers as long as a cell times the
width. About as many digits as one cell spans mostly tell which step to take.
"""

from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np

from certron._cone._search import Solution
from certron._cone.subspace import Subspace
from certron._cone.watch import checkpoint
from certron._support import Indices, Integers, Vector, mpq

LONG = 2000  # bits in a row's numbers, from which this is worth a try
DIGITS = (600, 6000)


def long_guesses(space: Subspace, pool: Indices) -> Iterator[Solution]:
    """Ever finer guesses at a separator of the pool or a witness in it, if its numbers are long."""
    first = (x for i in pool[:20].tolist() for x in space.exact(space.rows.z(i)))
    if max((x.denominator.bit_length() for x in first), default=0) < LONG:
        return
    atoms = [space.exact(space.rows.z(i)) for i in pool.tolist()]
    for digits in DIGITS:
        with localcontext(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN):
            u, support = _simplex(atoms, Decimal(10) ** (20 - digits))
        yield Solution(u, pool[support].tolist())


def _simplex(atoms: list[Vector], noise: Decimal) -> Solution:
    """Raise Σ λ, with λ ≥ 0 and Σ λ z = 0. A way to do so is a witness.

    The table's columns are those of λ, and then of an identity that records the pivots. Its last
    row holds each λ's gain, which is 1 - u·z. If none is above 0, then u separates.
    """
    count, width = len(atoms), len(atoms[0])
    table = np.full((width + 1, count + width), Decimal(0))
    table[:-1, :count].T[:] = [
        [Decimal(int(x.numerator)) / int(x.denominator) for x in z] for z in atoms
    ]
    table[-1, :count] = table[range(width), range(count, count + width)] = Decimal(1)
    basis = np.arange(count, count + width)
    for k in range(width):
        if table[k, (j := int(np.abs(table[k, :count]).argmax()))]:
            table, basis[k] = _pivoted(table, k, j, noise), j
    for _ in range(20 * width):
        column = table[:, (j := int(table[-1, :count].argmax()))]
        if column[-1] <= 0:
            return Solution(tuple(-mpq(*x.as_integer_ratio()) for x in table[-1, count:]), [])
        if column[k := int(column[:-1].argmax())] <= 0:  # or else the largest pivot is the safest
            return Solution(None, [*basis[column[:-1] < 0].tolist(), j])
        table, basis[k] = _pivoted(table, k, j, noise), j
    return Solution(None, [])


def _pivoted(table: Integers, k: int, j: int, noise: Decimal) -> Integers:
    checkpoint("searching in long decimals")
    line = table[k] / table[k, j]
    changed = table - table[:, j, None] * line
    changed[np.abs(changed) < np.abs(table) * noise] = Decimal(0)
    changed[k] = line
    return np.asarray(changed)
