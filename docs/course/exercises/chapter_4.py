"""Chapter 4: refinement and equitermination."""

from certron import verified


# 4.1
def MCE(E, T, w):
    """The examples (x, label) that cause an update in the first E epochs, in order."""
    raise NotImplementedError


# 4.2  This is wrong. Repair it, still learning only by calls to verified.MCE.
def perceptron_from_MCE(E, T, w):
    mistakes = verified.MCE(E, T, w)
    if mistakes == verified.MCE(E + 1, T, w):
        return verified.sum_class(w, mistakes)
    return None


# 4.3
def other_perceptron(E, T, w):
    raise NotImplementedError


def other_MCE(E, T, w):
    raise NotImplementedError
