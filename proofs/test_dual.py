"""The lemmas of the dual and filtered layers as properties, and the wrong versions they catch.

A statement takes the function under test, so that it judges the right one and the wrong ones alike.
"""

from collections.abc import Callable
from inspect import getmembers, isfunction
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certron.testing._strategies import Problem, problems, slow_problems
from certron.verified import Example, dot, mpq, training_set, zero
from certron.verified.learners.dual import dual_MCE, dual_perceptron, kernel_perceptron
from certron.verified.learners.filtered import filtered_MCE
from proofs.gallery import dual as gallery
from proofs.gallery import filtered
from proofs.gallery.loop import Learner

Version: TypeAlias = Callable[..., Any]


class Verdict(NamedTuple):
    holds: bool
    telling: bool  # whether the case could have shown a fault that easy cases hide


def _same_mistakes(version: Version, E: int, p: Problem) -> Verdict:
    expected = Learner().MCE(E, p.T, p.w0)
    return Verdict(version(E, p.T, p.w0) == expected, len(expected) >= 10)


def _same_weights(version: Version, E: int, p: Problem) -> Verdict:
    mistakes, weights, converged = Learner().train(E, p.T, p.w0)
    holds = version(E, p.T, p.w0) == (weights if converged else None)
    return Verdict(holds, converged and len(mistakes) >= 5)


def _at_any_precision(version: Version, E: int, p: Problem, bits: int) -> Verdict:
    expected = Learner().MCE(E, p.T, p.w0)
    return Verdict(version(E, p.T, p.w0, bits) == expected, len(expected) >= 10 and 0 < bits < 9)


def _on_tensor_powers(version: Version, E: int, p: Problem, degree: int) -> Verdict:
    def lift(example: Example) -> Example:
        factors = product((mpq(1), *example[0]), repeat=degree)
        return tuple(prod(each, start=mpq(1)) for each in factors)[1:], example[1]

    mistakes, _, converged = Learner().train(E, tuple(map(lift, p.T)), zero(len(p.w0) ** degree))
    found = version(E, p.T, degree)
    holds = (
        found is not None and tuple(map(lift, found)) == mistakes if converged else found is None
    )
    return Verdict(holds, converged and degree > 1 and len(mistakes) >= 3)


FUEL = st.integers(0, 6) | st.just(60)
DATA = problems(max_rows=5, max_features=2) | slow_problems(4)


class Lemma(NamedTuple):
    statement: Callable[..., Verdict]
    cases: st.SearchStrategy[tuple[Any, ...]]
    right: Version


LEMMAS = {
    "dual_MCE_eq_MCE": Lemma(_same_mistakes, st.tuples(FUEL, DATA), dual_MCE),
    "dual_perceptron_eq_perceptron": Lemma(_same_weights, st.tuples(FUEL, DATA), dual_perceptron),
    "filtered_MCE_eq_MCE": Lemma(
        _at_any_precision,
        st.tuples(st.sampled_from([12, 12, 3, 0]), DATA, st.sampled_from([4, 2, 6, 8, 1, 0, 30])),
        filtered_MCE,
    ),
    "kernel_eq_lifted_perceptron": Lemma(
        _on_tensor_powers,
        st.tuples(st.sampled_from([20, 20, 3, 0]), DATA, st.sampled_from([2, 3, 1, 0])),
        kernel_perceptron,
    ),
}
GALLERY: list[tuple[Version, str]] = [
    (gallery.gram_without_bias, "dual_MCE_eq_MCE"),
    (gallery.scores_rounded_down, "dual_MCE_eq_MCE"),
    (gallery.each_row_counted_once, "dual_perceptron_eq_perceptron"),
    (filtered.never_in_doubt, "filtered_MCE_eq_MCE"),
    (filtered.drift_forgotten, "filtered_MCE_eq_MCE"),
    (filtered.screen_taken_at_its_word, "filtered_MCE_eq_MCE"),
    (gallery.kernel_without_constant, "kernel_eq_lifted_perceptron"),
    (gallery.constant_outside_the_power, "kernel_eq_lifted_perceptron"),
]


def holds(name: str) -> None:
    """Test the lemma, then that this was not vacuous."""
    statement, cases, right = LEMMAS[name]
    telling = []

    @settings(max_examples=max(100, settings().max_examples))
    @given(cases)
    def on_every_case(case: tuple[Any, ...]) -> None:
        verdict = statement(right, *case)
        assert verdict.holds
        telling.append(verdict.telling)

    on_every_case()
    assert sum(telling) >= 3, "hardly a case was telling"


def test_dual_MCE_eq_MCE() -> None:
    """dual_MCE E T w = MCE E T w."""
    holds("dual_MCE_eq_MCE")


def test_dual_perceptron_eq_perceptron() -> None:
    """dual_perceptron E T w = perceptron E T w."""
    holds("dual_perceptron_eq_perceptron")


def test_filtered_MCE_eq_MCE() -> None:
    """filtered_MCE E T w bits = MCE E T w."""
    holds("filtered_MCE_eq_MCE")


def test_kernel_eq_lifted_perceptron() -> None:
    """kernel_perceptron E T p = perceptron_MCE E on the p-th tensor powers of (1, x), from 0."""
    holds("kernel_eq_lifted_perceptron")


@pytest.mark.parametrize(("wrong", "name"), GALLERY, ids=lambda v: getattr(v, "__name__", v))
def test_exhibit(wrong: Version, name: str) -> None:
    statement, cases, right = LEMMAS[name]
    search = settings(max_examples=2000, derandomize=True, database=None, phases=[Phase.generate])
    case = find(cases, lambda case: not statement(wrong, *case).holds, settings=search)
    assert statement(right, *case).holds


def test_every_lemma_catches_something_and_every_exhibit_is_on_show() -> None:
    assert {name for _, name in GALLERY} == set(LEMMAS)
    assert {wrong for wrong, _ in GALLERY} == {
        function
        for module in (gallery, filtered)
        for name, function in getmembers(module, isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


def test_a_square_kernel_separates_xor() -> None:
    T = training_set([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert kernel_perceptron(50, T, 1) is None
    mistakes = kernel_perceptron(50, T, 2)
    assert mistakes is not None
    for v, label in T:
        votes = ((1 if y else -1) * (1 + dot(x, v)) ** 2 for x, y in mistakes)
        assert (1 if label else -1) * sum(votes, mpq(0)) > 0
