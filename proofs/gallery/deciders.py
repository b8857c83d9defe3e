"""Wrong steps for Fourier-Motzkin elimination, and wrong ways to make the perceptron total."""

from certron.verified import MCE, TrainingSet, Vector, mistake_bound, perceptron, zero
from certron.verified.gmp import mpq
from certron.verified.learners.decision import decide, total_perceptron
from certron.verified.learners.elimination import (
    Decision,
    Inequality,
    System,
    between,
    eliminate,
    without_first_column,
)


def zero_rows_dropped(system: System) -> System:
    """A row that is 0 in this column says nothing of this weight, but it binds the others."""
    return eliminate(tuple(row for row in system if row[0][0] != 0))


def multipliers_not_scaled(inequality: Inequality) -> Inequality:
    """The verdict stays right, and the witness no longer sums to 0."""
    return without_first_column(inequality)[0], inequality[1]


def weight_on_its_bound(lows: Vector, highs: Vector) -> mpq:
    """Right for w·z ≥ 0. Here it leaves a row on the boundary."""
    return max(lows) if lows else between(lows, highs)


def out_of_fuel_taken_for_inseparable(T: TrainingSet, w: Vector) -> Decision:
    """Offers the counts of its mistakes, which are a witness only if the weights came back to w."""
    if (weights := perceptron(10, T, w)) is not None:
        return weights, None
    mistakes = MCE(10, T, w)
    return None, tuple((T.index(e), mpq(mistakes.count(e))) for e in dict.fromkeys(mistakes))


def no_fuel_for_the_clean_epoch(T: TrainingSet, w: Vector) -> Decision:
    w_star, witness = decide(T)
    return None if w_star is None else perceptron(mistake_bound(T, w, w_star), T, w), witness


def perceptron_never_run(T: TrainingSet, w: Vector) -> Decision:
    """Elimination's weights separate the data too, but they are not the perceptron's."""
    return decide(T)


def started_from_zero(T: TrainingSet, w: Vector) -> Decision:
    return total_perceptron(T, zero(len(w)))
