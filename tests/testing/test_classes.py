"""Classes with `fit` and `predict`."""

import time
from functools import partial

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from certron import InputError, verified
from certron.testing import _check, _classifier_checks, _convergence, check_learner
from tests.testing import students
from tests.testing.test_check import paste


@pytest.fixture(autouse=True)
def few_cases(monkeypatch):
    monkeypatch.setattr(_check, "_EXAMPLES", 10)
    monkeypatch.setattr(_classifier_checks, "_PROBE_SECONDS", 0.3)


@pytest.mark.parametrize(
    ("model", "says"),
    [
        (students.ZeroOne, "NumPy arrays of floats and the labels 0 and 1"),
        (students.Signs, "the labels -1 and 1, and predict all rows at once"),
        (students.Lists, "lists of floats and the labels 0 and 1, and predict one row at a time"),
        pytest.param(students.UntilClean, "no argument such as epochs", marks=pytest.mark.slow),
        pytest.param(partial(Perceptron, tol=None), "and none did", marks=pytest.mark.slow),
    ],
)
def test_a_correct_class_passes_in_any_style(model, says, capsys):
    report = check_learner(model)
    assert report, str(report)
    assert report.met["perceptron_converges"] > 8
    assert says in str(report)
    assert capsys.readouterr().out == ""


def test_an_instance_keeps_its_settings_and_is_left_as_it_was():
    model = students.Signs(eta=0.5, max_epochs=1)
    model.epoch = 0  # a counter, and not the limit
    assert check_learner(model).met["soundness"] > 0
    assert vars(model) == {"eta": 0.5, "max_epochs": 1, "epoch": 0}


@pytest.mark.parametrize(
    ("model", "lemma"),
    [
        (students.Hasty, "soundness"),
        (students.TenEpochs, "perceptron_converges"),
        pytest.param(
            partial(students.NoBias, eta=1), "perceptron_converges", marks=pytest.mark.slow
        ),
    ],
)
def test_a_wrong_class_gets_code_that_shows_its_fault(model, lemma, monkeypatch):
    monkeypatch.setattr(_convergence, "SLOWEST", 100)
    report = check_learner(model)
    assert list(report.broken) == [lemma]
    predictions, names = paste(report.broken[lemma].code, **vars(students))
    assert list(predictions) != list(names["y"])


@pytest.mark.slow
def test_a_class_that_never_converges_is_caught_in_the_time_to_spare():
    assert list(check_learner(students.NoBias).broken) == ["perceptron_converges"]


@pytest.mark.slow
def test_a_class_that_is_too_slow_to_judge_does_not_pass(monkeypatch):
    monkeypatch.setattr(_convergence, "_GROWTH", 10**9)  # so no second try is affordable
    monkeypatch.setattr(_convergence, "_LONG", 0)
    assert list(check_learner(students.NoBias).broken) == ["within_fuel"]


@pytest.mark.slow
def test_a_class_can_bring_a_bound():
    assert check_learner(students.Lists, sufficient_fuel=verified.sufficient_fuel)
    report = check_learner(students.Lists, sufficient_fuel=lambda T, w, w_star: 1)
    assert list(report.broken) == ["within_fuel"]


def test_a_class_that_adds_to_the_bias_for_each_feature_departs_from_the_rule():
    report = check_learner(students.BiasForEachFeature)
    assert list(report.broken) == ["perceptron_rule"]
    assert "departs from the perceptron's rule" in str(report)
    narrow, wide = report.broken["perceptron_rule"].code.split("import numpy as np\n")[1:]
    assert list(paste(narrow, **vars(students))[0]) != list(paste(wide, **vars(students))[0])


def test_a_start_that_depends_on_the_width_is_no_departure():
    class RandomStart(students.ZeroOne):
        def fit(self, X, y):
            self.weights, self.bias = np.random.rand(X.shape[1]), 3 * X.shape[1] * np.random.rand()
            for _ in range(self.n_iters):
                for x, target in zip(X, y, strict=True):
                    update = target - self.predict(x)
                    self.weights, self.bias = self.weights + update * x, self.bias + update

    assert check_learner(RandomStart)


class Averaged(students.Signs):
    def fit(self, X, y):
        self.visited = []
        self.w = np.mean(super().fit(X, y).visited or [self.w], axis=0)

    def update(self, x, label):
        super().update(x, label)
        self.visited.append(self.w.copy())


def test_a_class_that_says_it_converged_is_not_accused_of_the_opposite():
    assert list(check_learner(Averaged).broken) == ["soundness"]


@pytest.mark.slow
def test_a_slow_first_call_does_not_choose_the_wrong_labels():
    class Compiles(students.Signs):
        is_ready = False

        def fit(self, X, y):
            began = time.process_time()
            while not Compiles.is_ready and time.process_time() - began < 0.6:
                pass
            Compiles.is_ready = True
            return super().fit(X, y)

    assert "NumPy arrays of floats and the labels -1 and 1" in check_learner(Compiles).notes[0]


class Crashes(students.Signs):
    def predict(self, X):
        return self.weigths


@pytest.mark.parametrize(
    ("model", "says"),
    [
        (students.ForgetsToReturn, "a label for each of 2 rows, and found None"),
        (Crashes, "of test_classes.py: return self.weigths"),
    ],
)
def test_a_malformed_class_gets_a_report(model, says):
    assert says in check_learner(model).broken["well_formed"].reason


class NeedsARate(students.ZeroOne):
    def __init__(self, rate, epochs):
        super().__init__(rate, epochs)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([NeedsARate], r"give functools.partial\(NeedsARate, rate=...\)"),
        ([type("Half", (), {"fit": print})], "Half needs both methods"),
        ([type("Stream", (), {"learn_one": print})], "^Stream needs .* has learn_one: write"),
        ([type("Net", (), {"train": print, "predict": print})()], "^Net .* has predict and train"),
        ([lambda X, y: X], r"takes X and y, and a learner is perceptron\(E, T, w\)"),
        ([lambda X, labels, epochs=10: X], "takes X and y"),
        ([students.Signs, verified.MCE], "leave out MCE"),
    ],
)
def test_bad_usage_is_an_input_error(arguments, says):
    with pytest.raises(InputError, match=says):
        check_learner(*arguments)
