"""Every path of the engine equals `certron.verified`, above all at the borders between them."""

from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from certron.training import _doubles, _exact, _scans, engine
from certron.training.engine import run_perceptron
from certron.verified import qvec, zero
from tests.training.reference import PATHS, SCANS, assert_equals_reference, examples, forced

SMALL = st.integers(-3, 3)
BORDERS = [2**15, 2**26, 2**31, 10**15, 2**52, 2**53, 2**63, 2**200, 2**512, 2**1023]
CELLS = {
    "ties": SMALL,
    "decimal ties": SMALL.map(lambda k: Fraction(k, 10)),
    "thirds": SMALL.map(lambda k: Fraction(k, 3)),
    "near ties": st.builds(
        lambda k, j, e: k + Fraction(j, 10**e), SMALL, SMALL, st.sampled_from([4, 7, 8, 15, 16, 30])
    ),
    "borders": st.builds(lambda k, b, j: k * b + j, SMALL, st.sampled_from(BORDERS), SMALL),
    "denominators": st.fractions(-2, 2, max_denominator=10**9),
    "17 digits": st.floats(-10, 10),
    "any double": st.floats(allow_nan=False, allow_infinity=False),
    "extremes": st.builds(
        "{}e{}".format, SMALL, st.sampled_from([0, 60, -60, 150, -150, 308, -320, 400, -400])
    ),
}


@st.composite
def problems(draw):
    kinds = draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=2))
    cell = st.one_of([CELLS[kind] for kind in kinds])
    d, intercept = draw(st.integers(0, 3)), draw(st.booleans())
    X = draw(st.lists(st.lists(cell, min_size=d, max_size=d), min_size=1, max_size=6))
    y = draw(st.lists(st.booleans(), min_size=len(X), max_size=len(X)))
    start = st.lists(cell, min_size=d + intercept, max_size=d + intercept).map(qvec)
    w = draw(st.just(zero(d + intercept)) | start)
    return examples(X, y, intercept), w, draw(st.integers(0, 12))


@pytest.mark.parametrize("path", PATHS)
@given(problems())
def test_small_hard_problems(path, problem):
    with forced(path):
        assert_equals_reference(*problem)


def noisy(kind, n, d, seed):
    """A table that is large enough to fill several vector groups and batches."""
    random = np.random.default_rng(seed)
    X = {
        "bits": lambda: random.integers(0, 2, (n, d)).astype(float),
        "tenths": lambda: random.integers(-4, 5, (n, d)) / 10,
        "normal": lambda: random.standard_normal((n, d)),
        "offset": lambda: 1e5 + random.standard_normal((n, d)),
        "past 2^53": lambda: 2.0**52 + random.integers(0, 9, (n, d)),
        "scales": lambda: random.standard_normal((n, d)) * 10.0 ** random.integers(-9, 9, (n, 1)),
    }[kind]()
    return DenseRows(DenseMatrix(X), random.random(n) < 0.5, intercept=False)


@pytest.mark.parametrize("kind", ["bits", "tenths", "normal", "offset", "past 2^53", "scales"])
@pytest.mark.parametrize(("n", "d"), [(16, 2), (49, 17)])
def test_long_runs_on_every_scan(kind, n, d):
    rows = noisy(kind, n, d, seed=n)
    with forced("python"):
        expected = run_perceptron(rows, zero(d), 4000 // n)
    assert expected.mistakes > 600
    for path in SCANS:
        with forced(path):
            run = run_perceptron(rows, zero(d), 4000 // n)
        assert (run.weights, run.counts.tolist()) == (expected.weights, expected.counts.tolist())


@pytest.mark.parametrize("path", SCANS)
@pytest.mark.parametrize("gap", [1e-3, 1e-4, 1e-5, 1e-7, 1e-12, 1e-15, 1e-17])
def test_rows_almost_on_the_boundary(path, gap):
    """Scores of either sign, as small as each scan's rounding, after and among real mistakes."""
    random = np.random.default_rng(0)
    w, X = random.standard_normal(20), random.standard_normal((40, 20))
    X -= np.outer(X @ w - gap * random.standard_normal(40), w) / (w @ w)
    positive = DenseRows(DenseMatrix(X), np.ones(40, bool), intercept=False).signs(qvec(w)) > 0
    with forced(path):
        for wrong in (3, 20, 39):
            rows = DenseRows(DenseMatrix(X), positive ^ (np.arange(40) == wrong), intercept=False)
            assert assert_equals_reference(rows, qvec(w), 1).counts.argmax() == wrong


@pytest.mark.parametrize("path", SCANS)
def test_a_tie_after_much_drift(path):
    """A thousand additions of 0.1 in doubles fall short of 100, which would be one mistake more."""
    with forced(path):
        for start, mistakes in (("-100", 1001), ("-99.99999999999999999999", 1000)):
            run = run_perceptron(examples([["0.1"]], [True], False), qvec([start]), 2000)
            assert run.mistakes == mistakes


@pytest.mark.parametrize("path", SCANS)
def test_weights_whose_doubles_mislead(path):
    """Cancellation leaves (0, 1) for (5, 1), and rounding garbles 1e-4 beside 5e12."""
    with forced(path):
        rows = examples([[10**17, 0], [-1, 1]], [True, True], intercept=False)
        assert assert_equals_reference(rows, qvec([5 - 10**17, 1]), 1).mistakes == 2
        rows = examples([[3, -1, -2] * 3], [True], intercept=False)
        for noise in np.random.default_rng(0).integers(-20, 20, (100, 9)).tolist():
            w = qvec([5 * 10**12 + Fraction(k, 10**5) for k in noise])
            assert run_perceptron(rows, w, 1).mistakes == (rows.signs(w)[0] <= 0)


@pytest.mark.parametrize("path", SCANS)
def test_the_least_score_above_a_tie_is_not_taken_for_one(path):
    """Rows of zeros teach the loop that scores are multiples of 1/100. The last scores 1/100."""
    rows = examples([[0, 0]] * 4 + [["0.1", "-0.1"]], [True] * 5, intercept=False)
    with forced(path):
        for size in (2**k for k in range(38, 50)):
            assert run_perceptron(rows, qvec([f"{size}.1", size]), 1).mistakes == 4


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("epochs", [0, 1, 5])
def test_no_rows(path, epochs):
    with forced(path):
        run = assert_equals_reference(examples([], []), qvec([1, 2]), epochs)
    assert (run.converged, run.epochs) == (epochs > 0, min(epochs, 1))


def test_weights_that_overflow_midway_move_the_run_to_python():
    X = [[k % 7, 0] for k in range(600)] + [[0, "1e400"]] + [[k % 5, 1] for k in range(600)]
    rows = examples(X, [k % 3 == 0 for k in range(len(X))], intercept=False)
    starts = []

    def exact(rows, weights, ledger):
        starts.append(ledger.visit)
        return _exact.ExactTier(rows, weights, ledger)

    with patch.object(engine, "ExactTier", exact):
        assert_equals_reference(rows, zero(2), 3)
    assert 600 < starts[-1] < 3 * len(X)


def test_exact_ties_stay_in_compiled_code():
    settle = _doubles.DoublesTier._visit_exactly
    with (
        forced("plain"),
        patch.object(
            _doubles.DoublesTier, "_visit_exactly", autospec=True, side_effect=settle
        ) as spy,
    ):
        run = run_perceptron(examples([["1/3"], ["1/3"]], [True, False]), zero(2), 1000)
    assert (run.mistakes, spy.call_count) == (2000, 3)


@pytest.mark.parametrize(("n", "scan"), [(200, "GramScan"), (5000, "CodedScan")])
def test_the_prices_choose_each_scan_where_it_suits(n, scan):
    X = np.random.default_rng(0).standard_normal((n, 30))
    rows = DenseRows(DenseMatrix(X), (X[:, 0] > 0) ^ (np.arange(n) < 20), intercept=True)
    tier = _doubles.DoublesTier(
        rows, zero(31), engine.Ledger(np.zeros(n, np.int64), engine.Recorder())
    )
    for _ in range(10):
        tier.advance(10**9, 1e6)
    assert type(tier._cheapest()) is getattr(_scans, scan)
    assert (n <= _scans.MAX_GRAM_ROWS) == any(isinstance(s, _scans.GramScan) for s in tier.scans)


def test_a_table_too_large_to_keep_in_python():
    with forced("python"), patch.object(_exact, "_KEPT_CELLS", 1):
        assert assert_equals_reference(examples([[2], [1]], [True, False]), zero(2), 20).converged
