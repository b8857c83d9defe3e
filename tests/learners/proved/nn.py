"""1-nearest neighbour."""

from icontract import ensure, require

from certron.verified import Example, TrainingSet, Vector, mpq


def dist(u: Vector, v: Vector) -> mpq:
    return sum((a - b) ** 2 for a, b in zip(u, v))


@require(lambda T, q: len(T) > 0 and all(len(x) == len(q) for x, _ in T))
@ensure(lambda T, result: result in T, "member")
@ensure(lambda T, q, result: all(dist(result[0], q) <= dist(x, q) for x, _ in T), "closest")
def nearest(T: TrainingSet, q: Vector) -> Example:
    return min(T, key=lambda e: dist(e[0], q))
