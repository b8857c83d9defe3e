"""Perceptron with a learning rate."""

from icontract import ensure, require

from certron.verified import (
    TrainingSet,
    Vector,
    add,
    correctly_classified,
    dot,
    invariant,
    mpq,
    scale,
)
from certron.verified.definitions import fits, signed


@require(fits)
@require(lambda eta: eta > 0)
@ensure(lambda T, result: result is None or correctly_classified(T, result), "sound")
def rate(E: int, T: TrainingSet, w: Vector, eta: mpq = mpq(1, 10)) -> Vector | None:
    for _ in range(E):
        clean = True
        for i, (x, y) in enumerate(T):
            invariant(not clean or correctly_classified(T[:i], w))
            z = signed(x, y)
            if dot(w, z) <= 0:
                w = add(w, scale(eta, z))
                clean = False
        if clean:
            return w
    return None
