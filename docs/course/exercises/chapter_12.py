"""Chapter 12: the projects."""


# 12.1
def kernel_perceptron(E, T, degree):
    """The examples (x, label) that caused updates, in order, or None if E epochs are not enough."""
    raise NotImplementedError


# 12.2  Rows of one feature, and their labels.
CUBIC_X = ...
CUBIC_Y = ...


# 12.3
def MIRA(E, T, w):
    """Weights that separate T, or None if E epochs are not enough."""
    raise NotImplementedError


# 12.4  Rows and labels, on which both learners converge from zero within 300 epochs.
SLOW_X = ...
SLOW_Y = ...
