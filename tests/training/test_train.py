"""`train` as its users meet it."""

import pickle
import signal
import subprocess
import sys
import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest

from certron import verified
from certron._kernel.claims import Inseparable, SeparatedRows
from certron.certificates import check, load_certificate
from certron.data import load
from certron.training import _decide_then_run, _run, train
from certron.training.trace import trace
from certron.verified import qvec, training_set, zero
from certron.verified.errors import InputError
from certron.zero_one import RCD, AdaBoost, LinearSVM, Pocket
from tests.cases import CASES
from tests.training.reference import COMPILED, PATHS, by_definition, examples, forced

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
TIMESTAMPS = [[1_700_000_000_000 + i] for i in range(10)], [0] * 5 + [1] * 5
PERCEPTRONS = ["perceptron", "averaged", "voted"]


@pytest.fixture
def small_budget():
    with patch.object(_decide_then_run, "BUDGET", 20e6):
        yield


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_without_epochs_every_case_gets_an_answer(case):
    result = train(case.X, case.y)
    assert (result.status == "inseparable") == (case.verdict != "complete")
    assert (result.witness is not None) == (result.status == "inseparable")
    assert (result.separator is not None) == (result.status == "out-of-fuel")
    assert check(case.X, case.y, certificate=result.certificate)
    again = train(case.X, case.y, epochs=result.epochs)
    assert (again.weights, again.mistakes) == (result.weights, result.mistakes)


@pytest.mark.parametrize("algorithm", PERCEPTRONS)
def test_inseparable_data_gives_a_witness(algorithm):
    result = train(*XOR, algorithm=algorithm)
    assert (result.status, result.epochs, result.mistake_bound) == ("inseparable", 100, None)
    assert not any(examples(*XOR).combine(result.witness))
    assert Inseparable(result.witness) in result.certificate.claims


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize("algorithm", PERCEPTRONS)
def test_a_hopeless_run_says_why_and_offers_the_separator(algorithm):
    result = train(*TIMESTAMPS, algorithm=algorithm)
    assert result.status == "out-of-fuel"
    assert "separable" in result.reason
    assert SeparatedRows(tuple(range(10)), result.separator, {}) in result.certificate.claims
    T = training_set(*TIMESTAMPS)
    assert result.mistake_bound == verified.mistake_bound(T, zero(2), result.separator)


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize("X", [TIMESTAMPS[0], [[10**400 + i] for i in range(10)]])
def test_the_budget_ends_at_the_same_epoch_whatever_ran_in_python_first(X):
    results = []
    for allowance in (0, 1e6, 5e6):
        with patch.object(_run, "python_allowance", lambda ticks=allowance: ticks):
            results.append(train(X, TIMESTAMPS[1]))
    assert results[0].status == "out-of-fuel"
    assert results[0] == results[1] == results[2]


def test_given_epochs_it_runs_that_many_on_inseparable_data():
    result = train(*XOR, epochs=1234)
    assert (result.status, result.epochs, result.mistakes) == ("out-of-fuel", 1234, 4 * 1234)
    assert (result.errors, result.witness, result.separator) == (4, None, None)


def test_initial_weights_and_no_intercept():
    result = train([[1, 2], [1, 1]], [1, 0], initial_weights=["-3", 2.0], intercept=False)
    assert (result.epochs, result.mistakes, result.weights) == (1, 0, qvec([-3, 2]))


def test_the_voted_model_predicts_by_its_tally():
    X, y, new = [[2], [1]], [1, 0], [[k / 4] for k in range(-8, 12)]
    voted = verified.voted_perceptron(9, training_set(X, y), zero(2))
    expected = [int(verified.voted_tally(zero(2), voted, qvec(x)) >= 0) for x in new]
    result = train(X, y, algorithm="voted")
    assert result.predict(new).tolist() == expected != train(X, y).predict(new).tolist()
    assert result.weights == qvec([-3, 2])


@pytest.mark.parametrize(
    "algorithm",
    [
        *PERCEPTRONS,
        *("pocket", "rcd", "adaboost"),
        *(RCD(start="zero"), LinearSVM(), AdaBoost(learner=Pocket(), rounds=3)),
    ],
    ids=str,
)
def test_results_are_saved_checked_and_pickled(algorithm, tmp_path):
    data = load("iris", positive="virginica")
    result = train(data, algorithm=algorithm, epochs=20)
    assert result.status == ("out-of-fuel" if algorithm in PERCEPTRONS else "finished")
    assert len(result.weights) == 5
    wrong = (result.predict(data) == "virginica") != (np.array(data.labels()) > 0)
    assert result.errors == wrong.sum() < 75
    result.save(tmp_path / "model.json", with_rows=algorithm == "voted")
    saved = load_certificate(tmp_path / "model.json")
    assert check(data, certificate=saved)
    assert (saved.reported["status"], saved.reported["epochs"]) == (result.status, result.epochs)
    assert pickle.loads(pickle.dumps(result)) == result


def test_example_weights_and_seeds_reach_the_learner():
    X, y = [[0], [0], [1]], [0, 1, 1]
    for weights, label in (([9, 1, 1], 0), ([1, 9, 1], 1)):
        assert train(X, y, algorithm="rcd", example_weights=weights).predict([[0]])[0] == label
    data = load("iris", positive="versicolor")
    runs = [train(data, algorithm="rcd", epochs=9, seed=seed).weights for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "svm"}, "algorithm is 'svm': choose one of 'perceptron'"),
        ({"algorithm": RCD}, "give settings such as"),
        ({"epochs": -1}, "epochs is -1"),
        ({"epochs": 2.5}, "epochs is 2.5"),
        ({"epochs": True}, "epochs is True"),
        ({"seed": "x"}, "seed is 'x'"),
        ({"initial_weights": [0, 0]}, "length 2: give 3 numbers, the bias and then"),
        ({"initial_weights": [0, 0, float("nan")]}, "initial_weights: entry 2"),
        ({"initial_weights": "123"}, "initial_weights: "),
        ({"example_weights": [1] * 4}, "'perceptron' takes no example_weights"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        train(*XOR, **options)


@pytest.mark.parametrize("path", COMPILED)
def test_every_path_reports_progress_and_hears_ctrl_c(path):
    reports = []

    def interrupt(report):
        reports.append(report)
        if len(reports) == 3:
            signal.raise_signal(signal.SIGINT)

    with forced(path), pytest.raises(KeyboardInterrupt):
        train(*XOR, epochs=10**15, progress=interrupt)
    assert reports[0].done < reports[2].done
    assert (reports[2].total, reports[2].unit) == (10**15, "epochs")


@pytest.mark.parametrize("algorithm", ["perceptron", "averaged"])
def test_memory_does_not_grow_with_epochs(algorithm):
    data, peaks = load("sonar"), []
    for epochs in (20_000, 20_000, 200_000):  # the first run may compile
        tracemalloc.start() if peaks else None
        train(data, algorithm=algorithm, epochs=epochs)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_small_inputs_load_no_heavy_library():
    script = """
import sys
from certron.data import load
from certron.training import train
for algorithm in ("perceptron", "averaged", "voted"):
    assert train(load("iris", positive="setosa"), algorithm=algorithm).epochs == 4
assert not {"numba", "highspy", "flint", "sklearn"} & set(sys.modules)
assert train(load("iris", positive="virginica")).status == "inseparable"
assert train([[100], [101], [102], [103]], [0, 0, 1, 1]).epochs == 10_254
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("numbers", [[*range(1, 14)], [1, 2, 9, 13], []])
def test_a_trace_holds_the_sampled_updates(path, numbers):
    rows = examples([[2], [1]], [True, False])
    _, _, visits, history = by_definition(rows, zero(2), 9)
    with forced(path):
        steps = trace(rows, zero(2), 9, numbers)
    assert [step.k for step in steps] == numbers
    for step in steps:
        t = visits[step.k - 1]
        assert (step.epoch - 1, step.row) == divmod(t, 2)
        assert (step.before, step.after) == ([zero(2), *history][t], history[t])
