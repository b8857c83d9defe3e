"""The margin perceptron, from its contract to its convergence. margin.v holds the proofs."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, add, dot, mpq, normsq, zero
from certron.verified.definitions import fits, signed


def clears(T: TrainingSet, w: Vector, threshold: mpq) -> bool:
    """Every example scores above the threshold."""
    return all(dot(w, signed(x, label)) > threshold for x, label in T)


@require(fits)
@ensure(lambda w, result: len(result[0]) == len(w), "keeps_length")
@ensure(lambda T, w, threshold, result: result[1] != 0 or clears(T, w, threshold), "clean_epoch")
def epoch(T: TrainingSet, w: Vector, threshold: mpq) -> tuple[Vector, int]:
    """The weights after one pass over T, and the number of mistakes."""
    mistakes = 0
    for x, label in T:
        z = signed(x, label)
        if dot(w, z) <= threshold:
            w = add(w, z)
            mistakes += 1
    return w, mistakes


@require(fits)
@ensure(lambda T, threshold, result: result is None or clears(T, result, threshold), "sound")
def margin_perceptron(E: int, T: TrainingSet, w: Vector, threshold: mpq) -> Vector | None:
    """Weights that clear the threshold, or None if E epochs are too few."""
    for _ in range(E):
        updated, mistakes = epoch(T, w, threshold)
        if mistakes == 0:
            return w
        w = updated
    return None


@require(lambda E, threshold, w_star, M: (M + 2 * threshold) * normsq(w_star) < E)
@require(lambda T, M: all(normsq(signed(x, label)) <= M for x, label in T))
@require(lambda T, w_star: all(dot(w_star, signed(x, label)) >= 1 for x, label in T))
@require(lambda threshold, M: threshold >= 0 and M >= 0)
@require(lambda T, w_star: fits(T, w_star))
@ensure(lambda result: result is not None, "converges")
def with_enough_fuel(
    E: int, T: TrainingSet, threshold: mpq, w_star: Vector, M: mpq
) -> Vector | None:
    """The convergence theorem, as a contract. The run itself never looks at w_star's entries."""
    return margin_perceptron(E, T, zero(len(w_star)), threshold)
