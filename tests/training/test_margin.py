"""`train` makes the run of the margin perceptron in `verified`."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

import certron
from certron.cli._main import run
from certron.training import Margin, train
from certron.verified import margin_perceptron, mpq, qvec, training_set, zero
from certron.verified.learners.margin import margin_run
from certron.verified.learners.row_bounds import rows_of
from tests.training.test_mira import EXAMPLES, NUMBERS


@given(EXAMPLES, st.tuples(NUMBERS, NUMBERS, NUMBERS), st.integers(0, 9), NUMBERS.map(abs))
def test_the_run_is_the_verified_one(examples, start, epochs, threshold):
    X, y = zip(*examples, strict=True)
    expected = margin_run(epochs, rows_of(training_set(X, y)), qvec(start), *qvec([threshold]))
    found = train(X, y, algorithm=Margin(threshold=threshold), epochs=epochs, initial_weights=start)
    assert (found.mistakes, found.weights) == (len(expected[0]), expected[1])
    assert (found.status == "converged") == expected[2]


def test_the_fuel_allows_for_the_threshold():
    X, y = [[1], [-1]], [1, 0]
    found = train(X, y, algorithm=Margin(threshold=1000))
    assert (found.status, found.mistakes, found.mistake_bound) == ("converged", 1002, 2002)
    assert train(X, y, algorithm=Margin(threshold=0)).weights == train(X, y).weights
    assert train([[1], [2], [3]], [0, 1, 0], algorithm="margin").status == "inseparable"


@pytest.mark.parametrize(("flags", "threshold"), [([], "1"), (["--threshold", "20.5"], "41/2")])
def test_the_command_saves_a_certificate(flags, threshold, tmp_path):
    iris, path = certron.load("iris", positive="setosa"), tmp_path / "margin.json"
    run(["train", "iris", "--positive", "setosa", "--algorithm", "margin", *flags, "-o", str(path)])
    saved = certron.load_certificate(path)
    assert saved.model.weights == margin_perceptron(99, training_set(iris), zero(5), mpq(threshold))
    assert saved.reported["threshold"] == threshold
    assert certron.check(iris, certificate=saved, reference=True)


@pytest.mark.parametrize("threshold", [-1, "wide", float("inf"), None])
def test_a_bad_threshold_is_named(threshold):
    with pytest.raises(certron.InputError, match=r"^threshold"):
        Margin(threshold=threshold)


def test_the_settings_pickle_by_their_public_name():
    assert b"_margin" not in pickle.dumps(Margin())


def test_only_mira_lacks_a_proved_loop():
    assert train([[2], [1]], [1, 0], algorithm="margin", proved=True).weights == (-6, 4)
    with pytest.raises(certron.InputError, match="'mira' has no proved loop"):
        train([[2], [1]], [1, 0], algorithm="mira", proved=True)


@pytest.mark.slow
def test_it_answers_on_a_real_table():
    X, y = load_breast_cancer(return_X_y=True)
    _, weights, _ = margin_run(3, rows_of(training_set(X, y)), zero(31), mpq(1))
    assert train(X, y, algorithm="margin", epochs=3).weights == weights
    assert certron.check(X, y, certificate=train(X, y, algorithm="margin", epochs=10_000))
