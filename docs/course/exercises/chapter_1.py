"""Chapter 1: the perceptron by hand."""

from icontract import ensure

from certron import verified

# 1.1  The weights after each mistake, in order, such as [(1, 0), (2, 5)].
WEIGHTS = ...


# 1.2
def perceptron(E, T, w):
    """Weights that separate T, or None if E epochs are not enough.

    T holds pairs (x, label), where label is True or False. w[0] is the bias.
    """
    raise NotImplementedError


# 1.3  Rows, such as [[0, 0], [0, 1]], and their labels, such as [+1, -1].
CYCLE_X = ...
CYCLE_Y = ...


@ensure(lambda result: len({x for x, _ in result[0]}) == len(result[0]), "no_point_twice")
@ensure(lambda result: result[1] == verified.zero(len(result[1])), "ends_at_zero")
def first_epoch():
    """Your data, and the weights after one epoch. The contracts above mark your answer."""
    T = verified.training_set(CYCLE_X, CYCLE_Y)
    assert T, "has_rows"
    return T, verified.inner_perceptron(T, verified.zero(len(T[0][0]) + 1))
