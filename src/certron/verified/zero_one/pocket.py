"""The pocket algorithm (Gallant, 1990): a perceptron that keeps the best weights it has had."""

from icontract import ensure, require

from certron.verified.boundary.contracts import invariant
from certron.verified.definitions import fits, misclassified, signed, sum_class
from certron.verified.guards import exact
from certron.verified.layers import MCE
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot


def pocket_keeps_best(T: TrainingSet, w: Vector, draws: tuple[int, ...], result: Vector) -> bool:
    """The perceptron passes through the result on these draws, and through no better weights."""
    judged = [w]
    for mistake in MCE(1, tuple(T[i] for i in draws), w):
        judged.append(sum_class(judged[-1], (mistake,)))
    fewest = len(misclassified(T, result))
    return result in judged and all(fewest <= len(misclassified(T, v)) for v in judged)


@exact
@require(fits)
@require(lambda T, draws: all(0 <= i < len(T) for i in draws), enabled=True)
@ensure(pocket_keeps_best)
def pocket(T: TrainingSet, w: Vector, draws: tuple[int, ...]) -> Vector:
    """The best weights of a perceptron that visits T[i] for each i drawn."""
    best = w
    for i in draws:
        invariant(len(misclassified(T, best)) <= len(misclassified(T, w)), "ratchet")
        x, label = T[i]
        if dot(w, signed(x, label)) <= 0:
            w = add(w, signed(x, label))
            if len(misclassified(T, w)) < len(misclassified(T, best)):
                best = w
    return best
