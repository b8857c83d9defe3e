import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from certron.certificates import check
from certron.data import load
from certron.estimators import AveragedPerceptron, MaxMarginClassifier
from certron.separation import certify, evaluate, float_perceptron, separate
from certron.training import train
from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from tests.separation import brute

X1, Y1 = [[1], [2], [3]], [0, 0, 1]
RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(80, 3)), columns=["a", "b", "c"])
Y = (FRAME["a"] - 2 * FRAME["c"] + RANDOM.normal(size=80) > 0.5).to_numpy().astype(int)
THREE = np.digitize(FRAME["a"] + FRAME["b"], [-0.7, 0.7])


def rows(mask):
    found = tuple(np.flatnonzero(mask))
    assert 0 < len(found) < 40
    return found


@given(brute.hard_data(), st.lists(st.integers(-2, 2), min_size=4, max_size=4), st.booleans())
def test_lists_exactly_the_wrong_and_tied_rows(data, weights, intercept):
    Z = brute.signed(*data, intercept)
    weights = weights[: len(Z[0])]
    result = certify(*data, model=weights, intercept=intercept)
    scores = [brute.dot(weights, z) for z in Z]
    assert result.misclassified_rows == tuple(i for i, s in enumerate(scores) if s <= 0)
    assert result.tied_rows == tuple(i for i, s in enumerate(scores) if s == 0)
    assert bool(result) == (min(scores) > 0)
    assert check(*data, certificate=result.certificate)


def test_the_weights_are_held_fixed():
    assert certify([[2], [1]], [1, 0], model=[-2, 1]).misclassified_rows == (0,)
    assert certify([[0], [1], [5]], [1, 1, 0], model=[0, 0]).misclassified_rows == (0, 1, 2)


@pytest.mark.parametrize(
    "model",
    [
        (-0.25, "0.1"),
        [Fraction(-1, 4), mpq(1, 10)],
        np.array([-0.25, 0.1], dtype=np.float32),
        np.array([[-0.25, 0.1]]),
        pd.Series([-0.25, 0.1]),
        {"x": 0.1, "(Intercept)": -0.25},
    ],
)
def test_weights_in_memory(model):
    assert certify(X1, Y1, model=model).weights == (mpq(-1, 4), mpq(1, 10))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "-5/2\n1.00000000000000000001\n",
        " [-2.5, 1.00000000000000000001]",
        '{"errors": 0, "weights": ["-5/2", "100000000000000000001e-20"]}',
    ],
)
def test_weights_in_a_file_keep_every_digit(tmp_path, text, encoding):
    (path := tmp_path / "w").write_text(text, encoding=encoding)
    assert certify(X1, Y1, model=str(path)).weights == (mpq(-5, 2), 1 + mpq(1, 10**20))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 100_000, "nested"),
        ("[1, 1e999999999]", r"\[1\].*exponent"),
        ("[1, NaN]", "not a finite number"),
        ("[1, true]", "expected a number"),
        ("[[1], [2]]", "expected a number"),
        (f"[1, {'9' * 9000}]", "not JSON"),
        ("[1, 2", "not JSON"),
        ("[]", "found 0 weights"),
        ('{"weights": null}', "expected a list"),
        ('{"weights": [1, 2], "weights": [2, 1]}', "twice"),
        ('{"w": [1, 2]}', "weights"),
        ('{"format": "other"}', "format"),
    ],
    ids=range(12),
)
def test_bad_json_is_refused(tmp_path, text, message):
    (path := tmp_path / "w.json").write_text(text)
    with pytest.raises(InputError, match=message):
        certify(X1, Y1, model=path)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["weights", "format"]), inner)
    ),
    max_leaves=6,
)


@given(JSON)
def test_any_json_gives_a_result_or_our_error(tmp_path_factory, value):
    (path := tmp_path_factory.getbasetemp() / "fuzz.json").write_text(json.dumps(value))
    for model in (path, [value] if isinstance(value, str) else value):
        try:
            result = certify(X1, Y1, model=model)
        except InputError:
            continue
        assert len(result.weights) == 2


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ([1], "found 1 weight, expected 2.*intercept=False"),
        ([1, float("inf")], "weight 1"),
        ([[1, 2], [3, 4]], "shape"),
        (None, "give a list"),
        ("no such file", "cannot read"),
        (LogisticRegression(), "fit it first"),
        (SVC().fit(X1, Y1), "linear"),
        (make_pipeline(Perceptron()).fit(X1, Y1), "transform"),
        (Perceptron().fit(X1, ["no", "no", "yes"]), "classes are 'no', 'yes'"),
        (Perceptron().fit(FRAME, Y), "3 features and the data has 1"),
        (SVC(kernel="linear").fit(X1, [0, 1, 2]), "not one for each class"),
        (separate([[1], [1]], [0, 1]), "no classifier"),
    ],
)
def test_bad_models_are_refused(model, message):
    with pytest.raises(InputError, match=message):
        certify(X1, Y1, model=model)


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearSVC(fit_intercept=False),
        RidgeClassifier(),
        SVC(kernel="linear"),
        GridSearchCV(LinearSVC(), {"C": [1]}, cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_scikit_learn_errs_on_the_listed_rows(model, positive):
    y = np.array(["no", "yes"])[Y]
    model.fit(FRAME, y)
    for X in (FRAME, FRAME[["c", "a", "b"]], FRAME.to_numpy()):
        result = certify(X, y, model=model, positive=positive)
        assert result.misclassified_rows == rows(model.predict(FRAME) != y)


def test_sparse_coefficients_and_models_without_a_bias():
    model = LinearSVC(fit_intercept=False).fit(FRAME, Y).sparsify()
    result = certify(FRAME, Y, model=model, intercept=False)
    assert result.misclassified_rows == rows(model.predict(FRAME) != Y)
    with pytest.raises(InputError, match="has a bias"):
        certify(FRAME, Y, model=LinearSVC().fit(FRAME, Y), intercept=False)
    with pytest.raises(InputError, match="no weight for 'd' and has a weight for 'b'"):
        certify(FRAME.rename(columns={"b": "d"}), Y, model=model)


@pytest.mark.filterwarnings("ignore:Class [0-2] ")
@pytest.mark.parametrize("positive", [0, 2])
def test_one_class_against_the_rest(positive):
    wanted = np.equal(THREE, positive)
    many, one = AveragedPerceptron(epochs=5).fit(FRAME, THREE), LinearSVC().fit(FRAME, wanted)
    for model, scores in (
        (many, many.decision_function(FRAME)[:, positive]),
        (one, one.decision_function(FRAME)),
    ):
        result = certify(FRAME, THREE, model=model, positive=positive)
        assert result.misclassified_rows == tuple(np.flatnonzero((scores > 0) != wanted))
        assert len(result.notes) == 1


@pytest.mark.parametrize("kind", [LogisticRegression, LinearSVC])
def test_a_model_that_takes_the_highest_score_is_not_judged_by_one_vector(kind):
    X, y = load_iris(return_X_y=True)
    model = kind(max_iter=1000).fit(X, y)
    with pytest.raises(InputError, match="chooses among 3 classes by its highest score"):
        certify(X, y, model=model, positive=1)
    assert evaluate(X, y, model=model).misclassified_rows == rows(model.predict(X) != y)


@pytest.mark.parametrize("prepend", [True, False])
@pytest.mark.parametrize("features", [FRAME, FRAME.to_numpy()], ids=["frame", "array"])
def test_statsmodels_with_the_constant_anywhere(features, prepend):
    design = sm.add_constant(features, prepend=prepend)
    fit = sm.Logit(Y, design).fit(disp=0)
    expected = rows((fit.predict() > 0.5) != Y)
    for model in (fit, fit.params) if features is FRAME else (fit,):
        for X, intercept in ((FRAME, True), (FRAME.values, True), (design, True), (design, False)):
            assert certify(X, Y, model=model, intercept=intercept).misclassified_rows == expected
    assert certify(FRAME, Y, model=fit, positive=0).misclassified_rows == expected


def test_statsmodels_formulas_and_fits_without_a_constant():
    for formula in ("y ~ c + b + a", "y ~ c + b + a - 1"):
        fit = smf.logit(formula, FRAME.assign(y=Y)).fit(disp=0)
        assert certify(FRAME, Y, model=fit).misclassified_rows == rows((fit.predict() > 0.5) != Y)


def test_our_own_results_keep_their_meaning(tmp_path):
    y = FRAME["a"] > FRAME["c"]
    result = separate(FRAME, y)
    result.save(path := tmp_path / "saved.json")
    for model in (result, result.certificate, path):
        assert certify(FRAME[["c", "b", "a"]], y, model=model, positive=False)
        assert not certify(FRAME, ~y, model=model)


@pytest.mark.parametrize("y", [[0, 1, 1], [0, 1, 2]])
def test_our_estimators_give_their_exact_weights(y):
    X = pd.DataFrame({"a": [0, 3, 0], "b": [0, 0, 7]})
    result = certify(X[["b", "a"]], y, model=MaxMarginClassifier().fit(X, y), positive=0)
    assert result.weights == (1, mpq(-2, 7), mpq(-2, 3))


def test_a_voting_model_is_refused():
    with pytest.raises(InputError, match="takes a vote"):
        certify(X1, Y1, model=train(X1, Y1, algorithm="voted"))


def test_the_float_perceptron_is_the_papers_rule():
    data = load("iris", positive="setosa")
    run = float_perceptron(data)
    assert (run.epochs, run.mistakes, run.converged) == (4, 5, True)
    assert run.weights == pytest.approx([1, 1.3, 4.1, -5.2, -2.2])
    assert certify(data, model=run)


@pytest.mark.parametrize("epochs", [0, 1, 7, 3000])
def test_the_float_perceptron_matches_a_plain_loop(epochs):
    X, y = FRAME.to_numpy()[:39], Y[:39]
    w, Z = [0.0] * 4, [[float(x) for x in z] for z in brute.signed(X.tolist(), y)]
    for z in Z * epochs:
        if w[0] * z[0] + w[1] * z[1] + w[2] * z[2] + w[3] * z[3] <= 0:
            w = [a + b for a, b in zip(w, z, strict=True)]
    run = float_perceptron(X, y, epochs=epochs)
    assert (run.weights, run.epochs, run.converged) == (tuple(w), epochs, False)


def test_the_float_perceptron_converges_on_sonar():
    data = load("sonar", positive="R")
    run = float_perceptron(data)
    assert (run.epochs, run.converged) == (275_227, True)
    assert certify(data, model=run)


def test_the_float_perceptron_refuses_what_it_cannot_do():
    with pytest.raises(InputError, match="epochs"):
        float_perceptron(X1, Y1, epochs=-1)
    with pytest.raises(InputError, match="overflow"):
        float_perceptron([["1e400"], ["2e400"]], [0, 1])


def test_a_bias_too_many_and_a_name_too_often():
    with pytest.raises(InputError, match=r"leave out .*intercept=False"):
        certify(X1, Y1, model=[1, 2], intercept=False)
    with pytest.raises(InputError, match="two weights of one name"):
        certify(FRAME, Y, model=pd.Series([1, 2, 3, 4], index=["a", "b", "c", "a"]))


def test_a_statsmodels_formulas_names_for_categories():
    frame = pd.DataFrame({"age": [1, 2, 3, 4], "clinic": ["east", "north", "east", "north"]})
    params = pd.Series({"Intercept": -1, "clinic[T.north]": 2, "age": 0})
    assert certify(frame, [0, 1, 0, 1], model=params).weights == (-1, 0, 2)
