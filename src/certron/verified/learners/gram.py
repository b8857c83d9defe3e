"""Gram matrices: of the rows z, and of their tensor powers, which is the polynomial kernel."""

from certron.verified.claims.oracle import Vectors
from certron.verified.definitions import consb, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import dot


@exact
def gram(T: TrainingSet) -> Vectors:
    """z·z' for each pair of examples."""
    Z = tuple(signed(x, label) for x, label in T)
    return tuple(tuple(dot(u, v) for v in Z) for u in Z)


@exact
def polynomial_kernel(u: Vector, v: Vector, degree: int) -> mpq:
    """(1 + u·v) to the power `degree`."""
    base, power = 1 + dot(u, v), mpq(1)
    for _ in range(degree):
        power *= base
    return power


@exact
def polynomial_gram(T: TrainingSet, degree: int) -> Vectors:
    """label · label' · (1 + x·x')^degree for each pair of examples."""
    return tuple(
        tuple((1 if label == other else -1) * polynomial_kernel(x, v, degree) for v, other in T)
        for x, label in T
    )


def tensor_power(x: Vector, degree: int) -> Vector:
    """Every product of `degree` entries of (1, x), in every order. The first is 1."""
    products: Vector = (mpq(1),)
    for _ in range(degree):
        products = tuple(a * b for a in products for b in consb(x))
    return products


def lifted(T: TrainingSet, degree: int) -> TrainingSet:
    """T with tensor powers for features. Their leading 1 is left for the bias to meet."""
    return tuple((tensor_power(x, degree)[1:], label) for x, label in T)
