"""The constants of the AC bound for any rows z and any threshold τ.

A learner that adds z to w only when w·z ≤ τ makes at most C / A mistakes, in whatever order it
visits the rows. If each step is also off by at most ε < √A, it makes at most C / (√A - ε)².
"""

from typing import TypeAlias

from certron.verified.claims.oracle import Vectors
from certron.verified.definitions import signed
from certron.verified.gmp import mpq
from certron.verified.guards import remembered
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot, normsq, scale

Trace: TypeAlias = tuple[Vectors, Vector, bool]  # mistakes, weights reached, whether it converged


def rows_of(T: TrainingSet) -> Vectors:
    return tuple(signed(x, label) for x, label in T)


@remembered
def squared_distance(u: Vector, v: Vector) -> mpq:
    return normsq(add(u, scale(mpq(-1), v)))


@remembered
def progress(w_star: Vector, start: Vector, w: Vector) -> mpq:
    """w*·(w - start): how far the weights have moved along w_star."""
    return dot(w_star, w) - dot(w_star, start)


@remembered
def least_score(Z: Vectors, w: Vector) -> mpq:
    """The least w·z, or 0 if there are no rows."""
    return min(dot(w, z) for z in Z) if len(Z) > 0 else mpq(0)


def squared_margin(Z: Vectors, w_star: Vector) -> mpq:
    """A = a² / |w*|², where a is the least score. It is 0, and bounds nothing, unless a > 0."""
    a = least_score(Z, w_star)
    return a * a / normsq(w_star) if a > 0 else mpq(0)


@remembered
def squared_radius(Z: Vectors) -> mpq:
    """M, the largest |z|²."""
    return max((mpq(0), *tuple(normsq(z) for z in Z)))


def growth_constant(Z: Vectors, w: Vector, threshold: mpq) -> mpq:
    """C = M + 2τ - 2μ, where μ is the least score of the initial weights, or 0 if that is less."""
    return max((mpq(0), squared_radius(Z) + 2 * threshold - 2 * least_score(Z, w)))


def hinge_loss(mistakes: Vectors, u: Vector, level: mpq) -> mpq:
    """By how much, in all, u scores these rows below the level."""
    return sum((max((mpq(0), level - dot(u, z))) for z in mistakes), mpq(0))
