"""Wrong versions of the filtered perceptron. Each runs the right loop, on a bound that is false."""

from collections.abc import Callable
from unittest.mock import patch

from certron.verified import TrainingSet, Vector
from certron.verified.definitions import signed
from certron.verified.gmp import mpq
from certron.verified.learners import filtered
from certron.verified.learners.integer_rows import cutoffs, rounding_error


def _with(
    name: str, wrong: Callable[..., object], E: int, T: TrainingSet, w: Vector, bits: int
) -> TrainingSet:
    with patch.object(filtered, name, wrong):
        visits = filtered.filtered_visits(E, tuple(signed(*each) for each in T), w, mpq(0), bits)
    return tuple(T[t % len(T)] for t in visits)


def never_in_doubt(E: int, T: TrainingSet, w: Vector, bits: int) -> TrainingSet:
    """The plain perceptron in fixed point."""
    return _with("rounding_error", lambda *_: 0, E, T, w, bits)


def drift_forgotten(E: int, T: TrainingSet, w: Vector, bits: int) -> TrainingSet:
    """It allows for the first rounding of the weights, and not for that of the rows they gain."""

    def error(terms: int, largest: int, step: int) -> int:
        return 0 if largest == step else rounding_error(terms, largest, 0)

    return _with("rounding_error", error, E, T, w, bits)


def screen_taken_at_its_word(E: int, T: TrainingSet, w: Vector, bits: int) -> TrainingSet:
    """It skips each row that the screen finds right, as if only the full score were rounded."""
    return _with("cutoffs", lambda *given: (*cutoffs(*given)[:2], 0), E, T, w, bits)
