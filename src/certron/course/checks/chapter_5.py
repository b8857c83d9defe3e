from inspect import unwrap
from typing import Any

from certron import verified
from certron._support import rational
from certron.course.answers import StudentFunction, WrittenCall, written
from certron.course.checks import expect
from certron.course.checks._comparing import EXAMPLE, own_work, problems
from certron.testing import check_bounds
from certron.verified import normsq, qvec, training_set, zero
from certron.verified.definitions import drift


def by_hand(A: Any, C: Any, MISTAKE_BOUND: Any) -> None:
    T, w0, w_star = training_set([[3], [1]], [+1, -1]), qvec([1, 0]), qvec([-2, 1])
    A, C, bound = qvec([A, C, MISTAKE_BOUND])
    expect(verified.lower_constant(T, w_star) == A, f"A is not {A}. The bias counts in |w*|²")
    expect(verified.upper_constant(T, w0) == C, f"C is not {C}. M and μ range over z, not over x")
    expect(verified.mistake_bound(T, w0, w_star) == bound, f"⌊C / A⌋ is not {bound}")


def repair(upper_constant: StudentFunction) -> None:
    own_work(upper_constant, {"upper_constant", "growth_constant"}, EXAMPLE, zero(2))
    report = check_bounds(upper_constant=upper_constant)
    expect(report, report)
    for T, w in [(EXAMPLE, qvec([-30, 20])), *((T, w) for T, w in problems() if T)]:
        C, call = rational(upper_constant(T, w)), WrittenCall("upper_constant", (T, w))
        expect(verified.upper_constant(T, w) >= C, f"it is true but loose: {call} exceeds M - 2μ")
        mistakes = unwrap(verified.MCE)(3, T, w)
        for k in range(1, min(len(mistakes), 9) + 1):
            holds = normsq(drift(w, mistakes[:k])) <= C * k
            expect(holds, f"{call} gives {written(C)}, and at k = {k}, |d|² is more than C k")


CHECKS = {1: by_hand, 2: repair}
