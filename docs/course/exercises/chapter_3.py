"""Chapter 3: contracts."""

from icontract import ensure

from certron import verified


# 3.1
def sound(T, result):
    """The postcondition: result is None, or weights that separate T. Use no function of certron.

    The labels in T are True and False.
    """
    raise NotImplementedError


# 3.2
def idler(E, T, w):
    """Sound, and sometimes returns weights, but breaks the convergence theorem."""
    raise NotImplementedError


# 3.3  Rows and labels.
AVERAGE_X = ...
AVERAGE_Y = ...


@ensure(lambda result: any(label for _, label in result), "wrong_on_a_positive")
def what_the_average_gets_wrong():
    T = verified.training_set(AVERAGE_X, AVERAGE_Y)
    average = verified.averaged_perceptron(1000, T, verified.zero(len(AVERAGE_X[0]) + 1))
    assert average is not None, "converges_in_1000_epochs"
    return verified.misclassified(T, average)
