"""Chapter 9, first draft: the plain perceptron's bound, claimed of the margin perceptron."""

from icontract import ensure, require

from certron.verified import Vector, add, dot, mpq, normsq, zero


@require(lambda Z, u: all(dot(u, z) >= 1 for z in Z))
@require(lambda Z, M: M >= 0 and all(normsq(z) <= M for z in Z))
@require(lambda Z, u, tau: tau >= 0 and all(len(z) == len(u) for z in Z))
@ensure(lambda u, M, result: result <= M * normsq(u), "few_mistakes")
def mistakes(Z: tuple[Vector, ...], tau: mpq, u: Vector, M: mpq) -> int:
    w, k = zero(len(u)), 0
    for z in Z:
        if dot(w, z) <= tau:
            w, k = add(w, z), k + 1
    return k
