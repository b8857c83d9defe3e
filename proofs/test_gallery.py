"""Which lemma each exhibit breaks. All go through the public calls of `certron.testing`."""

from collections.abc import Callable, Iterable
from functools import partial
from inspect import getmembers
from random import Random
from typing import NamedTuple

import pytest

from certron import verified
from certron.testing import Report, check_bounds, check_contracts, check_learner
from certron.testing._theorems import THEOREMS
from certron.verified import Example, Run, TrainingSet, Vector
from proofs.gallery import bounds, contracts, learners, variants
from proofs.gallery.loop import Learner


class Exhibit(NamedTuple):
    name: str
    lemma: str
    check: Callable[..., Report]


def learner(wrong: type[Learner], lemma: str) -> Exhibit:
    return Exhibit(wrong.__name__, lemma, partial(check_learner, wrong().perceptron, wrong().MCE))


def variant(role: str, wrong: Callable[..., object], lemma: str) -> Exhibit:
    check: Callable[..., Report] = partial(check_learner, verified.perceptron, verified.MCE)
    return Exhibit(wrong.__name__, lemma, partial(check, **{role: wrong}))


def bound(role: str, wrong: Callable[..., object], lemma: str) -> Exhibit:
    check: Callable[..., Report] = check_bounds
    return Exhibit(wrong.__name__, lemma, partial(check, **{role: wrong}))


GALLERY = [
    learner(learners.ZeroCountedCorrect, "soundness"),
    learner(learners.FloatArithmetic, "soundness"),
    learner(learners.LastRowSkipped, "soundness"),
    learner(learners.StopsWhenWeightsAreUnchanged, "soundness"),
    learner(learners.ReturnsWeightsWhenOutOfFuel, "soundness"),
    learner(learners.WeightsRoundedToFloats, "weights_are_sum"),
    learner(learners.StepDoubled, "weights_are_sum"),
    learner(learners.InitialWeightsIgnored, "weights_are_sum"),
    learner(learners.MistakeDroppedFromTrace, "weights_are_sum"),
    learner(learners.RepeatsDroppedFromTrace, "weights_are_sum"),
    learner(learners.FuelOneShort, "MCE_sub_perceptron_MCE"),
    learner(learners.FuelOneOver, "perceptron_MCE_eq_perceptron"),
    learner(learners.LabelsDroppedFromTrace, "AC_upper_bound"),
    learner(learners.ToleranceForTinyScores, "AC_upper_bound"),
    learner(learners.UpdatesInBatches, "AC_upper_bound"),
    learner(learners.EveryVisitInTrace, "MCE_bounded"),
    learner(learners.UpdateSubtracted, "mistakes_bounded"),
    learner(learners.BiasForgotten, "perceptron_converges"),
    learner(learners.LabelIgnored, "perceptron_converges"),
    learner(learners.GivesUpAfterAHundredEpochs, "perceptron_converges"),
    variant(
        "inner_perceptron_MCE",
        variants.pass_is_clean_if_weights_return,
        "inner_perceptron_MCE_correctly_classified",
    ),
    variant("certifier", variants.certifier_accepts_zero, "certifier_decides"),
    variant("certifier", variants.certifier_judges_updated_weights, "certifier_decides"),
    variant(
        "averaged_perceptron",
        variants.average_required_to_separate,
        "perceptron_averaged_perceptron",
    ),
    variant(
        "voted_perceptron", variants.voters_without_votes_dropped, "perceptron_voted_perceptron"
    ),
    bound("normsq", bounds.norm_without_bias, "Cauchy_Schwarz"),
    bound("lower_constant", bounds.a_from_the_farthest_row, "AC_lower_bound"),
    bound("lower_constant", bounds.separator_not_normalised, "AC_lower_bound"),
    bound("upper_constant", bounds.mu_without_labels, "AC_upper_bound"),
    bound("upper_constant", bounds.M_without_bias, "AC_upper_bound"),
    bound("upper_constant", bounds.mu_forgotten, "AC_upper_bound"),
    bound("ABC", bounds.constants_rounded_down, "MCE_bounded"),
    bound("mistake_bound", bounds.one_mistake_for_each_row, "mistakes_bounded"),
    bound("sufficient_fuel", bounds.clean_epoch_not_counted, "perceptron_converges"),
]


@pytest.mark.parametrize("exhibit", GALLERY, ids=lambda e: f"{e.name}-breaks-{e.lemma}")
def test_exhibit(exhibit: Exhibit) -> None:
    report = exhibit.check(only=[exhibit.lemma])
    assert list(report.broken) == [exhibit.lemma], str(report)
    problem = report.broken[exhibit.lemma].problem
    assert problem is not None
    assert len(problem.T) <= 4


WRONG_LEARNERS = [exhibit for exhibit in GALLERY if hasattr(learners, exhibit.name)]
RARELY_WRONG = ("FloatArithmetic", "ToleranceForTinyScores", "GivesUpAfterAHundredEpochs")
NEED_A_SEPARATOR = ("MCE_bounded", "mistakes_bounded", "perceptron_converges")


@pytest.mark.slow
@pytest.mark.parametrize("exhibit", WRONG_LEARNERS, ids=lambda e: e.name)
def test_a_wrong_learner_is_found_from_its_contracts_alone(exhibit: Exhibit) -> None:
    separable = exhibit.lemma in NEED_A_SEPARATOR
    with_contracts = contracts.on_separable_data if separable else contracts.on_any_data
    function = with_contracts(getattr(learners, exhibit.name)())
    seeds = range(3 if exhibit.name in RARELY_WRONG else 1)
    assert any(f"run.{exhibit.lemma}" in check_contracts(function, seed=s).broken for s in seeds)


@pytest.mark.slow
def test_the_right_learner_keeps_those_contracts() -> None:
    assert check_contracts(contracts.on_any_data(Learner()))
    assert check_contracts(contracts.on_separable_data(Learner()))


def test_every_theorem_catches_something() -> None:
    assert {exhibit.lemma for exhibit in GALLERY} == set(THEOREMS)


def test_every_exhibit_is_on_show() -> None:
    assert {exhibit.name for exhibit in GALLERY} == {
        name
        for module in (learners, variants, bounds)
        for name, member in getmembers(module, callable)
        if member.__module__ == module.__name__
    }


class Shuffled(Learner):
    def order(self, T: TrainingSet, epoch: int) -> Iterable[Example]:
        return Random(epoch).sample(T, len(T))


class OneUpdateAnEpoch(Learner):
    def epoch(self, examples: Iterable[Example], w: Vector) -> Run:
        wrong = [(x, label) for x, label in examples if self.is_mistake(w, x, label)]
        return super().epoch(wrong[-1:], w)


@pytest.mark.parametrize(
    "right", [Learner(), Shuffled(), OneUpdateAnEpoch()], ids=lambda r: type(r).__name__
)
def test_a_correct_learner_passes_in_any_order(right: Learner) -> None:
    report = check_learner(right.perceptron, right.MCE)
    assert report, str(report)
    assert min(report.met.values()) >= report.cases / 8


@pytest.mark.parametrize("right", [Shuffled(), OneUpdateAnEpoch()], ids=lambda r: type(r).__name__)
def test_those_orders_do_change_the_weights(right: Learner) -> None:
    T = verified.training_set([[3, 0], [1, 2], [0, 1], [-1, -2]], [1, 1, 0, 0])
    assert right.perceptron(99, T, verified.zero(3)) != verified.perceptron(99, T, verified.zero(3))
