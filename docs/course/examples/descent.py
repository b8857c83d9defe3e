"""Chapter 15: a step of gradient descent on one example's squared error."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, mpq, normsq, scale


def loss(w: Vector, x: Vector, y: mpq) -> mpq:
    return (dot(w, x) - y) ** 2 / 2


@require(lambda factor: -1 <= factor <= 1)
@ensure(lambda factor, r: (factor * r) ** 2 <= r**2, "smaller_square")
def shrinks(factor: mpq, r: mpq) -> None:
    assert factor**2 <= 1


@require(lambda x, eta: eta >= 0 and eta * normsq(x) <= 2)
@require(lambda w, x: len(w) == len(x))
@ensure(lambda w, x, y, result: loss(result, x, y) <= loss(w, x, y), "descends")
def step(w: Vector, x: Vector, y: mpq, eta: mpq) -> Vector:
    r = dot(w, x) - y
    new = add(w, scale(-eta * r, x))
    assert dot(new, x) - y == (1 - eta * normsq(x)) * r
    shrinks(1 - eta * normsq(x), r)
    return new
