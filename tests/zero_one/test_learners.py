"""RCD, pocket and the linear SVM."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

import certron
from certron._cone.compilation import Loop
from certron._design.reading import as_dataset
from certron._kernel.models import Linear
from certron.data import load
from certron.estimators import RCDClassifier
from certron.verified import qvec
from certron.verified.errors import InputError
from certron.zero_one import RCD, AdaBoost, LinearSVM, Pocket
from certron.zero_one._lines import NOISE
from certron.zero_one.bracket._search import search
from certron.zero_one.distinct_rows import DistinctRows, normalised
from certron.zero_one.learners import _pocket
from certron.zero_one.learners.fit import fit
from certron.zero_one.learners.rcd import fisher, rcd
from certron.zero_one.learners.settings import Directions
from tests.benchmarks.zero_one import LI_RCD
from tests.cases import CASES
from tests.shared import public_data
from tests.zero_one.small import errors_after, errors_of, examples, noisy, tables

LEARNERS = [RCD(), Pocket(), LinearSVM(), AdaBoost(rounds=3), AdaBoost(learner=Pocket(), rounds=3)]


@pytest.mark.parametrize(
    "case", [c for c in CASES if c.name != "beyond doubles"], ids=lambda c: c.name
)
def test_rcd_finds_the_optimum_of_the_hard_cases(case):
    assert errors_after(RCD(), examples(case.X, case.y), epochs=200) == case.fewest_errors


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", get_args(Directions))
def test_the_error_falls_and_never_rises(kind, intercept):
    rows = examples(*noisy(80, 3, 8), intercept)
    settings = RCD(directions=kind, start="zero")
    errors = [errors_after(settings, rows, epochs=epochs) for epochs in (1, 2, 5, 20, 300)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] <= 16 < errors[0]


def test_rcd_bias_alternates_the_bias_with_the_slopes():
    problem = DistinctRows.of(examples(*noisy(60, 2, 9)))

    def after(epochs):
        *_, (_, w) = rcd(problem, np.ones(3), "rcd-bias", epochs, np.random.default_rng(0))
        return w

    def slopes_turn(epoch):
        before, now = after(epoch - 1)[1:], after(epoch)[1:]
        return not np.allclose(normalised(before), normalised(now))

    assert [slopes_turn(epoch) for epoch in range(2, 8)] == [True, True, False] * 2


def test_the_fisher_start_has_fishers_direction():
    X, y = noisy(100, 3, 10)
    a, b = X[y == 1], X[y == 0]
    scatter = np.cov(a.T, ddof=0) * len(a) + np.cov(b.T, ddof=0) * len(b)
    expected = normalised(np.linalg.solve(scatter, a.mean(axis=0) - b.mean(axis=0)))
    weights = fit(RCD(), examples(X, y), epochs=0).model.weights
    assert normalised(np.array(weights[1:], dtype=float)) == pytest.approx(expected, abs=0.01)


def test_rcd_reaches_lis_error_on_breast_with_short_weights():
    rows = load("breast").examples(True)
    models = [fit(RCD(), rows, seed=seed).model for seed in range(5)]
    assert np.mean([len(errors_of(model, rows).rows) for model in models]) <= 14.6
    assert len(set(models)) == 5
    assert max(abs(w) for model in models for w in model.weights) < 10**8


@given(tables(), st.booleans(), st.data())
def test_exact_weights_keep_every_side_and_avoid_zero_scores(table, intercept, data):
    problem = DistinctRows.of(examples(*table, intercept))
    width = problem.rows.width
    w = np.array(data.draw(st.lists(st.integers(-2, 2), min_size=width, max_size=width)), float)
    scores, signs = problem.z @ w, problem.rows.signs(problem.exact(w))
    assert (signs == np.sign(scores))[np.abs(scores) > NOISE].all()
    assert (signs != 0)[problem.z.any(axis=1)].all()


@pytest.mark.parametrize("settings", [RCD(), Pocket(), LinearSVM(C=100)], ids=repr)
def test_units_and_offsets_do_not_matter(settings):
    X, y = noisy(60, 2, 3)
    far = [[f"{1_700_000_000_000 + round(1000 * a)}", f"{b}e400"] for a, b in X.tolist()]
    assert (
        errors_after(settings, examples(far, y)) <= errors_after(settings, examples(X, y)) + 1 <= 7
    )


def test_one_wild_cell_does_not_flatten_its_column():
    X, y = noisy(100, 2, 0)
    X[0] *= 1e15
    assert errors_after(RCD(), examples(X, y)) == 0


@pytest.mark.parametrize("settings", LEARNERS, ids=repr)
def test_whole_weights_are_repeated_rows_in_any_order(settings):
    X, y = noisy(30, 2, 6)
    rng = np.random.default_rng(1)
    weights = rng.integers(0, 4, 30)
    X[weights == 0] *= 1000
    repeated = rng.permutation(np.repeat(np.arange(30), weights))
    weighted = fit(settings, examples(X, y), epochs=40, example_weights=weights)
    assert weighted == fit(settings, examples(X[repeated], y[repeated]), epochs=40)


@pytest.mark.parametrize("settings", LEARNERS, ids=repr)
@pytest.mark.parametrize(("weights", "wrong"), [([9.5, 1], (1,)), ([0, 1], (0,))])
def test_the_heavier_side_of_a_contradiction_wins(settings, weights, wrong):
    rows = examples([[5], [5]], [0, 1])
    model = fit(settings, rows, epochs=20, example_weights=iter(weights)).model
    assert errors_of(model, rows).rows == wrong


@pytest.mark.parametrize("settings", [RCD(), Pocket()], ids=repr)
def test_initial_weights_are_never_made_worse(settings):
    big = 2**64
    rows = examples([[0], [big], [big + 1], [2 * big]], [0, 0, 1, 1])
    initial = qvec([-2 * big - 1, 2])
    assert fit(settings, rows, epochs=5, initial_weights=initial).model == Linear(initial)


def test_initial_weights_survive_the_change_of_units():
    X, y = noisy(50, 3, 5)
    problem, weights = (
        DistinctRows.of(examples(X * [1, 100, 0.01] + 7, y)),
        qvec([-2000, 30, 1, 250]),
    )
    scores = problem.z @ problem.point(weights)
    assert 0 < (scores > 0).sum() < 50
    assert (np.sign(scores) == problem.rows.signs(weights)).all()


def test_the_ratchet_never_lets_the_pocket_get_worse():
    rows = examples(*noisy(80, 3, 12))
    errors = [errors_after(Pocket(), rows, epochs=epochs) for epochs in (1, 3, 10, 30, 300)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] <= 13 < errors[0]


@pytest.mark.parametrize("settings", [RCD(start="zero"), Pocket()], ids=repr)
def test_a_separator_ends_the_run(settings):
    rows = load("iris", positive="setosa").examples(True)
    result = fit(settings, rows, epochs=10**9)
    assert not errors_of(result.model, rows).rows
    assert 0 < result.epochs < 1000
    assert (result.mistakes is None) == isinstance(settings, RCD)


def test_the_svm_has_the_widest_margin_and_c_softens_it():
    rows = examples([[-4], [-1], [1], [2], [3], [4]], [0, 0, 1, 1, 1, 1])
    bias, slope = fit(LinearSVM(C=1000), rows).model.weights
    assert abs(bias / slope) < 0.01
    assert errors_after(LinearSVM(C=0.001), rows) > 0


@pytest.mark.parametrize("settings", [RCD(), RCD(directions="example"), Pocket()], ids=repr)
def test_compiling_changes_no_result(settings, monkeypatch):
    rows = examples(*noisy(40, 5, 6))
    monkeypatch.setattr(Loop, "work_done", 10**9)
    compiled = fit(settings, rows, epochs=60)
    monkeypatch.setattr(Loop, "for_work", lambda kernel, _: kernel.function)
    assert fit(settings, rows, epochs=60) == compiled


def test_the_size_of_a_batch_changes_no_pocket(monkeypatch):
    rows = examples(*noisy(40, 3, 8))
    expected = fit(Pocket(start="fisher"), rows, epochs=30)
    monkeypatch.setattr(Loop, "for_work", lambda kernel, _: kernel.function)
    monkeypatch.setattr(_pocket, "BATCH_WORK", 0)
    monkeypatch.setattr(_pocket, "BATCH_DRAWS", 7)
    assert fit(Pocket(start="fisher"), rows, epochs=30) == expected
    assert expected.epochs == 30


def test_wide_data_needs_no_square_of_its_width():
    problem = DistinctRows.of(examples(*noisy(6, 3000, 2)))
    assert (problem.z @ fisher(problem) > 0).all()


def test_progress_counts_epochs():
    seen = []
    fit(RCD(), examples(*noisy(50, 4, 9)), epochs=600, progress=seen.append)
    assert len(seen) > 1
    assert (seen[-1].done, seen[-1].total, seen[-1].unit) == (600, 600, "epochs")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RCD(directions="random"), "choose from 'adaptive'"),
        (lambda: Pocket(start=None), "choose from 'fisher'"),
        (lambda: LinearSVM(C=0), "above 0"),
        (lambda: LinearSVM(C=float("nan")), "above 0"),
        (lambda: AdaBoost(rounds=0), "at least 1"),
        (lambda: AdaBoost(learner=RCD), r"give RCD\(\)"),
        (lambda: AdaBoost(learner=AdaBoost()), r"give RCD\(\)"),
    ],
)
def test_bad_settings(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"example_weights": [1]}, "one weight for each row"),
        ({"example_weights": [1, -1]}, r"example_weights\[1\] is -1"),
        ({"example_weights": [np.nan, 1]}, r"example_weights\[0\] is nan"),
        ({"example_weights": [0, 0]}, "all zero"),
        ({"example_weights": ["a", "b"]}, "must be numbers"),
        ({"epochs": -1}, "epochs is -1"),
        ({"seed": 1.5}, "seed is 1.5"),
        ({"initial_weights": qvec([0, 1])}, "only RCD and Pocket"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        fit(LinearSVM(), examples([[0], [1]], [0, 1]), **options)


@pytest.mark.parametrize("seed", range(5))
def test_the_default_directions_reach_the_optimum_that_rcd_bias_cannot(seed):
    X, y = [[15], [6], [9], [0], [14], [19], [14]], [0, 1, 0, 0, 1, 0, 1]
    assert certron.train(X, y, algorithm=RCD(directions="rcd-bias"), seed=seed).errors == 3
    assert certron.train(X, y, algorithm="rcd", seed=seed).errors == 2
    assert RCDClassifier(random_state=seed).fit(X, y).errors_ == 2
    problem = DistinctRows.of(as_dataset(X, y).question.rows)
    assert problem.error(next(search(problem, default_rng(seed)))) == 2  # `minimize_errors`'s first


def test_every_fourth_adaptive_direction_is_spherical_whatever_the_weights(monkeypatch):
    """That is the premise of the convergence theorem."""
    problem, seen = DistinctRows.of(certron.load("breast").question.rows), []

    def record(w, scores, directions, *_):
        seen.append(directions.copy())
        return len(directions)

    monkeypatch.setattr("certron.zero_one.learners.rcd.descend.for_work", lambda _: record)
    for w in (np.ones(10), np.arange(10.0)):
        list(rcd(problem, w, "adaptive", 12, default_rng(0)))
    list(rcd(problem, np.ones(10), "spherical", 12, default_rng(0)))
    for adaptive in seen[:2]:
        assert (adaptive == seen[2]).all(axis=1).tolist() == [True, False, False, False] * 3


@pytest.mark.slow
@pytest.mark.parametrize("name", LI_RCD)
def test_the_default_directions_err_no_more_than_the_published_ones(name):
    data = load(public_data(f"rcd/{name}.csv"))
    default, published = (
        sum(certron.train(data, algorithm=settings, seed=seed).errors for seed in range(40))
        for settings in (RCD(), RCD(directions="rcd-bias"))
    )
    assert default <= published
