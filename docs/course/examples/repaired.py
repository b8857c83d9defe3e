"""Chapter 6: a conjecture about one update, as a contract."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, normsq


@require(lambda w, z: len(w) == len(z) and normsq(z) > 0)
@ensure(lambda z, result: dot(result, z) > 0, "repairs")
@ensure(lambda w, z, result: dot(result, z) > dot(w, z), "improves")
def update(w: Vector, z: Vector) -> Vector:
    return add(w, z)
