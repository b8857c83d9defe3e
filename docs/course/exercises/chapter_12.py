"""Chapter 12: the projects."""

from itertools import pairwise

from icontract import ensure

from certron import verified
from certron.verified.learners.mira import MIRA_run


# 12.1
def kernel_perceptron(E, T, degree):
    """The examples (x, label) that caused updates, in order, or None if E epochs are not enough."""
    raise NotImplementedError


# 12.2  Rows of one feature, and their labels.
CUBIC_X = ...
CUBIC_Y = ...


@ensure(lambda result: result == 3, "needs_degree_3")
def least_degree():
    """On a line, a polynomial needs a root for each change of label, and no more."""
    T = sorted(set(verified.training_set(CUBIC_X, CUBIC_Y)))
    assert all(len(x) == 1 for x, _ in T), "has_one_feature"
    assert len({x for x, _ in T}) == len(T), "no_point_has_both_labels"
    return sum(a != b for (_, a), (_, b) in pairwise(T))


# 12.3
def MIRA(E, T, w):
    """Weights that separate T, or None if E epochs are not enough."""
    raise NotImplementedError


# 12.4  Rows and labels, on which both learners converge from zero within 300 epochs.
SLOW_X = ...
SLOW_Y = ...


@ensure(lambda result: result["MIRA"] >= 2 * result["perceptron"], "twice_as_many")
def mistakes_of_each():
    T, w0 = verified.training_set(SLOW_X, SLOW_Y), verified.zero(len(SLOW_X[0]) + 1)
    assert verified.perceptron(300, T, w0), "the_perceptron_converges"
    mistakes, _, converged = MIRA_run(300, T, w0)
    assert converged, "MIRA_converges"
    return {"MIRA": len(mistakes), "perceptron": len(verified.MCE(300, T, w0))}
