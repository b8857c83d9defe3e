"""Wrong certifiers, and wrong averaged and voted perceptrons."""

from certron.verified import (
    Run,
    TrainingSet,
    Vector,
    Votes,
    averaged_perceptron,
    correctly_classified,
    inner_perceptron,
    misclassified,
    voted_perceptron,
)
from proofs.gallery.loop import Learner, score


def pass_is_clean_if_weights_return(T: TrainingSet, w: Vector) -> Run | None:
    mistakes, after = Learner().epoch(T, w)
    return None if after == w else (mistakes, after)


def certifier_accepts_zero(T: TrainingSet, w: Vector) -> TrainingSet:
    return tuple((x, label) for x, label in misclassified(T, w) if score(w, x) != 0)


def certifier_judges_updated_weights(T: TrainingSet, w: Vector) -> TrainingSet:
    return misclassified(T, inner_perceptron(T, w) or w)


def average_required_to_separate(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """The average of a run that converged need not separate the data."""
    average = averaged_perceptron(E, T, w)
    return average if average is not None and correctly_classified(T, average) else None


def voters_without_votes_dropped(E: int, T: TrainingSet, w: Vector) -> Votes | None:
    """Voter k is the sum of the first k mistakes, so dropping one changes all that follow."""
    voted = voted_perceptron(E, T, w)
    if voted is None:
        return None
    mistakes, votes = voted
    kept = [k for k in range(len(mistakes)) if votes[k] > 0]
    return tuple(mistakes[k] for k in kept), (*(votes[k] for k in kept), votes[-1])
