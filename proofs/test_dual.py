"""The dual's lemmas as Hypothesis properties, and the wrong versions that each one catches.

A statement takes the function under test, so that it judges the right one and the wrong ones alike.
"""

from collections.abc import Callable
from inspect import getmembers, isfunction, unwrap
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certron.testing._strategies import Problem, problems, slow_problems
from certron.verified import Example, dot, mpq, training_set, zero
from certron.verified.claims.oracle import Ints, IntVectors
from certron.verified.learners.dual import (
    dual_loop,
    dual_MCE,
    dual_perceptron,
    epochs_in_64_bits,
    kernel_perceptron,
)
from proofs.gallery import dual as gallery
from proofs.gallery.loop import Learner

Version: TypeAlias = Callable[..., Any]
Matrix: TypeAlias = tuple[IntVectors, Ints]  # G, and the first scores


class Verdict(NamedTuple):
    holds: bool
    telling: bool  # whether the case could have shown a fault that easy cases hide


def _size(*vectors: Ints) -> int:
    return max((abs(a) for v in vectors for a in v), default=0)


def _same_mistakes(version: Version, E: int, p: Problem) -> Verdict:
    expected = Learner().MCE(E, p.T, p.w0)
    return Verdict(version(E, p.T, p.w0) == expected, len(expected) >= 10)


def _same_weights(version: Version, E: int, p: Problem) -> Verdict:
    mistakes, weights, converged = Learner().train(E, p.T, p.w0)
    holds = version(E, p.T, p.w0) == (weights if converged else None)
    return Verdict(holds, converged and len(mistakes) >= 5)


def _bounded_scores(version: Version, E: int, matrix: Matrix) -> Verdict:
    G, start = matrix
    visits, scores, _ = version(E, G, start)
    return Verdict(_size(scores) <= _size(start) + len(visits) * _size(*G), len(visits) >= 3)


def _room_for_every_visit(version: Version, matrix: Matrix) -> Verdict:
    G, start = matrix
    E = version(len(G), _size(*G), _size(start))
    return Verdict(E == 0 or _size(start) + E * len(G) * max(1, _size(*G)) < 2**63, E > 0)


def _wrapping_changes_nothing(version: Version, matrix: Matrix) -> Verdict:
    G, start = matrix
    E = min(40, version(len(G), _size(*G), _size(start)))
    with np.errstate(over="ignore"):
        wrapped = unwrap(dual_loop)(E, np.array(G, np.int64), np.array(start, np.int64))
    visits, scores, converged = dual_loop(E, G, start)
    holds = (wrapped[0], tuple(map(int, wrapped[1])), wrapped[2]) == (visits, scores, converged)
    return Verdict(holds, len(visits) > 0 and _size(scores) > 2**62)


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


@st.composite
def _matrices(draw: st.DrawFn, entries: st.SearchStrategy[int], unit: int) -> Matrix:
    n = draw(st.integers(1, 3))
    start = st.integers(-7, 7).map(lambda k: k * unit)
    return draw(st.tuples(*[st.tuples(*[entries] * n)] * n)), draw(st.tuples(*[start] * n))


FUEL = st.integers(0, 6) | st.just(60)
DATA = problems(max_rows=5, max_features=2) | slow_problems(4)
SMALL = _matrices(st.integers(-5, 5), 1)
HUGE = _matrices(st.integers(-4, 2).map(lambda k: k * 2**58), 2**60)


class Lemma(NamedTuple):
    statement: Callable[..., Verdict]
    cases: st.SearchStrategy[tuple[Any, ...]]
    right: Version


LEMMAS = {
    "dual_MCE_eq_MCE": Lemma(_same_mistakes, st.tuples(FUEL, DATA), dual_MCE),
    "dual_perceptron_eq_perceptron": Lemma(_same_weights, st.tuples(FUEL, DATA), dual_perceptron),
    "scores_bounded": Lemma(_bounded_scores, st.tuples(FUEL, SMALL), dual_loop),
    "epochs_fit_64_bits": Lemma(_room_for_every_visit, st.tuples(HUGE), epochs_in_64_bits),
    "dual_loop_in_64_bits": Lemma(_wrapping_changes_nothing, st.tuples(HUGE), epochs_in_64_bits),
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
    (gallery.only_the_last_mistake_logged, "scores_bounded"),
    (gallery.one_mistake_an_epoch, "epochs_fit_64_bits"),
    (gallery.first_scores_forgotten, "dual_loop_in_64_bits"),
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


def test_scores_bounded() -> None:
    """After k mistakes, |score| ≤ max |start| + k max |G|."""
    holds("scores_bounded")


def test_epochs_fit_64_bits() -> None:
    """E = epochs_in_64_bits n step start > 0  →  start + E n step < 2⁶³."""
    holds("epochs_fit_64_bits")


def test_dual_loop_in_64_bits() -> None:
    """E ≤ epochs_in_64_bits  →  dual_loop in two's complement = dual_loop."""
    holds("dual_loop_in_64_bits")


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
        for name, function in getmembers(gallery, isfunction)
        if function.__module__ == gallery.__name__ and not name.startswith("_")
    }


def test_a_square_kernel_separates_xor() -> None:
    T = training_set([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert kernel_perceptron(50, T, 1) is None
    mistakes = kernel_perceptron(50, T, 2)
    assert mistakes is not None
    for v, label in T:
        votes = ((1 if y else -1) * (1 + dot(x, v)) ** 2 for x, y in mistakes)
        assert (1 if label else -1) * sum(votes, mpq(0)) > 0
