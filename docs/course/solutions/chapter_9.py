"""Chapter 9: prove your own learner."""

from icontract import ensure, require

from certron.verified import (
    TrainingSet,
    Vector,
    add,
    dot,
    invariant,
    mpq,
    normsq,
    zero,
)
from certron.verified.definitions import fits, signed


def clears(T: TrainingSet, w: Vector, tau: mpq) -> bool:
    """Every example scores above tau."""
    return all(dot(w, signed(x, label)) > tau for x, label in T)


@require(fits)
@ensure(lambda w, result: len(result[0]) == len(w), "keeps_length")
def epoch(T: TrainingSet, w: Vector, tau: mpq) -> tuple[Vector, int]:
    """The weights after one pass over T, and the number of mistakes."""
    mistakes = 0
    for x, label in T:
        z = signed(x, label)
        if dot(w, z) <= tau:
            w, mistakes = add(w, z), mistakes + 1
    return w, mistakes


@require(fits)
def learn(E: int, T: TrainingSet, w: Vector, tau: mpq) -> Vector | None:
    """The margin perceptron: the weights of a clean epoch, or None if E epochs are too few."""
    for _ in range(E):
        updated, mistakes = epoch(T, w, tau)
        if mistakes == 0:
            return w
        w = updated
    return None


def separates(T: TrainingSet, u: Vector, M: mpq) -> bool:
    """u scores at least 1 on every example, and none has a squared length above M."""
    return all(dot(u, signed(x, label)) >= 1 and normsq(signed(x, label)) <= M for x, label in T)


def progress(u: Vector, C: mpq, k: int, w: Vector) -> bool:
    """The chapter's two invariants, for weights w after k mistakes. C stands for M + 2 tau."""
    return len(w) == len(u) and k <= dot(u, w) and normsq(w) <= k * C


# 9.1  Rows, labels, a threshold, and weights that score at least 1 on every row.
# M = |u|² = 1, so the false bound allows 2 epochs. The one row scores 0, then 1, and only in the
# third epoch more than 1.
SHORT_X = ((0,),)
SHORT_Y = (1,)
THRESHOLD = 1
W_STAR = (1, 0)


# 9.2  Write it, and prove it.
@require(fits)
@ensure(lambda T, result: 0 <= result <= len(T), "in_range")
@ensure(lambda T, w, tau, result: clears(T[:result], w, tau), "all_clear_before")
@ensure(lambda T, w, tau, result: result == len(T) or not clears(T[: result + 1], w, tau), "is_low")
def first_low(T: TrainingSet, w: Vector, tau: mpq) -> int:
    """The index of the first example that scores tau or less, or len(T) if there is none."""
    for i, (x, label) in enumerate(T):
        invariant(clears(T[:i], w, tau))
        if dot(w, signed(x, label)) <= tau:
            return i
    return len(T)


# 9.3  Prove this lemma.
@require(fits)
@ensure(lambda T, w, tau: epoch(T, w, tau)[1] != 0 or clears(T, w, tau), "sound")
def clean_epoch(T: TrainingSet, w: Vector, tau: mpq) -> None:
    for i in range(len(T)):
        invariant(epoch(T[:i], w, tau)[1] >= 0)
        invariant(
            epoch(T[:i], w, tau)[1] > 0 or (epoch(T[:i], w, tau)[0] == w and clears(T[:i], w, tau))
        )


# 9.4  Prove this lemma.
def advances(T: TrainingSet, w: Vector, tau: mpq, u: Vector, M: mpq, k: int) -> bool:
    """If w has made k mistakes, the invariants hold after one more epoch."""
    updated, mistakes = epoch(T, w, tau)
    return mistakes >= 0 and progress(u, M + 2 * tau, k + mistakes, updated)


@require(lambda w, tau, u, M, k: progress(u, M + 2 * tau, k, w))
@require(lambda T, u, M: fits(T, u) and separates(T, u, M))
@ensure(advances)
def one_epoch(T: TrainingSet, w: Vector, tau: mpq, u: Vector, M: mpq, k: int) -> None:
    for i in range(len(T)):
        invariant(advances(T[:i], w, tau, u, M, k))


# 9.5  Prove this theorem.
@require(lambda E, tau, u, M: (M + 2 * tau) * normsq(u) < E)
@require(lambda T, tau, u, M: tau >= 0 and M >= 0 and fits(T, u) and separates(T, u, M))
@ensure(lambda E, T, tau, u: learn(E, T, zero(len(u)), tau) is not None, "converges")
def enough_fuel(E: int, T: TrainingSet, tau: mpq, u: Vector, M: mpq) -> None:
    w, k = zero(len(u)), 0
    outcome = learn(E, T, w, tau)
    for done in range(E):
        invariant(outcome == learn(E - done, T, w, tau))
        invariant(done <= k and progress(u, M + 2 * tau, k, w))
        one_epoch(T, w, tau, u, M, k)
        w, mistakes = epoch(T, w, tau)
        if mistakes == 0:
            break
        k += mistakes
