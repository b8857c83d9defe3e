"""Vectors of rationals."""

from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.shapes import Vector


@exact
def zero(n: int) -> Vector:
    return tuple(mpq(0) for _ in range(n))


@exact
def add(u: Vector, v: Vector) -> Vector:
    return tuple(a + b for a, b in zip(u, v, strict=True))


@exact
def scale(c: mpq, v: Vector) -> Vector:
    return tuple(c * a for a in v)


@exact
def dot(u: Vector, v: Vector) -> mpq:
    return sum((a * b for a, b in zip(u, v, strict=True)), mpq(0))


@exact
def normsq(v: Vector) -> mpq:
    """|v|², which is rational where |v| is not."""
    return dot(v, v)
