from inspect import unwrap
from itertools import permutations

from certron import verified
from certron.course.answers import StudentFunction
from certron.course.checks import expect
from certron.course.checks._comparing import (
    EXAMPLE,
    agrees,
    as_examples,
    as_weights,
    own_work,
    runs,
)
from certron.testing import check_learner
from certron.verified import training_set, zero


def trace(MCE: StudentFunction) -> None:
    own_work(MCE, {"MCE", "perceptron_MCE", "dual_MCE"}, 9, EXAMPLE, zero(2))
    report = check_learner(unwrap(verified.perceptron), MCE)
    expect(report, report)
    agrees(MCE, unwrap(verified.MCE), runs(), as_examples)


def bridge(perceptron_from_MCE: StudentFunction) -> None:
    lemmas = ["MCE_sub_perceptron_MCE", "perceptron_MCE_eq_perceptron"]
    report = check_learner(perceptron_from_MCE, unwrap(verified.MCE), only=lemmas)
    expect(report, report)
    used = perceptron_from_MCE.borrowed(9, EXAMPLE, zero(2))
    expect(
        "MCE" in used and not {"perceptron", "perceptron_MCE", "inner_perceptron"} & {*used},
        "it must learn by calls to verified.MCE alone",
    )
    agrees(perceptron_from_MCE, unwrap(verified.perceptron), runs(), as_weights)


def another_learner(other_perceptron: StudentFunction, other_MCE: StudentFunction) -> None:
    report = check_learner(other_perceptron, other_MCE)
    expect(report, report)
    rows, w0 = training_set([[3, 0], [1, 2], [0, 1], [-1, -2]], [+1, +1, -1, -1]), zero(3)
    ends = {T: as_weights(other_perceptron(999, T, w0)) for T in permutations(rows)}
    expect(
        all(w and verified.correctly_classified(T, w) for T, w in ends.items()),
        "on a trial set of four separable rows, it finds no separator on fuel 999",
    )
    expect(
        any(w != verified.perceptron(999, T, w0) for T, w in ends.items()),
        "it passes, but on 24 trial sets it ends at the same weights as the verified perceptron",
    )


CHECKS = {1: trace, 2: bridge, 3: another_learner}
