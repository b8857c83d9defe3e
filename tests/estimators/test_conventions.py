"""scikit-learn's own checks, with none excused, and the tools that estimators go into."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import shuffle
from sklearn.utils.estimator_checks import check_classifiers_train, parametrize_with_checks

import certron
from certron.cli._main import run
from certron.estimators import (
    AdaBoostRCD,
    KernelPerceptron,
    MinimumErrorClassifier,
    MulticlassPerceptron,
    PocketPerceptron,
    RCDClassifier,
)
from tests.estimators.samples import ESTIMATORS, each_estimator

pytestmark = pytest.mark.filterwarnings(
    "ignore::certron.estimators.InseparableWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


LONG_TO_CHECK = [AdaBoostRCD, KernelPerceptron, MinimumErrorClassifier, MulticlassPerceptron]


@parametrize_with_checks([kind() for kind in ESTIMATORS if kind not in LONG_TO_CHECK])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@parametrize_with_checks([kind() for kind in LONG_TO_CHECK])
def test_scikit_learn_checks_that_take_long(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", [RCDClassifier(), AdaBoostRCD()])
def test_rcd_needs_its_poor_score_tag_only_under_extreme_class_weights(model, monkeypatch):
    monkeypatch.delattr("certron.estimators._inseparable.Descending.__sklearn_tags__")
    check_classifiers_train(type(model).__name__, model)


@pytest.fixture(scope="module")
def iris():
    data = certron.load("iris", positive="virginica")
    return shuffle(data.floats(), np.array(data.labels()), random_state=0)


@each_estimator
def test_a_pickled_pipeline_and_a_refit_predict_the_same(kind, iris):
    X, y = iris
    pipeline = make_pipeline(StandardScaler(), kind()).fit(X, y)
    copy, refit = pickle.loads(pickle.dumps(pipeline)), clone(pipeline).fit(X, y)
    assert pipeline.score(X, y) > 0.95
    assert (copy.predict(X) == pipeline.predict(X)).all()
    assert copy[-1].certificate_ == pipeline[-1].certificate_ == refit[-1].certificate_


def test_a_pipelines_certificate_is_about_the_transformed_rows(iris):
    X, y = iris
    pipeline = make_pipeline(StandardScaler(), RCDClassifier()).fit(X, y)
    certificate, rows = pipeline[-1].certificate_, pipeline[:-1].transform(X)
    assert (certificate.predict(rows) == pipeline.predict(X)).all()
    assert certron.check(rows, y, certificate=certificate)
    assert not certron.check(X, y, certificate=certificate)


def test_a_pipelines_certificate_refuses_to_predict_the_raw_table(iris, tmp_path):
    frame, y = pd.DataFrame(iris[0], columns=list("abcd")), iris[1]
    pipeline = make_pipeline(StandardScaler(), RCDClassifier()).fit(frame, y)
    certificate = pipeline[-1].certificate_
    assert (certificate.predict(pipeline[:-1].transform(frame)) == pipeline.predict(frame)).all()
    with pytest.raises(certron.InputError, match="may be the raw ones"):
        certificate.predict(frame)
    certificate.save(tmp_path / "model.json")
    frame.to_csv(tmp_path / "raw.csv", index=False)
    assert run(["predict", str(tmp_path / "model.json"), str(tmp_path / "raw.csv")]) == 2
    plain = RCDClassifier().fit(frame, y)
    assert (plain.certificate_.predict(frame) == plain.predict(frame)).all()


def test_saving_many_certificates_at_once_says_how_to_save_each(tmp_path):
    X, y, path = [[0, 0], [3, 0], [0, 7]], ["a", "b", "c"], tmp_path / "b.json"
    model = RCDClassifier().fit(X, y)
    for certificates in (model.certificate_, pickle.loads(pickle.dumps(model)).certificate_):
        assert isinstance(certificates, tuple)
        with pytest.raises(certron.InputError, match=r"certificate_\[k\].save"):
            certificates.save(path)
        certificates[1].save(path)
        assert certron.check(X, y, certificate=path)
    assert type(pickle.loads(pickle.dumps(model.certificate_))) is tuple


@pytest.mark.slow
def test_grid_search_in_two_processes(iris):
    grid = {"model": [kind() for kind in ESTIMATORS]}
    pipeline = make_pipeline(StandardScaler())
    pipeline.steps.append(("model", RCDClassifier()))
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*iris)
    assert search.cv_results_["mean_test_score"].min() > 0.8


@pytest.mark.parametrize("base", [PocketPerceptron(), RCDClassifier(), AdaBoostRCD(rounds=2)])
def test_scikit_learns_adaboost_beats_any_line_on_a_band(base):
    X, y = np.arange(30).reshape(-1, 1), np.repeat([0, 1, 0], 10)
    boosted = AdaBoostClassifier(base, n_estimators=12, random_state=0).fit(X, y)
    assert (boosted.predict(X) != y).sum() < certron.minimize_errors(X, y).lower_bound == 10
