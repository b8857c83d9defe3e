"""Chapter 15: gradient descent."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, invariant, mpq, normsq, scale, zero

Rows = tuple[Vector, ...]


def residual(w: Vector, x: Vector, y: mpq) -> mpq:
    """The loss on the example (x, y) is half the square of this."""
    return dot(w, x) - y


def step(w: Vector, x: Vector, y: mpq, eta: mpq) -> Vector:
    return add(w, scale(-eta * residual(w, x, y), x))


def hinge(w: Vector, z: Vector) -> mpq:
    return max(mpq(0), 1 - dot(w, z))


@require(lambda Z, u: all(len(z) == len(u) for z in Z))
@ensure(lambda u, result: len(result[0]) == len(u), "keeps_length")
def online(Z: Rows, eta: mpq, u: Vector) -> tuple[Vector, mpq]:
    """The last weights of online descent on the hinge loss, and its regret against u."""
    w, regret = zero(len(u)), mpq(0)
    for z in Z:
        regret += hinge(w, z) - hinge(u, z)
        if dot(w, z) < 1:
            w = add(w, scale(eta, z))
    return w, regret


# 15.1  One row, such as [1, 2], and its target.
# A step multiplies the residual by 1 - 225/100, which makes it larger.
STEEP_X = (15,)
STEEP_Y = 1


# 15.2  Write it, and prove it.
@ensure(lambda result: result > 0, "moves")
@ensure(lambda X, result: all(result * normsq(x) <= 2 for x in X), "is_safe")
def safe_rate(X: Rows) -> mpq:
    """A rate at which a step on any one of these rows descends."""
    eta = mpq(1)
    for i, x in enumerate(X):
        invariant(eta > 0 and all(eta * normsq(v) <= 2 for v in X[:i]))
        eta = min(eta, 2 / (1 + normsq(x)))
    return eta


# 15.3  Write it, and prove it.
def left_after(n: int, w: Vector, x: Vector, y: mpq, eta: mpq) -> mpq:
    return (1 - eta * normsq(x)) ** n * residual(w, x, y)


@require(lambda n, w, x: n >= 0 and len(w) == len(x))
@ensure(lambda n, w, x, y, eta, result: residual(result, x, y) == left_after(n, w, x, y, eta))
def descend(n: int, w: Vector, x: Vector, y: mpq, eta: mpq) -> Vector:
    """The weights after n steps from w."""
    v = w
    for i in range(n):
        invariant(len(v) == len(x) and residual(v, x, y) == left_after(i, w, x, y, eta))
        assert residual(step(v, x, y, eta), x, y) == (1 - eta * normsq(x)) * residual(v, x, y)
        v = step(v, x, y, eta)
    return v


# 15.4  Prove this theorem.
def gap(w: Vector, u: Vector) -> mpq:
    """The squared distance from w to u."""
    return normsq(add(w, scale(mpq(-1), u)))


def allowance(rounds: int, eta: mpq, u: Vector, M: mpq) -> mpq:
    return normsq(u) + eta * eta * M * rounds


@require(lambda Z, u, M: all(len(z) == len(u) and normsq(z) <= M for z in Z))
@require(lambda eta, M: eta > 0 and M >= 0)
@ensure(lambda Z, eta, u, M: 2 * eta * online(Z, eta, u)[1] <= allowance(len(Z), eta, u, M))
def regret_bound(Z: Rows, eta: mpq, u: Vector, M: mpq) -> None:
    for t, _ in enumerate(Z):
        invariant(
            2 * eta * online(Z[:t], eta, u)[1] + gap(online(Z[:t], eta, u)[0], u)
            <= allowance(t, eta, u, M)
        )
    assert gap(online(Z, eta, u)[0], u) >= 0


# 15.5  Four rows z, and weights u. None may be longer than 1.
# Each row is at right angles to all before it, so it costs us 1, and costs u only 1/2.
HARD_Z = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
HARD_U = (mpq(1, 2), mpq(1, 2), mpq(1, 2), mpq(1, 2))
