"""Chapter 13: fewest errors, and boosting."""

from icontract import ensure, require

from certron.verified import Vector, dot, invariant, mpq

Rows = tuple[Vector, ...]  # each is a z: the label times (1, x)


def errors(Z: Rows, w: Vector) -> int:
    return sum(1 for z in Z if dot(w, z) <= 0)


# 13.1  Rows and labels.
# The first row gives (1, 1), which is wrong only at 9. The last row then turns the line round.
LAST_X = ((1,), (2,), (3,), (9,))
LAST_Y = (1, 1, 1, -1)


# 13.2  Write it, and prove it.
@require(lambda Z, seen: len(seen) > 0 and all(len(w) == len(z) for w in seen for z in Z))
@ensure(lambda seen, result: result in seen, "was_seen")
@ensure(lambda Z, seen, result: all(errors(Z, result) <= errors(Z, w) for w in seen), "is_best")
def keep_best(Z: Rows, seen: tuple[Vector, ...]) -> Vector:
    """Weights with the fewest errors, among those seen."""
    best = seen[0]
    for i, w in enumerate(seen):
        invariant(best in seen)
        invariant(all(errors(Z, best) <= errors(Z, v) for v in seen[:i]))
        if errors(Z, w) < errors(Z, best):
            best = w
    return best


# 13.3  Write it, and prove it.
def inherits(Z: Rows, w: Vector, d: Vector, t: mpq) -> bool:
    """w + t d is right on each row where d is."""
    return all(dot(w, z) + t * dot(d, z) > 0 for z in Z if dot(d, z) > 0)


@require(lambda Z, w, d: len(w) == len(d) and all(len(z) == len(w) for z in Z))
@ensure(lambda Z, w, d, result: inherits(Z, w, d, result), "reaches_the_cone")
def far_enough(Z: Rows, w: Vector, d: Vector) -> mpq:
    t = mpq(0)
    for i, z in enumerate(Z):
        invariant(inherits(Z[:i], w, d, t))
        if dot(d, z) > 0:
            t = max(t, (1 - dot(w, z)) / dot(d, z))
    return t


# 13.4  Prove this lemma. D has each row's cost, and `wrong` says where the voter errs.
def wrong_cost(D: Vector, wrong: tuple[bool, ...]) -> mpq:
    return sum((a for a, bad in zip(D, wrong, strict=True) if bad), mpq(0))


def new_total(D: Vector, wrong: tuple[bool, ...], b: mpq) -> mpq:
    return sum((a * b if bad else a / b for a, bad in zip(D, wrong, strict=True)), mpq(0))


@require(lambda D, wrong, g: wrong_cost(D, wrong) <= (mpq(1, 2) - g) * sum(D))
@require(lambda D, wrong, g: len(D) == len(wrong) and sum(D) >= 0 and 0 < g <= mpq(1, 2))
@ensure(lambda D, wrong, g: new_total(D, wrong, 1 + 2 * g) <= (1 - 2 * g * g) * sum(D), "shrinks")
def one_round(D: Vector, wrong: tuple[bool, ...], g: mpq) -> None:
    b, bad = 1 + 2 * g, wrong_cost(D, wrong)
    assert new_total(D, wrong, b) == bad * b + (sum(D) - bad) / b
