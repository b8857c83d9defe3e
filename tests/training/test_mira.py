"""`train` runs the MIRA of `verified`, up to a stated limit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

import certron
from certron.cli._main import run
from certron.training import _mira, train
from certron.verified import MIRA, qvec, training_set, zero
from certron.verified.learners.mira import MIRA_run

NUMBERS = st.fractions(-9, 9, max_denominator=7)
EXAMPLES = st.lists(
    st.tuples(st.tuples(NUMBERS, NUMBERS), st.booleans()), min_size=2, max_size=6
).filter(lambda examples: len({label for _, label in examples}) == 2)
LINE = [[100], [101], [102], [103]], [0, 0, 1, 1]


@given(EXAMPLES, st.tuples(NUMBERS, NUMBERS, NUMBERS), st.integers(0, 4))
def test_the_run_is_the_verified_one(examples, start, epochs):
    X, y = zip(*examples, strict=True)
    mistakes, weights, converged = MIRA_run(epochs, training_set(X, y), qvec(start))
    found = train(X, y, algorithm="mira", epochs=epochs, initial_weights=start)
    assert (found.weights, found.mistakes) == (weights, len(mistakes))
    assert (found.status == "converged") == converged


def test_without_epochs_it_converges_or_gives_a_witness(tmp_path):
    iris, path = certron.load("iris", positive="setosa"), tmp_path / "mira.json"
    found = train(iris, algorithm="mira")
    assert found.weights == MIRA(99, training_set(iris), zero(5))
    assert found.mistakes <= found.mistake_bound
    run(["train", "iris", "--positive", "setosa", "--algorithm", "mira", "-o", str(path)])
    assert certron.load_certificate(path).model.weights == found.weights
    assert certron.check(iris, certificate=path, reference=True)
    assert train([[1], [2], [3]], [0, 1, 0], algorithm="mira", shuffle=True).status == "inseparable"


@pytest.mark.parametrize("limit", ["MAX_DIGITS", "MAX_TOTAL_DIGITS", "MAX_MISTAKES"])
def test_a_limit_ends_the_budget_and_refuses_more_epochs(limit, monkeypatch):
    monkeypatch.setattr(_mira, limit, 100)
    found = train(*LINE, algorithm="mira")
    assert (found.status, found.separator is None) == ("out-of-fuel", False)
    assert train(*LINE, algorithm="mira", epochs=found.epochs).weights == found.weights
    with pytest.raises(certron.InputError, match=f"give epochs={found.epochs}, round"):
        train(*LINE, algorithm="mira", epochs=found.epochs + 1)


def test_a_table_that_it_cannot_get_through_is_refused(monkeypatch):
    with pytest.raises(certron.InputError, match="at most 1,000,000 cells"):
        train(np.zeros((1000, 1000)), np.arange(1000) % 2, algorithm="mira")
    monkeypatch.setattr(_mira, "MAX_DIGITS", 5)
    with pytest.raises(certron.InputError, match=r"in epoch 1 .* mistakes: round the features"):
        train(*LINE, algorithm="mira")


@pytest.mark.slow
def test_it_answers_on_a_real_table(tmp_path):
    X, y = load_breast_cancer(return_X_y=True)
    found = train(X, y, algorithm="mira")
    assert (found.status, found.epochs, found.mistakes) == ("out-of-fuel", 13, 1108)
    found.save(tmp_path / "mira.json")
    assert certron.check(X, y, certificate=tmp_path / "mira.json")
