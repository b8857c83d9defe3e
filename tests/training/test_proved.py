"""`train(proved=True)`: it is the verified source, it keeps to its range, and it is the oracle."""

import signal
import subprocess
import sys
from hashlib import sha256
from inspect import unwrap
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from certron.certificates import check
from certron.data import load
from certron.training import _decide_then_run, _proved, dual, train
from certron.training._ledger import Recorder
from certron.training.dual import Gram, run_dual
from certron.training.engine import run_perceptron
from certron.verified import LemmaViolation, qvec, training_set, zero
from certron.verified.errors import InputError
from certron.verified.learners.dual import dual_loop, epochs_in_64_bits, kernel_perceptron
from certron.verified.learners.gram import polynomial_gram
from tests.training.reference import assert_equals_reference, examples, forced
from tests.training.test_equality import problems
from tests.training.test_train import PERCEPTRONS, TIMESTAMPS, XOR

FAR = [[10**6 + i] for i in range(10)], [0] * 5 + [1] * 5  # hopeless, and within 64 bits


def allowing_python(ticks):
    return patch.object(dual, "python_allowance", lambda: ticks)


def test_both_ways_run_the_code_that_coq_reads():
    source = unwrap(dual_loop).__code__
    assert dual.in_python.__code__ is unwrap(dual.in_64_bits).__code__ is source


@pytest.mark.parametrize("allowance", [0, np.inf], ids=["compiled where it fits", "python"])
@given(problems())
def test_small_hard_problems(allowance, problem):
    with allowing_python(allowance):
        assert_equals_reference(*problem, proved=True)


def test_no_rows():
    for epochs in (0, 5):
        run = assert_equals_reference(examples([], []), qvec([1, 2]), epochs, proved=True)
        assert (run.converged, run.epochs) == (epochs > 0, min(epochs, 1))


@pytest.mark.parametrize("algorithm", PERCEPTRONS)
@pytest.mark.parametrize("positive", ["setosa", "virginica"])
def test_the_result_is_the_default_engines(algorithm, positive):
    data = load("iris", positive=positive)
    result = train(data, algorithm=algorithm, proved=True)
    assert result == train(data, algorithm=algorithm)
    assert check(data, certificate=result.certificate)


def test_no_tuned_tier_takes_part():
    with (
        patch("certron.training.engine._in_python", side_effect=AssertionError),
        patch("certron.training.engine._compiled", side_effect=AssertionError),
    ):
        assert train([[100], [101], [102], [103]], [0, 0, 1, 1], proved=True).mistakes == 20_707


def test_a_run_that_outgrows_64_bits_goes_on_in_python():
    G = np.array([[-(2**58), 3], [2**57, -5]])
    with allowing_python(0), patch.object(dual, "in_64_bits", wraps=dual.in_64_bits) as compiled:
        run = run_dual(Gram.of(G), 200)
    assert 0 < sum(call.args[0] for call in compiled.call_args_list) < 200
    assert run.scores == dual_loop(200, tuple(map(tuple, G.tolist())), (0, 0))[1]
    assert run.scores[0] < -(2**63)


def test_the_compiled_loop_is_exact_to_the_end_of_its_range_and_no_further():
    G, start = ((-(2**59),),), (1 - 2**59,)
    last = epochs_in_64_bits(1, 2**59, 2**59 - 1)
    for E in (last, last + 1):
        scores = dual.in_64_bits(E, np.array(G), np.array(start))[1]
        assert (tuple(scores.tolist()) == dual_loop(E, G, start)[1]) == (last == E)


@pytest.mark.parametrize("entry", [2**31 - 1, 2**31])
def test_entries_at_the_border_of_32_bits(entry):
    with allowing_python(0):
        run = run_dual(Gram.of(np.array([[entry]])), 9, scores=[-5 * entry])
    assert (run.mistakes, run.scores) == (6, (entry,))


def test_fine_initial_weights_stay_in_compiled_code():
    rows, w = examples([["0.1"]], [True], False), qvec(["-99.99999999999999999999999"])
    with allowing_python(0), patch.object(dual, "in_python", side_effect=AssertionError):
        assert run_perceptron(rows, w, 2000, proved=True).mistakes == 1000


def test_a_kernels_matrix_and_rows_that_are_not_kept():
    T = training_set(*XOR)
    G = np.array([[int(a) * 10**30 for a in row] for row in polynomial_gram(T, 2)], dtype=object)
    with patch.object(dual, "_KEPT_ENTRIES", 5):
        run = run_dual(Gram.of(G), 100)
    assert run.converged
    assert run.counts.tolist() == list(map(kernel_perceptron(100, T, 2).count, T))


@pytest.mark.parametrize("data", [FAR, TIMESTAMPS], ids=["compiled", "python"])
def test_the_budget_ends_at_the_same_epoch_whatever_ran_in_python_first(data):
    results = []
    for allowance in (0, 20e6):
        with allowing_python(allowance), patch.object(_decide_then_run, "BUDGET", 20e6):
            results.append(train(*data, proved=True))
    assert results[0] == results[1]
    assert (results[0].status, results[0].separator is None) == ("out-of-fuel", False)
    assert results[0].weights == train(*data, epochs=results[0].epochs).weights


@pytest.mark.parametrize("data", [XOR, TIMESTAMPS], ids=["compiled", "python"])
def test_it_reports_progress_and_hears_ctrl_c(data):
    reports = []

    def interrupt(report):
        reports.append(report)
        if len(reports) == 2:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        train(*data, epochs=10**15, progress=interrupt, proved=True)
    assert reports[0].done < reports[1].done < reports[1].total == 10**15


def test_a_wrong_matrix_is_caught_by_the_weights_scores():
    wrong = Gram.of(np.array([[5, -3], [-3, 3]]))
    with (
        patch.object(_proved.WholeRows, "gram", return_value=wrong),
        pytest.raises(LemmaViolation, match=r"^weights_give_scores "),
    ):
        train([[2], [1]], [1, 0], proved=True)


def test_refusals():
    with pytest.raises(InputError, match="'rcd' has no proved loop"):
        train(*XOR, algorithm="rcd", proved=True)
    with pytest.raises(InputError, match="at most 10,000 rows, and there are 10,001"):
        train(np.zeros((10_001, 1)), np.arange(10_001) % 2, proved=True)
    for matrix in (np.ones((2, 3), np.int64), np.ones((2, 2))):
        with pytest.raises(InputError, match="no square of integers"):
            Gram.of(matrix)
    with pytest.raises(InputError, match="1 scores for 2 rows"):
        run_dual(Gram.of(np.eye(2, dtype=np.int64)), 1, scores=[0])


@pytest.mark.slow
def test_a_short_run_does_not_load_numba():
    script = """
import sys, certron
assert certron.train(certron.load("iris", positive="setosa"), proved=True).epochs == 4
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


class Digest(Recorder):
    """A hash of every visit that was a mistake, in order."""

    def start(self, rows, initial):
        self.hash = sha256()

    def record_mistakes(self, log):
        self.hash.update(log.tobytes())


def long_run(rows, epochs, proved):
    recorder = Digest()
    run = run_perceptron(rows, zero(rows.width), epochs, recorder=recorder, proved=proved)
    assert run.mistakes > 10**6
    return run.converged, run.epochs, run.weights, recorder.hash.digest()


def test_the_engine_makes_each_of_sonars_mistakes_at_the_proved_visit():
    rows = load("sonar").examples(True)
    assert long_run(rows, 10**6, proved=False) == long_run(rows, 10**6, proved=True)


TABLES = {
    "bits": lambda random, shape: random.integers(0, 2, shape).astype(float),
    "tenths": lambda random, shape: random.integers(-4, 5, shape) / 10,
    "six decimals": lambda random, shape: random.standard_normal(shape).round(6),
    "offset": lambda random, shape: (1000 + random.standard_normal(shape)).round(2),
    "scales": lambda random, shape: (
        random.integers(-9, 10, shape) * 10.0 ** random.integers(0, 6, (shape[0], 1))
    ),
}


@pytest.mark.parametrize(
    ("kind", "n", "d", "epochs"),
    [
        *((kind, 49, 7, 70_000) for kind in ("tenths", "offset")),
        *(pytest.param(kind, 700, 40, 20_000, marks=pytest.mark.slow) for kind in TABLES),
    ],
)
def test_every_scan_makes_a_million_mistakes_at_the_proved_visits(kind, n, d, epochs):
    random = np.random.default_rng(n)
    rows = DenseRows(
        DenseMatrix(TABLES[kind](random, (n, d))), random.random(n) < 0.5, intercept=True
    )
    expected = long_run(rows, epochs, proved=True)
    for path in ("plain", "coded", "gram"):
        with forced(path):
            assert long_run(rows, epochs, proved=False) == expected
