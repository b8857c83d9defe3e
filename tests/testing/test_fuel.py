"""Slow is not wrong: Theorem 1, the bound on the fuel, and bounds that a learner brings."""

import time
from functools import partial

import pytest

from certron import InputError, verified
from certron.testing import _check, _convergence, check_learner
from certron.verified import add, dot, normsq, scale
from certron.verified.definitions import signed
from certron.verified.gmp import mpq
from proofs.gallery import learners
from proofs.gallery.loop import Learner
from tests.testing.test_check import paste


@pytest.fixture(autouse=True)
def few_cases(monkeypatch):
    monkeypatch.setattr(_check, "_EXAMPLES", 15)


class Slower(Learner):
    def __init__(self, rate=1, threshold=0):
        self.rate, self.threshold = mpq(rate), threshold

    def is_mistake(self, w, x, label):
        return dot(w, signed(x, label)) <= self.threshold

    def update(self, w, x, label):
        return add(w, scale(self.rate, signed(x, label)))


def margin_mistakes(T, w, w_star):
    """(C + 2τ) / A, for τ = 1."""
    return max(0, (verified.upper_constant(T, w) + 2) // verified.lower_constant(T, w_star))


def margin_fuel(T, w, w_star):
    return margin_mistakes(T, w, w_star) + 1


def quarter_fuel(T, w, w_star):
    """Steps of 1/4 from w are whole steps from 4 w."""
    return verified.sufficient_fuel(T, scale(mpq(4), w), w_star)


@pytest.mark.parametrize(
    "learner",
    [
        Slower(threshold=1),
        Slower("1/4"),
        pytest.param(Slower("1/1000"), marks=pytest.mark.slow),
        pytest.param(Slower("1/10", 5), marks=pytest.mark.slow),
    ],
    ids=["margin", "a quarter", "a thousandth", "both"],
)
def test_a_slow_learner_converges_and_only_exceeds_the_fuel(learner):
    report = check_learner(learner.perceptron)
    assert list(report.broken) == ["within_fuel"]
    assert min(report.met["soundness"], report.met["perceptron_converges"]) >= 10
    assert "sufficient_fuel=" in str(report)
    *setup, short, enough = report.broken["within_fuel"].code.splitlines()
    assert paste("\n".join([*setup, short]), perceptron=learner.perceptron)[0] is None
    assert paste("\n".join([*setup, enough]), perceptron=learner.perceptron)[0] is not None


def test_convergence_can_be_asked_alone():
    assert check_learner(Slower("1/4").perceptron, only=["soundness", "perceptron_converges"])
    assert not check_learner(lambda E, T, w: None, only="within_fuel")


@pytest.mark.parametrize(
    ("learner", "fuel"), [(Slower(threshold=1), margin_fuel), (Slower("1/4"), quarter_fuel)]
)
def test_a_learner_passes_by_its_own_bound(learner, fuel):
    report = check_learner(learner.perceptron, sufficient_fuel=fuel)
    assert report, str(report)
    assert report.met["within_fuel"] > 10


@pytest.mark.slow
def test_its_own_mistake_bound_replaces_our_constants():
    margin = Slower(threshold=1)
    check = partial(check_learner, margin.perceptron, margin.MCE, sufficient_fuel=margin_fuel)
    assert "AC_upper_bound" in check().broken
    report = check(mistake_bound=margin_mistakes)
    assert report, str(report)
    assert report.met["mistakes_bounded"] > 10
    assert list(check(mistake_bound=verified.mistake_bound).broken) == ["mistakes_bounded"]


def test_an_own_bound_that_is_too_small_is_caught():
    report = check_learner(Slower("1/16").perceptron, sufficient_fuel=quarter_fuel)
    assert list(report.broken) == ["within_fuel"]
    assert "its own bound is fuel" in str(report)


def test_a_huge_own_bound_excuses_nothing():
    report = check_learner(lambda E, T, w: None, sufficient_fuel=lambda T, w, w_star: 10**30)
    assert list(report.broken) == ["perceptron_converges"]


@pytest.mark.slow
def test_being_slow_hides_no_other_fault():
    report = check_learner(lambda E, T, w: Slower("1/4").perceptron(E, T[:2], w))
    assert list(report.broken) == ["soundness", "within_fuel"]


@pytest.mark.slow
def test_a_learner_that_never_converges_breaks_theorem_1_alone():
    report = check_learner(learners.BiasForgotten().perceptron)
    assert list(report.broken) == ["perceptron_converges"]
    assert "fuel 20,000 still gives None" in str(report)


def test_a_run_that_takes_too_long_accuses_no_theorem_and_does_not_pass(monkeypatch):
    clock, now = [0.0], time.process_time

    def dear(E, T, w):
        clock[0] += min(E, 30) / 15  # two seconds, without the wait
        return Slower("1/1000").perceptron(E, T, w) if normsq(w) else Learner().perceptron(E, T, w)

    monkeypatch.setattr(_convergence.time, "process_time", lambda: now() + clock[0])
    report = check_learner(dear)
    assert list(report.broken) == ["within_fuel"]
    assert "their time ran out" in str(report)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"sufficient_fuel": margin_fuel}, "give perceptron too"),
        ({"perceptron": Learner().perceptron, "mistake_bound": margin_mistakes}, "give MCE too"),
    ],
)
def test_a_bound_needs_its_learner(arguments, says):
    with pytest.raises(InputError, match=says):
        check_learner(**arguments)
