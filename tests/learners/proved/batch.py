"""Batch perceptron."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, correctly_classified, misclassified, sum_class
from certron.verified.definitions import fits


@require(fits)
@ensure(lambda T, result: result is None or correctly_classified(T, result), "sound")
def batch(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    for _ in range(E):
        wrong = misclassified(T, w)
        if not wrong:
            return w
        w = sum_class(w, wrong)
    return None
