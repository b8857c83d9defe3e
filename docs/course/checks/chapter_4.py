from itertools import permutations

from certron import verified
from certron.testing import check_learner


def trace(MCE):
    """Write the trace"""
    report = check_learner(verified.perceptron, MCE)
    assert report, report


def bridge(perceptron_from_MCE):
    """Get the weights from the trace"""
    lemmas = ["MCE_sub_perceptron_MCE", "perceptron_MCE_eq_perceptron"]
    report = check_learner(perceptron_from_MCE, verified.MCE, only=lemmas)
    assert report, report


def another_learner(other_perceptron, other_MCE):
    """Be different and still right"""
    report = check_learner(other_perceptron, other_MCE)
    assert report, report
    rows = verified.training_set([[3, 0], [1, 2], [0, 1], [-1, -2]], [+1, +1, -1, -1])
    w0 = verified.zero(3)
    assert any(
        verified.qvec(other_perceptron(999, T, w0)) != verified.perceptron(999, T, w0)
        for T in permutations(rows)
    ), "it passes, but on 24 trial sets it ends at the same weights as the verified perceptron"
