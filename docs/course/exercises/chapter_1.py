"""Chapter 1: the perceptron by hand."""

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
