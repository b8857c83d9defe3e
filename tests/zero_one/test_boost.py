"""AdaBoost."""

from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from certron._kernel.models import Ensemble
from certron.verified import LemmaViolation, qvec
from certron.verified.errors import InputError
from certron.verified.zero_one.boosting import normaliser
from certron.zero_one import RCD, AdaBoost, LinearSVM, Pocket
from certron.zero_one.distinct_rows import DistinctRows
from certron.zero_one.learners import _boost
from tests.zero_one.small import errors_after, errors_of, examples, fit, noisy, tables

XOR = examples([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])


@given(tables(most_rows=14), st.sampled_from([RCD(), Pocket(), LinearSVM()]), st.booleans())
def test_the_training_error_bound(table, learner, intercept):
    """The error is at most Π 2 √(ε (1 - ε)), and each vote is ½ ln((1 - ε) / ε), rounded."""
    rows = examples(*table, intercept)
    model = fit(AdaBoost(learner=learner, rounds=6), rows, epochs=8).model
    shares, bound = np.full(len(rows), 1 / len(rows)), 1.0
    for voter, vote in zip(model.voters, map(float, model.votes), strict=True):
        wrong = rows.signs(voter) <= 0
        error = shares[wrong].sum()
        if 0 < error < 0.49975:  # beyond that the vote rounds to 0
            assert vote == pytest.approx(np.log((1 - error) / error) / 2, abs=0.000501)
        else:
            assert len(model.voters) == 1
        bound *= 2 * sqrt(error * (1 - error)) if error < 0.5 else 1
        shares *= np.exp(np.where(wrong, vote, -vote))
        shares /= shares.sum()
    assert len(errors_of(model, rows).rows) <= len(rows) * bound * (1 + 1e-5)


@pytest.mark.parametrize("learner", [RCD(), Pocket()], ids=repr)
def test_votes_learn_what_no_line_can(learner):
    assert errors_after(AdaBoost(learner=learner, rounds=10), XOR, epochs=30) == 0


def scripted(*voters):
    script = iter(voters)
    return AdaBoost(learner=lambda X, y, weights: next(script), rounds=len(voters))


def test_a_perfect_learner_decides_alone():
    rows = examples([[0], [1], [2]], [0, 1, 1])
    model = fit(scripted([1, 0], [-1, 2], None), rows).model
    assert model == Ensemble((qvec([-1, 2]),), qvec([1]))


def test_a_learner_no_better_than_chance_is_dropped_unless_it_is_the_first():
    assert fit(scripted([1, 0, 0], None), XOR).model == Ensemble((qvec([1, 0, 0]),), qvec([1]))
    model = fit(scripted([-1, 2, 2], [-1, 2, 2], None), XOR).model
    assert model == Ensemble((qvec([-1, 2, 2]),), qvec(["0.549"]))


def test_a_vote_is_the_whole_number_that_the_proved_adaboost_would_choose():
    (vote,) = fit(scripted([-1, 2, 2]), XOR).model.votes
    (quarter,) = qvec(["1/4"])
    best = min(range(500, 600), key=lambda votes: normaliser(_boost.BASE, votes, quarter))
    assert vote * _boost.VOTE_UNIT == best
    assert float(_boost.BASE**_boost.VOTE_UNIT) == pytest.approx(np.e, rel=1e-14, abs=0)


def test_a_run_that_reweights_the_wrong_rows_breaks_the_bound(monkeypatch):
    """Here the rows that are wrong never gain weight, so one voter seems good again and again."""
    monkeypatch.setattr(_boost.np, "exp", np.ones_like)
    problem = DistinctRows.of(XOR)
    with pytest.raises(LemmaViolation, match=r"^training_error_bounded fails"):
        _boost.boost(problem, 12, lambda round_, factors: qvec([-1, 2, 2]))


@pytest.mark.parametrize("heavy", [1e9, pytest.param(1e200, marks=pytest.mark.slow)])
def test_the_bound_holds_however_far_apart_the_example_weights_are(heavy):
    settings = AdaBoost(learner=lambda X, y, weights: [-1, 2, 2], rounds=5)
    (vote,) = fit(settings, XOR, example_weights=[heavy, 1, 1, 1]).model.votes
    assert float(vote) == pytest.approx(np.log(heavy) / 2, abs=0.000501)


def test_a_function_sees_the_rows_in_order_with_boosted_weights():
    calls = []

    def learner(X, y, weights):
        calls.append((X.tolist(), y.tolist(), weights.tolist()))
        return [0.5, 0]

    rows = examples([[3], [1], [7], [3], [2]], [1, 0, 0, 1, 1])
    fit(AdaBoost(learner=learner, rounds=2), rows, example_weights=[1, 1, 0, 1, 1])
    assert calls[0] == ([[3], [1], [3], [2]], [1, -1, 1, 1], [1, 1, 1, 1])
    assert calls[1][2] == pytest.approx([2 / 3, 2, 2 / 3, 2 / 3], abs=0.002)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_function_may_return_a_fitted_model(intercept):
    def learner(X, y, weights):
        return LogisticRegression(fit_intercept=intercept).fit(X, y, sample_weight=weights)

    rows = examples(*noisy(60, 2, 2), intercept)
    assert errors_after(AdaBoost(learner=learner, rounds=3), rows) <= 8


@pytest.mark.parametrize(
    ("returned", "message"),
    [([1, 2], "must return 3 weights"), (None, "returned None"), ([1, 2, np.nan], "bad weight")],
)
def test_a_function_that_returns_no_weights(returned, message):
    with pytest.raises(InputError, match=message):
        fit(scripted(returned), XOR)
