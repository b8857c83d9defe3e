"""What the estimators promise beyond scikit-learn's conventions."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import Perceptron

import certron
from certron.estimators import (
    AveragedPerceptron,
    CertifiedPerceptron,
    InseparableWarning,
    MaxMarginClassifier,
    MinimumErrorClassifier,
    MulticlassPerceptron,
    RCDClassifier,
    VotedPerceptron,
)
from tests.cases import BY_NAME, CASES
from tests.estimators.samples import ESTIMATORS, each_estimator

pytestmark = pytest.mark.filterwarnings(
    "ignore::certron.estimators.InseparableWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)
Y = [0, 0, 1, 1]


@pytest.mark.parametrize("kind", [CertifiedPerceptron, MaxMarginClassifier])
@pytest.mark.parametrize(
    "case", [c for c in CASES if c.verdict == "complete"], ids=lambda c: c.name
)
def test_separable_data_scores_100_percent(kind, case):
    X = [[Fraction(x) for x in row] for row in case.X]
    model = kind().fit(X, case.y)
    assert model.score(X, case.y) == 1
    assert certron.check(X, case.y, certificate=model.certificate_)


def test_where_scikit_learns_perceptron_gives_up():
    X = [[10], [11], [12], [13]]
    assert Perceptron().fit(X, Y).score(X, Y) == 0.5
    model = CertifiedPerceptron().fit(X, Y)
    assert (model.score(X, Y), model.status_, model.witness_) == (1, "converged", None)
    assert model.weights_ == certron.train(X, Y, shuffle=True).weights


def test_the_fallback_is_announced():
    case = BY_NAME["timestamps"]
    with pytest.warns(ConvergenceWarning, match="decision procedure's separator"):
        model = CertifiedPerceptron().fit(np.array(case.X, dtype=float), case.y)
    assert (model.status_, model.errors_) == ("fallback", 0)


def test_not_finished_is_told_from_impossible():
    with pytest.warns(ConvergenceWarning, match="A hyperplane separates"):
        model = AveragedPerceptron(epochs=2).fit([[10], [11], [12], [13]], Y)
    assert (model.status_, model.witness_) == ("out-of-fuel", None)


@pytest.mark.parametrize(
    "kind", [CertifiedPerceptron, MaxMarginClassifier, AveragedPerceptron, VotedPerceptron]
)
def test_inseparable_data_warns_and_still_gives_a_good_classifier(kind):
    data = certron.load("breast")
    X, y = data.floats(), data.labels()
    with pytest.warns(InseparableWarning, match="witness_"):
        model = kind().fit(X, y)
    assert model.status_ == "inseparable"
    assert not any(data.examples(True).combine(model.witness_))
    assert model.score(X, y) > 0.96
    assert len(certron.check(X, y, certificate=model.certificate_).claims) == 2


BIG = 2**60


@pytest.mark.parametrize(
    "X",
    [
        np.array([[BIG], [BIG + 1], [BIG + 2], [BIG + 3]]),
        [[0.5, BIG + i] for i in range(4)],
        [[Fraction(1, 3) + Fraction(i, 10**30)] for i in range(4)],
        np.array([[Decimal(1) + Decimal(i).scaleb(-20)] for i in range(4)]),
        pd.DataFrame({"a": [0.5] * 4, "b": [BIG + i for i in range(4)]}),
        sparse.csr_array([[BIG + i] for i in range(4)]),
    ],
    ids=["int64", "mixed list", "Fraction", "Decimal", "mixed frame", "sparse"],
)
@pytest.mark.parametrize("kind", [CertifiedPerceptron, MaxMarginClassifier, RCDClassifier])
def test_predict_is_right_where_the_rounded_coefficients_are_not(kind, X):
    model = kind().fit(X, Y)
    assert model.predict(X).tolist() == model.certificate_.predict(X).tolist() == Y
    doubles = np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)
    assert len(set((doubles @ model.coef_[0] + model.intercept_).tolist())) == 1


def test_a_score_of_zero_is_positive():
    model = CertifiedPerceptron().fit([[2], [1]], ["yes", "no"])
    assert (model.intercept_.tolist(), model.coef_.tolist()) == ([-3], [[2]])
    assert model.predict([[1.5]]).tolist() == ["yes"]
    assert model.decision_function([[1.5], [4]])[1] == 5


@each_estimator
def test_sparse_input_gives_the_dense_result(kind):
    rng = np.random.default_rng(0)
    X, y = rng.integers(-2, 3, (20, 3)) / 4, rng.integers(0, 2, 20)
    assert kind().fit(sparse.csc_matrix(X), y).certificate_ == kind().fit(X, y).certificate_


@pytest.mark.parametrize("kind", [kind for kind in ESTIMATORS if kind is not MulticlassPerceptron])
def test_many_classes_have_one_certificate_each(kind):
    data = certron.load("iris", positive="setosa")
    X, y = (
        pd.DataFrame(data.floats(), columns=data.columns),
        np.array(data.classes)[data.cells.labels.codes],
    )
    model = kind().fit(X, y)
    assert [c.spec.positive for c in model.certificate_] == model.classes_.tolist()
    assert all(certron.check(X, y, certificate=c) for c in model.certificate_)
    claimed = np.array([c.predict(X) == c.spec.positive for c in model.certificate_])
    alone = claimed.sum(axis=0) == 1
    assert alone.sum() >= 50
    assert (model.predict(X) == model.classes_[claimed.argmax(axis=0)])[alone].all()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_keep_their_names(frame):
    model = CertifiedPerceptron().fit(frame({"age": [1, 2, 3, 4], "dose": [0, 1, 0, 1]}), Y)
    assert model.feature_names_in_.tolist() == ["age", "dose"]
    assert model.certificate_.spec.columns == ("age", "dose")
    with pytest.raises(ValueError, match="feature names should match"):
        model.predict(frame({"dose": [1], "age": [0]}))


def test_categories_are_refused_by_name():
    with pytest.raises(certron.InputError, match=r"'colour'.*OneHotEncoder"):
        CertifiedPerceptron().fit(pd.DataFrame({"colour": list("rgrg")}), Y)


@pytest.mark.parametrize(
    "pair", [("a", "b"), (False, True), (-1.0, 1.0), (Fraction(1, 3), Fraction(1, 2)), (1, 10**30)]
)
def test_any_labels(pair):
    X, y = [[1], [2], [3], [4]], [pair[k] for k in Y]
    assert CertifiedPerceptron().fit(X, y).predict(X).tolist() == y


def test_without_an_intercept():
    model = CertifiedPerceptron(fit_intercept=False, shuffle=False).fit([[-2], [-1], [1], [2]], Y)
    assert (model.weights_, model.intercept_.tolist()) == ((2,), [0])


def test_minimum_errors_come_with_their_bound():
    case = BY_NAME["xor"]
    model = MinimumErrorClassifier().fit(np.array(case.X, dtype=int), case.y)
    assert model.errors_ == model.lower_bound_ == 1


def test_labels_that_a_certificate_would_merge_are_refused():
    y = np.array([0.1, Fraction(1, 10), 1, 1], dtype=object)
    with pytest.raises(certron.InputError, match="cannot tell two of the labels"):
        CertifiedPerceptron().fit([[1], [2], [3], [4]], y)


def test_labels_that_differ_in_case_are_two_classes():
    X, y = [[1], [2], [3], [4]], ["a", "a", "A", "A"]
    model = CertifiedPerceptron().fit(X, y)
    assert model.predict(X).tolist() == y
    assert certron.check(X, y, certificate=model.certificate_)
    assert not certron.check(X, y[::-1], certificate=model.certificate_)


@pytest.mark.parametrize("kind", ["datetime64[ns]", "datetime64[s]", "datetime64[D]"])
def test_dates_as_labels_can_be_checked(kind):
    X, y = [[1], [2], [3], [4]], np.array(["2020", "2021"], dtype=kind)[Y]
    assert certron.check(X, y, certificate=CertifiedPerceptron().fit(X, y).certificate_)


def test_a_failed_refit_leaves_no_model():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    model = CertifiedPerceptron().fit(frame, Y)
    with pytest.raises(certron.InputError, match="one class"):
        model.fit(frame[["b", "a"]], [1] * 4)
    with pytest.raises(NotFittedError):
        model.predict(frame[["b", "a"]])


def test_epochs_are_validated_on_inseparable_data_too():
    with pytest.raises(certron.InputError, match="epochs"):
        CertifiedPerceptron(epochs=-1).fit([[1], [1]], [0, 1])
