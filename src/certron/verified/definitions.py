"""What it means to classify an example: Listings 1 and 3, and equations 1 to 5."""

from certron.verified.gmp import mpq
from certron.verified.guards import exact, remembered
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot, scale, zero


def fits(T: TrainingSet, w: Vector) -> bool:
    """w has a bias, then one weight for each feature of every example."""
    return all(len(x) + 1 == len(w) for x, _ in T)


@exact
def class_of(i: mpq) -> bool:
    """The paper's `class`. A score of 0 predicts the positive class."""
    return i >= 0


@exact
def correct_class(i: mpq, label: bool) -> bool:
    """No label is right at a score of 0, so training leaves no example on the boundary."""
    return label == class_of(i) and i != 0


@exact
def consb(x: Vector) -> Vector:
    """x behind a 1, which meets the bias."""
    return (mpq(1), *x)


@exact
def mult_class(label: bool, v: Vector) -> Vector:
    """v times the label, as +1 or -1."""
    return v if label else scale(mpq(-1), v)


@exact
def signed(x: Vector, label: bool) -> Vector:
    """z = label · (1, x). Weights w are right on the example exactly when w·z > 0."""
    return mult_class(label, consb(x))


@exact
@remembered
def correctly_classified(T: TrainingSet, w: Vector) -> bool:
    """Listing 3: w separates T."""
    return all(correct_class(dot(w, consb(x)), label) for x, label in T)


@exact
def misclassified(T: TrainingSet, w: Vector) -> TrainingSet:
    """The examples that w gets wrong, with w held fixed."""
    return tuple((x, label) for x, label in T if not correct_class(dot(w, consb(x)), label))


@exact
def perceptron_criterion(T: TrainingSet, w: Vector) -> mpq:
    """Equation 2, the error that each update descends."""
    return -sum((dot(w, signed(x, label)) for x, label in misclassified(T, w)), mpq(0))


@exact
@remembered
def sum_class(w: Vector, mistakes: TrainingSet) -> Vector:
    """Equation 5: w plus the signed sum of the mistakes."""
    for x, label in mistakes:
        w = add(w, signed(x, label))
    return w


@exact
def drift(w: Vector, mistakes: TrainingSet) -> Vector:
    """w_k - w_0: how far the mistakes move the weights."""
    return sum_class(zero(len(w)), mistakes)
