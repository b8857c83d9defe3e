"""`decide` and `total_perceptron` beside the checker's predicates, and on known answers."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron import InputError
from certron.verified import qvec, training_set
from certron.verified.claims.separability import inseparable, separates
from certron.verified.gmp import mpq
from certron.verified.learners.decision import decide, total_perceptron
from certron.verified.learners.decision_lemmas import separator_or_witness
from certron.verified.learners.elimination import fourier_motzkin
from tests.verified.plain_oracle import plain_oracle

CLASH = training_set([[1], [1]], [True, False])
APART = training_set([[2], [1]], [True, False])
ONE = mpq(1)


@given(st.data(), st.integers(0, 4))
def test_the_checker_accepts_the_answer_on_any_rows(data, width):
    Z = tuple(data.draw(st.lists(st.tuples(*[st.integers(-2, 2)] * width).map(qvec), max_size=7)))
    weights, witness = fourier_motzkin(width, Z)
    oracle = plain_oracle(Z, width=width)
    assert inseparable(oracle, witness) if weights is None else separates(oracle, weights)


@pytest.mark.parametrize(("inputs", "threshold_functions"), [(0, 2), (1, 4), (2, 14), (3, 104)])
def test_the_separable_boolean_functions_are_counted(inputs, threshold_functions):
    corners = list(product([0, 1], repeat=inputs))
    tables = (training_set(corners, labels) for labels in product([0, 1], repeat=len(corners)))
    assert sum(decide(T)[1] is None for T in tables) == threshold_functions


def test_no_margin_is_too_small_to_decide():
    near = 1 + mpq(1, 10**400)
    assert decide(training_set([[1], [near]], [0, 1]))[1] is None
    assert decide(training_set([[1], [near], [2]], [0, 1, 0]))[0] is None


def test_with_no_rows_any_weights_will_do():
    assert decide(()) == (qvec([0]), None)
    assert total_perceptron((), qvec([1, 2, 3])) == (qvec([1, 2, 3]), None)


@pytest.mark.parametrize(
    ("T", "result"),
    [
        (APART, (None, None)),
        (APART, (qvec([-1, 1]), None)),
        (APART, (qvec([-3, 2, 0]), None)),
        (APART, (qvec([-3, 2]), ((0, ONE),))),
        (APART, (None, ())),
        (APART, (None, ((0, ONE), (1, ONE)))),
        (APART, (None, ((0, mpq(0)),))),
        (APART, (None, ((0, ONE), (0, -ONE)))),
        (CLASH, (None, ((0, ONE), (-1, ONE)))),
        (CLASH, (None, ((0, ONE), (2, ONE)))),
    ],
)
def test_a_false_answer_breaks_the_lemma(T, result):
    assert not separator_or_witness(T, result)


def test_lengths_that_differ_are_refused():
    with pytest.raises(InputError, match="example 2 of T has length 2"):
        decide((*APART, (qvec([1, 2]), True)))
    with pytest.raises(InputError, match="w has length 1"):
        total_perceptron(CLASH, qvec([0]))
