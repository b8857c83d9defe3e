from typing import Any

from certron.course.answers import StudentFunction, written
from certron.course.checks import expect
from certron.course.checks._comparing import EXAMPLE, agrees, as_examples, own_work, problems
from certron.testing import check_learner
from certron.verified import (
    consb,
    dot,
    inner_perceptron_MCE,
    misclassified,
    qvec,
    training_set,
    zero,
)


def wrong_sign(LIAR_W: Any, LIAR_X: Any) -> None:
    w, x = [float(a) for a in LIAR_W], [float(a) for a in LIAR_X]
    exact = dot(qvec(w), consb(qvec(x)))
    rounded = w[0]
    for weight, value in zip(w[1:], x, strict=True):
        rounded += weight * value
    expect(rounded > 0 > exact, f"floats give {rounded} and the exact score is {written(exact)}")


def the_papers_list(LIST_X: Any, LIST_Y: Any, LIST_W: Any) -> None:
    T, w = training_set(LIST_X, LIST_Y), qvec(LIST_W)
    run = inner_perceptron_MCE(T, w)
    expect(run, "these weights separate the data, so both lists are empty")
    listed, wrong = set(run[0] if run else ()), set(misclassified(T, w))
    expect(listed - wrong, "every example that the pass lists is one that w gets wrong")
    expect(wrong - listed, "the pass lists every example that w gets wrong")


def repair(certifier: StudentFunction) -> None:
    own_work(certifier, {"certifier", "misclassified"}, EXAMPLE, zero(2))
    report = check_learner(certifier=certifier)
    expect(report, report)
    agrees(certifier, misclassified, problems(), as_examples)  # the lemma is only of the verdict


EXERCISES = {
    "Get the sign wrong": wrong_sign,
    "Spoil the list both ways": the_papers_list,
    "Repair a certifier": repair,
}
