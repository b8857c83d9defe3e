"""The lemmas of `decide` and `total_perceptron` as properties, and what each of them catches."""

from collections import Counter
from collections.abc import Callable
from inspect import getmembers, isfunction

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certron.testing import Problem, inseparable_problems, separable_problems
from certron.verified import LemmaViolation, TrainingSet, Vector, perceptron
from certron.verified.learners import elimination
from certron.verified.learners.decision import decide, total_perceptron
from certron.verified.learners.decision_lemmas import (
    perceptron_total_perceptron,
    separator_or_witness,
)
from certron.verified.learners.elimination import Decision
from proofs.gallery import deciders
from proofs.gallery.loop import Learner

PATIENCE = 60
PROBLEMS = st.one_of(separable_problems(), inseparable_problems())
# A tiny margin costs elimination nothing, and would keep the perceptron for years.
BRIEF = PROBLEMS.filter(lambda p: p.separator is None or Learner().train(PATIENCE, p.T, p.w0)[2])
SEARCH = settings(max_examples=1000, phases=[Phase.generate])


def test_separator_or_witness() -> None:
    """decide T is a separator if T has one, and otherwise a witness."""
    seen: Counter[str] = Counter()

    @settings(max_examples=max(150, settings().max_examples))
    @given(PROBLEMS)
    def on_every_problem(problem: Problem) -> None:
        weights, witness = decide(problem.T)
        assert separator_or_witness(problem.T, (weights, witness))
        assert (weights is None) == (problem.separator is None)
        seen["separator of two classes"] += not witness and len({y for _, y in problem.T}) == 2
        seen["witness of three rows"] += len(witness or ()) >= 3

    on_every_problem()
    assert min(seen.values()) >= 5, seen


def test_perceptron_total_perceptron() -> None:
    """total_perceptron T w0 = (w, None)  ↔  perceptron converges from w0 to w."""
    seen: Counter[str] = Counter()

    @given(BRIEF)
    def on_every_problem(problem: Problem) -> None:
        weights, witness = total_perceptron(problem.T, problem.w0)
        assert separator_or_witness(problem.T, (weights, witness))
        assert weights == (problem.separator and perceptron(PATIENCE, problem.T, problem.w0))
        seen["moved"] += weights not in (None, problem.w0)
        seen["inseparable"] += weights is None

    on_every_problem()
    assert min(seen.values()) >= 5, seen


WRONG_STEPS: dict[object, str] = {
    deciders.zero_rows_dropped: "eliminate",
    deciders.multipliers_not_scaled: "without_first_column",
    deciders.weight_on_its_bound: "between",
}
WRONG_PERCEPTRONS: dict[object, str] = {
    deciders.out_of_fuel_taken_for_inseparable: "separator_or_witness",
    deciders.no_fuel_for_the_clean_epoch: "separator_or_witness",
    deciders.perceptron_never_run: "perceptron_total_perceptron",
    deciders.started_from_zero: "perceptron_total_perceptron",
}


@pytest.mark.parametrize("wrong", WRONG_STEPS)
def test_the_contract_catches_a_wrong_step(
    wrong: Callable[..., object], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(elimination, WRONG_STEPS[wrong], wrong)

    @SEARCH
    @given(PROBLEMS)
    def on_every_problem(problem: Problem) -> None:
        decide(problem.T)

    with pytest.raises(LemmaViolation, match=r"^separator_or_witness fails in decide"):
        on_every_problem()


@pytest.mark.parametrize("wrong", WRONG_PERCEPTRONS)
def test_a_lemma_catches_a_wrong_total_perceptron(
    wrong: Callable[[TrainingSet, Vector], Decision],
) -> None:
    def first_broken(problem: Problem) -> str | None:
        result = wrong(problem.T, problem.w0)
        if not separator_or_witness(problem.T, result):
            return "separator_or_witness"
        agrees = perceptron_total_perceptron(problem.T, problem.w0, result)
        return None if agrees else "perceptron_total_perceptron"

    found = find(BRIEF, lambda p: bool(p.T and first_broken(p)), settings=SEARCH)
    assert first_broken(found) == WRONG_PERCEPTRONS[wrong]


def test_every_exhibit_is_on_show() -> None:
    members = getmembers(deciders, isfunction)
    exhibits = {function for _, function in members if function.__module__ == deciders.__name__}
    assert exhibits == {*WRONG_STEPS, *WRONG_PERCEPTRONS}
