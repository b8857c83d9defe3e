"""Wrong margin, multiclass, MIRA and rounded perceptrons, and data that defeats rounding."""

from collections.abc import Callable

from certron.verified import TrainingSet, Vector, add, dot, normsq, perceptron, scale, training_set
from certron.verified.claims.oracle import Vectors
from certron.verified.gmp import mpq
from certron.verified.learners.multiclass import MulticlassSet, multiclass_perceptron
from certron.verified.learners.row_bounds import Trace, rows_of, squared_margin, squared_radius

# On a grid of 1 the slope rounds back to 0 at each step, and the two steps of the bias cancel.
TOO_FINE_FOR_THE_GRID = training_set([["0.4"], ["-0.4"]], [True, False])
# A double holds neither 0.1 nor its neighbour, and rounds both to the same number.
TOO_FINE_FOR_DOUBLES = training_set([["0.100000000000000001"], ["0.1"]], [True, False])
# Half precision holds both rows, but once the slope is 32 it rounds each step of 1/64 away.
TOO_FINE_FOR_HALVES = training_set([["1/64"], [0]], [True, False])


def run_with(
    E: int,
    Z: Vectors,
    w: Vector,
    is_mistake: Callable[[Vector, Vector], bool],
    update: Callable[[Vector, Vector], Vector],
) -> Trace:
    """The family's loop, so that each wrong learner can get just the test or the step wrong."""
    mistakes: list[Vector] = []
    for _ in range(E):
        before = len(mistakes)
        for z in Z:
            if is_mistake(w, z):
                w = update(w, z)
                mistakes.append(z)
        if len(mistakes) == before:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


def threshold_counted_enough(E: int, T: TrainingSet, w: Vector, threshold: mpq) -> Vector | None:
    _, w, converged = run_with(E, rows_of(T), w, lambda w, z: dot(w, z) < threshold, add)
    return w if converged else None


def learning_rate_beside_a_threshold(E: int, Z: Vectors, w: Vector, threshold: mpq) -> Trace:
    """A rate only rescales the plain perceptron's weights. Beside a threshold it costs mistakes."""
    return run_with(
        E, Z, w, lambda w, z: dot(w, z) <= threshold, lambda w, z: add(w, scale(mpq(1, 4), z))
    )


def updates_when_right(E: int, Z: Vectors, w: Vector, threshold: mpq) -> Trace:
    return run_with(E, Z, w, lambda w, z: True, add)


def last_class_never_a_rival(E: int, T: MulticlassSet, W: Vectors) -> Vectors | None:
    others = tuple((x, label) for x, label in T if label < len(W) - 1)
    learned = multiclass_perceptron(E, others, W[:-1])
    return None if learned is None else (*learned, W[-1])


def MIRA_stops_after_one_epoch(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Each step mends its own row, but may break an earlier one."""

    def mended(w: Vector, z: Vector) -> Vector:
        return add(w, scale((1 - dot(w, z)) / normsq(z), z))

    return run_with(1, rows_of(T), w, lambda w, z: dot(w, z) <= 0, mended)[1]


def MIRA_steps_to_the_boundary(E: int, T: TrainingSet, w: Vector) -> Trace:
    """The shortest step to w·z = 0 leaves the row a mistake."""

    def projected(w: Vector, z: Vector) -> Vector:
        return add(w, scale(-dot(w, z) / normsq(z), z))

    return run_with(E, rows_of(T), w, lambda w, z: dot(w, z) <= 0, projected)


def rounded_only_at_the_end(E: int, T: TrainingSet, w: Vector, grid: mpq) -> Vector | None:
    exact = perceptron(E, T, w)
    return None if exact is None else tuple(grid * round(a / grid) for a in exact)


def rounded_down(E: int, T: TrainingSet, w: Vector, grid: mpq) -> Trace:
    """That is off by up to a whole grid step, where the bound allows for half."""

    def truncated(w: Vector, z: Vector) -> Vector:
        return tuple(grid * (a // grid) for a in add(w, z))

    return run_with(E, rows_of(T), w, lambda w, z: dot(w, z) <= 0, truncated)


def precision_ignored(Z: Vectors, w_star: Vector, unit: mpq, tiny: mpq, largest: mpq) -> int | None:
    """The bound of exact arithmetic, doubled to be on the safe side."""
    A = squared_margin(Z, w_star)
    return int(2 * squared_radius(Z) // A) if A > 0 else None
