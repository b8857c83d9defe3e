"""Fourier-Motzkin elimination, for weights with w·z > 0 on every row z.

Removing a column pairs the rows that are positive there with those that are negative, so m rows
can become m² / 4. Each new row keeps the multipliers that make it from the given ones.
"""

from collections import Counter
from typing import TypeAlias

from certron.verified.claims.oracle import Vectors, sign
from certron.verified.claims.separability import Combination, unit
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector
from certron.verified.vectors import add, dot, scale

Inequality: TypeAlias = tuple[Vector, Vector]  # Σ λ z in the columns that are left, and λ
System: TypeAlias = tuple[Inequality, ...]
Decision: TypeAlias = tuple[Vector | None, Combination | None]  # a separator, or a witness


def without_repeats(system: System) -> System:
    seen: Counter[Vector] = Counter()
    firsts: list[Inequality] = []
    for a, multipliers in system:
        if seen[a] == 0:
            firsts.append((a, multipliers))
            seen[a] += 1
    return tuple(firsts)


def without_first_column(inequality: Inequality) -> Inequality:
    """What follows the first entry, once that is scaled to -1, 0 or 1."""
    a, multipliers = inequality
    c = mpq(1) if a[0] == 0 else sign(a[0]) / a[0]
    return scale(c, a[1:]), scale(c, multipliers)


def starting_with(first: int, system: System) -> System:
    """The a for which the system asks that first · w[0] + w[1:]·a > 0."""
    return without_repeats(
        tuple(without_first_column(row) for row in system if sign(row[0][0]) == first)
    )


def eliminate(system: System) -> System:
    """What the system asks of w[1:]: each lower bound on w[0] must lie below each upper bound."""
    lower, upper = starting_with(1, system), starting_with(-1, system)
    sums = tuple((add(a, b), add(of_a, of_b)) for a, of_a in lower for b, of_b in upper)
    return (*starting_with(0, system), *sums)


def between(lows: Vector, highs: Vector) -> mpq:
    if len(highs) == 0:
        return mpq(0) if len(lows) == 0 else max(lows) + 1
    return min(highs) - 1 if len(lows) == 0 else (max(lows) + min(highs)) / 2


def substitute(system: System, rest: Vector) -> Vector:
    """A solution of the system, from one of `eliminate(system)`."""
    lows = tuple(-dot(rest, a) for a, _ in starting_with(1, system))
    highs = tuple(dot(rest, b) for b, _ in starting_with(-1, system))
    return (between(lows, highs), *rest)


def fourier_motzkin(n: int, Z: Vectors) -> Decision:
    """Decide rows of width n. With no column left, a row that remains asks that 0 > 0."""
    system = tuple((z, unit(len(Z), i)) for i, z in enumerate(Z))
    earlier: tuple[System, ...] = ()
    for _ in range(n):
        earlier = (system, *earlier)
        system = eliminate(system)
    if len(system) > 0:
        return None, tuple((i, weight) for i, weight in enumerate(system[0][1]) if weight > 0)
    w: Vector = ()
    for wider in earlier:
        w = substitute(wider, w)
    return w, None
