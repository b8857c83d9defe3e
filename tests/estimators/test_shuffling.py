"""The perceptrons visit rows in one seeded order, and still speak of the table's own rows."""

import gzip
import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import balanced_accuracy_score

import certron
from certron import estimators
from certron.cli._main import run
from certron.estimators import AveragedPerceptron, CertifiedPerceptron, MulticlassPerceptron
from tests.released.second_cases import ESTIMATORS, FOLDER

pytestmark = pytest.mark.filterwarnings(
    "ignore::certron.estimators.InseparableWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)

RNG = np.random.default_rng(0)
X, Y = RNG.integers(-9, 9, (40, 2)), RNG.integers(0, 3, 40)
ORDER = np.random.default_rng(7).permutation(40)
ALGORITHMS = {
    "averaged": estimators.AveragedPerceptron,
    "voted": estimators.VotedPerceptron,
    "multiclass": estimators.MulticlassPerceptron,
    "kernel": estimators.KernelPerceptron,
}


def documents(count, seed):
    """TF-IDF rows sorted by label. Each class prefers some words, and 5% of labels are wrong."""
    rng, y = np.random.default_rng(seed), np.arange(count) >= count // 2
    topics = y ^ (rng.random(count) < 0.05)
    odds = 1 / np.arange(1, 101) * np.where(np.arange(100) % 2 == topics[:, None], 1.6, 1)
    counts = rng.multinomial(60, odds / odds.sum(axis=1, keepdims=True))
    return TfidfTransformer().fit_transform(counts), y


def test_the_average_is_useful_on_rows_sorted_by_label():
    (rows, y), (new_rows, new_y) = documents(2000, 0), documents(1000, 1)
    rule = {"loss": "perceptron", "learning_rate": "constant", "eta0": 1, "penalty": None}
    peer = SGDClassifier(**rule, average=True, random_state=0)
    ours, unshuffled, theirs = (
        balanced_accuracy_score(new_y, model.fit(rows, y).predict(new_rows))
        for model in (AveragedPerceptron(), AveragedPerceptron(shuffle=False), peer)
    )
    assert unshuffled < 0.7
    assert ours > max(0.87, theirs - 0.02)


def test_so_is_the_one_that_stands_in_for_rcd_on_a_large_sparse_table(monkeypatch):
    monkeypatch.setattr("certron.estimators._separating._MOST_DENSE_CELLS", 0)
    rows = sparse.csr_array(X[:, :1].repeat(3, axis=0), shape=(120, 1))
    rows.resize(120, 1000)
    y = Y.repeat(3) > 0
    expected = certron.train(rows, y, algorithm="averaged", epochs=30, shuffle=True, seed=3)
    assert CertifiedPerceptron(random_state=3).fit(rows, y).weights_ == expected.weights


@pytest.mark.parametrize("algorithm", ["perceptron", "averaged-multiclass", *ALGORITHMS])
def test_a_shuffled_run_is_the_run_on_the_shuffled_table(algorithm):
    y = Y if "multiclass" in algorithm else Y > 0
    found = certron.train(X, y, algorithm=algorithm, epochs=5, shuffle=True, seed=7)
    expected = certron.train(X[ORDER], y[ORDER], algorithm=algorithm, epochs=5)
    assert (found.weights, found.mistakes) == (expected.weights, expected.mistakes)
    assert found.weights != certron.train(X, y, algorithm=algorithm, epochs=5).weights
    assert found.certificate.reported["shuffle_seed"] == 7
    assert certron.check(X, y, certificate=found).same_table
    if algorithm == "kernel":
        assert found.support_rows == tuple(ORDER[list(expected.support_rows)])


@pytest.mark.parametrize("algorithm", ["perceptron", "multiclass", "kernel"])
def test_a_witness_names_the_tables_own_rows(algorithm):
    y = Y if algorithm == "multiclass" else Y > 0
    found = certron.train(X, y, algorithm=algorithm, shuffle=True)
    assert certron.check(X, y, certificate=found, reference=True)
    rows = list(found.witness)
    assert certron.train(X[rows], y[rows], algorithm=algorithm).status == "inseparable"


@pytest.mark.parametrize(("algorithm", "kind"), ALGORITHMS.items())
@pytest.mark.parametrize("shuffle", [False, True])
def test_an_estimator_makes_trains_run(algorithm, kind, shuffle):
    model = kind(epochs=4, shuffle=shuffle, random_state=7).fit(X, Y > 0)
    expected = certron.train(X, Y > 0, algorithm=algorithm, epochs=4, shuffle=shuffle, seed=7)
    assert model.certificate_.reported["mistakes"] == expected.mistakes
    assert (model.predict(X) == expected.predict(X)).all()
    assert certron.check(X, Y > 0, certificate=model.certificate_)


def test_every_class_gets_the_same_order():
    model = AveragedPerceptron(epochs=1, random_state=np.random.RandomState(0)).fit(X, Y)
    assert len({each.reported["shuffle_seed"] for each in model.certificate_}) == 1


def test_learners_that_take_rows_in_no_order_refuse_to_shuffle():
    with pytest.raises(certron.InputError, match="'rcd' takes no shuffle"):
        certron.train(X, Y > 0, algorithm="rcd", shuffle=True)


def test_the_command_shuffles_by_its_seed(tmp_path):
    path = tmp_path / "model.json"
    run(["train", "sonar", "--epochs", "2", "--shuffle", "--seed", "7", "-o", str(path)])
    expected = certron.train(certron.load("sonar"), epochs=2, shuffle=True, seed=7)
    assert certron.load_certificate(path).model.weights == expected.weights


@pytest.mark.parametrize("name", [n for n in ESTIMATORS if n.endswith("Perceptron-three")])
def test_a_released_estimator_refits_to_the_model_that_it_holds(name):
    saved = pickle.loads(gzip.decompress((FOLDER / f"{name}.pickle.gz").read_bytes()))
    table, _, new_rows = ESTIMATORS[name]
    scores = saved.decision_function(new_rows)
    for model in (clone(saved), saved):
        assert (model.fit(*table).decision_function(new_rows) == scores).all()


@pytest.mark.parametrize("fits_first", [False, True])
def test_the_average_of_batches_is_that_of_whole_epochs(fits_first):
    model = AveragedPerceptron(epochs=2, shuffle=False)
    if fits_first:
        model.fit(X, Y)
    for _ in range(1 if fits_first else 3):
        for batch in (slice(0, 1), slice(1, 25), slice(25, 40)):
            model = pickle.loads(pickle.dumps(model))
            model.partial_fit(X[batch], Y[batch], classes=[0, 1, 2])
    whole = AveragedPerceptron(epochs=3, shuffle=False).fit(X, Y)
    assert model.weights_ == whole.weights_
    assert certron.check(X[25:], Y[25:], certificate=model.certificate_[0])
    assert model.set_params(epochs=3).fit(X, Y).weights_ == whole.weights_


def test_a_batch_is_shuffled_too():
    model = AveragedPerceptron(random_state=7).partial_fit(X, Y > 0, classes=[False, True])
    assert model.weights_ == AveragedPerceptron(epochs=1, random_state=7).fit(X, Y > 0).weights_


def test_a_released_average_goes_on_from_its_weights():
    saved = pickle.loads(
        gzip.decompress((FOLDER / "AveragedPerceptron-two.pickle.gz").read_bytes())
    )
    weights, rows = saved.weights_, np.array([[0, 50], [50, 0], [-50, 0]])
    assert saved.partial_fit(rows, saved.predict(rows)).weights_ == weights  # it errs on none


def test_many_classes_stay_sparse():
    rng = np.random.default_rng(0)
    places = np.arange(20_000) // 4, rng.integers(0, 2759, 20_000)
    rows = sparse.csr_array((rng.integers(1, 4, 20_000), places), shape=(5000, 2759))
    y = (rows @ rng.normal(size=(2759, 12))).argmax(axis=1)
    model = MulticlassPerceptron().fit(rows, y)
    assert (model.status_, model.score(rows, y)) == ("converged", 1)
    assert certron.check(rows, y, certificate=model.certificate_)


@pytest.mark.parametrize("intercept", [False, True])
def test_many_classes_get_the_same_average_sparse_and_dense(intercept):
    wide, shared = np.pad(X, ((0, 0), (0, 1300))), {"epochs": 3, "shuffle": True}
    dense = certron.train(wide, Y, algorithm="averaged-multiclass", intercept=intercept, **shared)
    model = MulticlassPerceptron(average=True, fit_intercept=intercept, **shared)
    model.fit(sparse.csr_array(wide), Y)
    assert model.certificate_.checked[0].parts.rows.is_sparse
    assert (sum(model.weights_, ()), model.status_) == (dense.weights, "inseparable")
    assert certron.check(wide, Y, certificate=model.certificate_)
    assert certron.check(sparse.csr_array(wide), Y, certificate=dense)


def test_the_multiclass_average_is_the_mean_over_the_visits_to_keslers_rows():
    T = certron.verified.training_set(X, Y, classes=range(3))
    w, total = np.zeros((2, 9), object)
    for z in certron.verified.learners.multiclass.kesler_rows(T, 3) * 2:
        w = w + np.array(z) * bool(w @ z <= 0)
        total = total + w
    found = certron.train(X, Y, algorithm="averaged-multiclass", epochs=2)
    assert (found.weights, found.last_weights) == (tuple(total / 161), tuple(w))


def test_too_many_sparse_comparisons_are_refused_before_they_are_made():
    rows = sparse.random_array((2000, 2000), density=0.08, rng=0, format="csr")
    with pytest.raises(certron.InputError, match="non-zeros, and the limit is 100,000,000"):
        MulticlassPerceptron().fit(rows, np.arange(2000) % 200)
