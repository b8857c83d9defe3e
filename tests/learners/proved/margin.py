"""The margin perceptron, from its contract to its convergence."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, add, dot, invariant, mpq, normsq, zero
from certron.verified.definitions import fits, signed


def clears(T: TrainingSet, w: Vector, threshold: mpq) -> bool:
    """Every example scores above the threshold."""
    return all(dot(w, signed(x, label)) > threshold for x, label in T)


@require(fits)
@ensure(lambda w, result: len(result[0]) == len(w), "keeps_length")
@ensure(lambda T, w, threshold, result: result[1] != 0 or clears(T, w, threshold), "clean_epoch")
def epoch(T: TrainingSet, w: Vector, threshold: mpq) -> tuple[Vector, int]:
    """The weights after one pass over T, and the number of mistakes."""
    start, mistakes = w, 0
    for i, (x, label) in enumerate(T):
        invariant(mistakes > 0 or (w == start and clears(T[:i], w, threshold)))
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


def separates(T: TrainingSet, w_star: Vector, M: mpq) -> bool:
    """w_star scores at least 1 on every example, and none has a squared length above M."""
    return all(dot(w_star, signed(x, y)) >= 1 and normsq(signed(x, y)) <= M for x, y in T)


def progress(w_star: Vector, C: mpq, k: int, w: Vector) -> bool:
    """After k mistakes, w has gone far along w_star, and has not grown long."""
    return len(w) == len(w_star) and k <= dot(w_star, w) and normsq(w) <= k * C


def advances(T: TrainingSet, w: Vector, threshold: mpq, w_star: Vector, M: mpq, k: int) -> bool:
    updated, mistakes = epoch(T, w, threshold)
    return mistakes >= 0 and progress(w_star, M + 2 * threshold, k + mistakes, updated)


@require(lambda w, threshold, w_star, M, k: progress(w_star, M + 2 * threshold, k, w))
@require(lambda T, w_star, M: fits(T, w_star) and separates(T, w_star, M))
@ensure(advances)
def one_epoch(T: TrainingSet, w: Vector, threshold: mpq, w_star: Vector, M: mpq, k: int) -> None:
    for i in range(len(T)):
        invariant(advances(T[:i], w, threshold, w_star, M, k))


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
    w, k = zero(len(w_star)), 0
    outcome = margin_perceptron(E, T, w, threshold)
    for done in range(E):
        invariant(outcome == margin_perceptron(E - done, T, w, threshold))
        invariant(done <= k and progress(w_star, M + 2 * threshold, k, w))
        one_epoch(T, w, threshold, w_star, M, k)
        w, mistakes = epoch(T, w, threshold)
        if mistakes == 0:
            break
        k += mistakes
    return outcome
