"""Gallant's pocket algorithm."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, add, dot, invariant
from certron.verified.definitions import fits, signed


def errors(T: TrainingSet, w: Vector) -> int:
    return sum(dot(w, signed(x, y)) <= 0 for x, y in T)


@require(fits)
@ensure(lambda T, w, result: errors(T, result) <= errors(T, w), "never_worse")
def pocket(E: int, T: TrainingSet, w: Vector) -> Vector:
    best, best_errors = w, errors(T, w)
    first_errors = best_errors
    for _ in range(E):
        invariant(errors(T, best) == best_errors <= first_errors)
        for x, y in T:
            invariant(errors(T, best) == best_errors <= first_errors)
            z = signed(x, y)
            if dot(w, z) <= 0:
                w = add(w, z)
                if (e := errors(T, w)) < best_errors:
                    best, best_errors = w, e
    return best
