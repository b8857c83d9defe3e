"""Passive-aggressive PA-I (Crammer et al. 2006)."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, mpq, normsq, scale


def hinge(w: Vector, z: Vector) -> mpq:
    return max(0, 1 - dot(w, z))


@require(lambda w, z: len(w) == len(z))
@require(lambda z, C: C > 0 and normsq(z) > 0)
@ensure(lambda w, z, result: hinge(result, z) <= hinge(w, z), "loss_falls")
def pa_step(w: Vector, z: Vector, C: mpq = mpq(1)) -> Vector:
    tau = min(C, hinge(w, z) / normsq(z))
    return add(w, scale(tau, z))
