"""Section 4.2: the averaged and the voted perceptron. Both stop when the plain one does."""

from icontract import ensure, require

from certron.verified.definitions import class_of, consb, correct_class, fits, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.layers import perceptron, perceptron_MCE
from certron.verified.lemmas import perceptron_averaged_perceptron, perceptron_voted_perceptron
from certron.verified.shapes import Example, TrainingSet, Vector, Votes
from certron.verified.vectors import add, dot, scale, zero


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: perceptron_averaged_perceptron(perceptron(E, T, w), result))
def averaged_perceptron(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """(w_1 + ... + w_N) / (N + 1), with w_t the weights after visit t. It need not separate T."""
    total, visits = zero(len(w)), 0
    for _ in range(E):
        erred = False
        for x, label in T:
            if not correct_class(dot(w, consb(x)), label):
                w, erred = add(w, signed(x, label)), True
            total, visits = add(total, w), visits + 1
        if not erred:
            return scale(mpq(1, visits + 1), total)
    return None


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: perceptron_voted_perceptron(perceptron_MCE(E, T, w), result))
def voted_perceptron(E: int, T: TrainingSet, w: Vector) -> Votes | None:
    """The mistakes and the votes, or None if the fuel runs out.

    Voter k is w plus the first k mistakes. It has a vote for each visit that ended with it.
    """
    mistakes: list[Example] = []
    votes: list[int] = []
    survived = 0
    for _ in range(E):
        erred = False
        for x, label in T:
            if not correct_class(dot(w, consb(x)), label):
                mistakes.append((x, label))
                votes.append(survived)
                w, erred, survived = add(w, signed(x, label)), True, 0
            survived += 1
        if not erred:
            return tuple(mistakes), (*votes, survived)
    return None


@exact
def voted_tally(w: Vector, voted: Votes, x: Vector) -> int:
    """The votes for the positive class at x less those against, for a run that started from w.

    Like a score, a tally of 0 predicts the positive class and is wrong for both labels.
    """
    mistakes, votes = voted
    tally = votes[0] if class_of(dot(w, consb(x))) else -votes[0]
    for (wrong, label), count in zip(mistakes, votes[1:], strict=True):
        w = add(w, signed(wrong, label))
        tally += count if class_of(dot(w, consb(x))) else -count
    return tally
