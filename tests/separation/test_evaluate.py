"""`evaluate`: exact counts, bounds against plain binomial sums, and tables of new rows."""

import json
import pickle
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import certron
from certron import estimators

pytestmark = pytest.mark.filterwarnings(
    "ignore::certron.estimators.InseparableWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)


def with_errors(rows, errors, **options):
    y = np.arange(rows) % 2
    X = np.where(np.arange(rows) < errors, 1 - 2 * y, 2 * y - 1)[:, None]
    return X, y, certron.evaluate(X, y, model=[0, 1], **options)


def tail(rows, errors, u):
    u = Fraction(int(u.numerator), int(u.denominator))
    return sum(comb(rows, k) * u**k * (1 - u) ** (rows - k) for k in range(errors + 1))


@pytest.mark.parametrize(
    ("rows", "errors", "least"),
    [(100, 0, 0.0295130), (100, 5, 0.1022534), (2000, 37, 0.0242665), (100_000, 1234, 0.0129298)],
)
def test_the_reference_values(rows, errors, least):
    result = with_errors(rows, errors)[2]
    assert (result.errors, result.rows) == (errors, rows)
    assert round(float(result.error_bound), 7) == least


@given(st.integers(2, 40), st.integers(0, 40), st.sampled_from(["1e-9", "1/3", "0.95", "0.999999"]))
def test_the_bound_holds_and_is_nearly_the_least(rows, errors, confidence):
    errors = min(errors, rows)
    bound, risk = (
        with_errors(rows, errors, confidence=confidence)[2].error_bound,
        1 - Fraction(confidence),
    )
    assert bound == 1 or tail(rows, errors, bound) <= risk
    assert tail(rows, errors, bound * 99_999 / 100_000) > risk


@pytest.mark.parametrize(
    "confidence", [0, 1, 95, -0.5, "high", None, float("nan"), "0." + "9" * 50]
)
def test_a_confidence_is_between_0_and_1(confidence):
    with pytest.raises(certron.InputError, match=r"confidence.* such as 0\.95"):
        with_errors(4, 1, confidence=confidence)


@pytest.mark.parametrize("reference", [False, True])
@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({}, None),
        ({"bound": "1022533/10000000"}, "5 errors at confidence 0.95 do not bound"),
        ({"confidence": "951/1000"}, "do not bound the true error"),
        ({"confidence": "0"}, "do not bound the true error"),
        ({"bound": "2"}, "do not bound the true error"),
        ({"rows": [0, 1, 2, 3]}, "row 4 is wrong, but not listed"),
    ],
)
def test_each_clause_of_the_claim(edit, reason, reference, tmp_path):
    X, y, result = with_errors(100, 5)
    result.save(tmp_path / "e.json")
    saved = json.loads((tmp_path / "e.json").read_text())
    saved["claims"][0] |= edit
    found = certron.check(X, y, certificate=saved, reference=reference)
    assert found.valid if reason is None else reason in found.reason


@pytest.fixture(scope="module")
def iris():
    data = certron.load("iris", positive="setosa")
    return data.floats(), np.array(data.classes)[data.cells.labels.codes]


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        estimators.MulticlassPerceptron(epochs=20),
        estimators.AveragedPerceptron(),
        estimators.RCDClassifier(epochs=50),
    ],
    ids=lambda model: type(model).__name__,
)
def test_many_classes_are_counted_as_the_model_predicts(model, iris):
    X, y = iris
    model.fit(X[::3], y[::3])
    for rows in (slice(1, None, 2), slice(61, 100, 3)):  # the second has one class
        result = certron.evaluate(X[rows], y[rows], model=model)
        assert result.misclassified_rows == tuple(np.flatnonzero(model.predict(X[rows]) != y[rows]))
        assert certron.check(X[rows], y[rows], certificate=pickle.loads(pickle.dumps(result)))


@pytest.mark.parametrize("algorithm", ["perceptron", "voted", "adaboost", "kernel"])
def test_every_kind_of_model(algorithm, iris, tmp_path):
    X, y = iris
    model = certron.train(X[::3], y[::3], positive="virginica", algorithm=algorithm, epochs=9)
    model.save(tmp_path / "m.json", with_rows=True)
    result = certron.evaluate(X[1::2], y[1::2], model=tmp_path / "m.json")
    wrong = (model.predict(X[1::2]) == "virginica") != (y[1::2] == "virginica")
    assert result.errors == wrong.sum() > 0


def test_a_vote_for_each_class_needs_one_chosen(iris):
    X, y = iris
    model = estimators.VotedPerceptron(epochs=3).fit(X[::2], y[::2])
    with pytest.raises(certron.InputError, match="evaluate one class against the rest"):
        certron.evaluate(X[1::2], y[1::2], model=model)
    assert certron.evaluate(X[1::2], y[1::2], model=model, positive="setosa").errors == 0


@pytest.mark.parametrize("algorithm", ["perceptron", "multiclass", "kernel"])
def test_the_training_table_is_refused_and_another_of_its_size_is_not(algorithm):
    X, y = [[1], [2], [5]], ["b", "b", "a"]
    model = certron.train(X, y, algorithm=algorithm)
    with pytest.raises(certron.InputError, match="this is the table that the model was trained on"):
        certron.evaluate(X, y, model=model)
    assert certron.evaluate([[1], [2], [6]], y, model=model).notes == ()


def test_without_a_digest_the_training_table_is_known_by_its_counts():
    X, y = np.array([[1.0], [5.0]]), [0, 1]
    model = certron.train(X, y)
    X += 0.25
    with pytest.raises(certron.InputError, match="this may be the table"):
        certron.evaluate(X, y, model=model)


def test_new_rows_are_put_in_the_models_terms():
    old = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "g": list("abcabc")})
    model = certron.train(old, ["no", "no", "yes", "no", "yes", "yes"])
    new = pd.DataFrame({"note": list("pqr"), "g": list("cbc"), "x": [9, -40, 4]})
    result = certron.evaluate(new, ["yes"] * 3, model=model)
    assert result.misclassified_rows == tuple(np.flatnonzero(model.predict(new) == "no")) == (1,)
    assert certron.check(new, ["yes"] * 3, certificate=result).same_table
    with pytest.raises(certron.InputError, match=r"labels include 'maybe'.* 'no', 'yes'"):
        certron.evaluate(new, ["yes", "maybe", "no"], model=model)


def test_it_says_how_many_errors_are_ties():
    model = LogisticRegression(fit_intercept=False).fit([[-1], [1]], [0, 1])
    X, y = [[0], [2], [3]], [0, 1, 0]
    assert model.predict(X)[0] == y[0]
    result = certron.evaluate(X, y, model=model)
    assert (result.misclassified_rows, result.tied_rows) == ((0, 2), (0,))
    assert "1 of the 2 errors" in result.notes[-1]


def test_a_tie_is_an_error():
    assert certron.evaluate([[0], [0], [1]], [0, 1, 1], model=[0, 1]).misclassified_rows == (0, 1)
