"""Each postcondition fires on a broken engine, and the bound's constants are the verified ones."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

from certron import verified
from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from certron.training import _exact, _rounded, _train, bound, engine, train
from certron.training._lemmas import PerceptronRun
from certron.training.engine import run_perceptron
from certron.verified import LemmaViolation, qvec, zero
from tests.training.reference import COMPILED, examples, forced
from tests.training.test_equality import problems

ROWS = examples([[2], [1]], [True, False])


@pytest.mark.parametrize(
    ("lemma", "fault"),
    [
        ("counts_add_up", {"mistakes": 12}),
        ("counts_add_up", {"epochs": 3}),
        ("soundness", {"weights": qvec([-2, 1])}),
        ("AC_upper_bound", {"weights": qvec([-30, 20])}),
        ("AC_lower_bound", {"weights": qvec(["-0.3", "0.2"])}),
    ],
)
def test_a_false_run_is_refused(lemma, fault):
    with (
        patch.object(
            engine, "PerceptronRun", lambda *fields: replace(PerceptronRun(*fields), **fault)
        ),
        pytest.raises(LemmaViolation, match=f"^{lemma} "),
    ):
        run_perceptron(ROWS, zero(2), 20)


@pytest.mark.parametrize("path", COMPILED)
def test_a_count_on_the_wrong_row_is_caught_by_the_loops_own_scores(path):
    add = _exact.ExactWeights.add
    with (
        forced(path),
        patch.object(_exact.ExactWeights, "add", lambda w, rows, times: add(w, 1 - rows, times)),
        pytest.raises(LemmaViolation, match=r"^weights_give_scores "),
    ):
        run_perceptron(ROWS, qvec(["0.01", 0]), 20)


def test_an_error_bound_that_is_too_small_is_caught():
    with (
        forced("rows"),
        patch.object(_rounded, "rounding_error", return_value=0),
        pytest.raises(LemmaViolation, match=r"^weights_give_scores "),
    ):
        run_perceptron(examples([["0.1"]], [True], False), qvec(["-9.95"]), 200)


def test_a_run_that_outlasts_the_theorems_fuel_is_refused():
    with (
        patch.object(_train, "mistake_bound", return_value=50),
        pytest.raises(LemmaViolation, match=r"^mistakes_bounded "),
    ):
        train([[100], [101], [102], [103]], [0, 0, 1, 1])


@given(problems())
def test_the_constants_are_the_verified_ones(problem):
    rows, w, _ = problem
    w = zero(1 - rows.intercept) + w
    rows = replace(rows, intercept=True)
    T = tuple((rows.matrix.row(i), bool(rows.positive[i])) for i in range(len(rows)))
    assert bound.upper_constant(rows, w) == verified.upper_constant(T, w)
    right = np.flatnonzero(rows.signs(w) > 0)
    rows, T, start = rows.take(right), tuple(T[i] for i in right), zero(len(w))
    assert bound.lower_constant(rows, w) == verified.lower_constant(T, w)
    assert bound.mistake_bound(rows, start, w) == verified.mistake_bound(T, start, w)


@pytest.mark.parametrize(("cell", "short"), [(0.1, True), (0.1234567890123457, False)])
def test_many_tied_rows_round_the_constants_outwards(cell, short):
    rows = DenseRows(
        DenseMatrix(np.full((30_000, 1), cell)), np.ones(30_000, bool), intercept=False
    )
    A, C = bound.lower_constant(rows, qvec([3])), bound.upper_constant(rows, zero(1))
    assert A <= qvec([cell])[0] ** 2 <= C
    assert A == C if short else 0 < (C - A) * 10**12 < 1
