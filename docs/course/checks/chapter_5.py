from certron import verified
from certron.testing import check_bounds
from certron.verified import qvec, training_set


def by_hand(A, C, MISTAKE_BOUND):
    """Find the constants by hand"""
    T, w0, w_star = training_set([[3], [1]], [+1, -1]), qvec([1, 0]), qvec([-2, 1])
    A, C, bound = qvec([A, C, MISTAKE_BOUND])
    assert verified.lower_constant(T, w_star) == A, f"A is not {A}. The bias counts in |w*|²"
    assert verified.upper_constant(T, w0) == C, f"C is not {C}. M and μ range over z, not over x"
    assert verified.mistake_bound(T, w0, w_star) == bound, f"⌊C / A⌋ is not {bound}"


def repair(upper_constant):
    """Repair the textbook constant"""
    report = check_bounds(upper_constant=upper_constant)
    assert report, report
    T, w0 = training_set([[2], [1]], [+1, -1]), qvec([-30, 20])
    assert upper_constant(T, w0) <= verified.upper_constant(T, w0), (
        "it is true but loose: on [(2, +), (1, -)] from w0 = (-30, 20) it exceeds M - 2μ"
    )


def tight(TIGHT_X, TIGHT_Y, TIGHT_SEPARATOR):
    """Attain the bound"""
    T, w_star = training_set(TIGHT_X, TIGHT_Y), qvec(TIGHT_SEPARATOR)
    assert verified.correctly_classified(T, w_star), "TIGHT_SEPARATOR does not separate the data"
    w0 = verified.zero(len(w_star))
    k, bound = len(verified.MCE(1000, T, w0)), verified.mistake_bound(T, w0, w_star)
    assert k == bound >= 2, f"the run has k = {k} and the bound is {bound}"
