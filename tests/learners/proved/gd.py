"""One step of gradient descent on least squares."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, invariant, mpq, normsq, scale, zero

Data = tuple[tuple[Vector, mpq], ...]


def loss(D: Data, w: Vector) -> mpq:
    return sum((dot(w, x) - y) ** 2 for x, y in D) / mpq(2)


def gradient(D: Data, w: Vector) -> Vector:
    g = zero(len(w))
    for x, y in D:
        g = add(g, scale(dot(w, x) - y, x))
    return g


def slope(D: Data, w: Vector, v: Vector) -> mpq:
    """The derivative of the loss at w, along v."""
    return sum((dot(w, x) - y) * dot(v, x) for x, y in D)


@require(lambda D, w, v: len(v) == len(w) and all(len(x) == len(w) for x, _ in D))
@ensure(lambda D, w, v: dot(v, gradient(D, w)) == slope(D, w, v), "gradient_gives_slopes")
def along(D: Data, w: Vector, v: Vector) -> None:
    for i in range(len(D)):
        invariant(dot(v, gradient(D[:i], w)) == slope(D[:i], w, v))


@require(lambda D, w: all(len(x) == len(w) for x, _ in D))
@require(lambda D, eta: 0 <= eta and eta * sum(normsq(x) for x, _ in D) <= 2)
@ensure(lambda D, w, result: loss(D, result) <= loss(D, w), "descent")
def step(D: Data, w: Vector, eta: mpq) -> Vector:
    g = gradient(D, w)
    along(D, w, g)
    curvature = sum(dot(g, x) ** 2 for x, _ in D)
    assert curvature <= normsq(g) * sum(normsq(x) for x, _ in D)
    assert loss(D, add(w, scale(-eta, g))) == loss(D, w) - eta * slope(
        D, w, g
    ) + eta**2 * curvature / mpq(2)
    return add(w, scale(-eta, g))
