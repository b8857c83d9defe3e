"""Every path of the engine equals `certron.verified`, above all at the borders between them."""

from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certron._design.rows import DenseRows
from certron._design.sparse_rows import table_rows
from certron._tables.matrix import DenseMatrix
from certron._tables.sparse_matrix import SparseMatrix
from certron.training import _exact, _rounded, _run
from certron.training._recorder import Recorder
from certron.training.engine import run_perceptron
from certron.verified import qvec, zero
from tests.training.reference import (
    COMPILED,
    PATHS,
    assert_equals_reference,
    by_definition,
    examples,
    forced,
)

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


THRESHOLDS = st.one_of(list(CELLS.values())).map(lambda cell: abs(qvec([cell])[0]))


@settings(max_examples=3 * settings().max_examples)
@given(st.sampled_from(PATHS), problems(), THRESHOLDS | st.just(0), st.booleans())
def test_any_threshold_on_dense_and_sparse_rows(path, problem, threshold, is_sparse):
    rows, w, epochs = problem
    converged, ran, visits, history = by_definition(rows, w, epochs, threshold)
    if is_sparse:
        rows = table_rows(SparseMatrix.of(rows.matrix), rows.intercept, rows.positive)
    with forced(path):
        run = run_perceptron(rows, w, epochs, threshold=threshold)
    assert (run.converged, run.epochs, run.mistakes) == (converged, ran, len(visits))
    assert run.weights == [w, *history][-1]


def noisy(kind, n, d, seed):
    """A table that is large enough to fill several vectors and calls."""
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
@pytest.mark.parametrize(("n", "d"), [(16, 2), pytest.param(49, 17, marks=pytest.mark.slow)])
def test_long_runs_on_every_path(kind, n, d):
    rows = noisy(kind, n, d, seed=n)
    with forced("exact"):
        expected = run_perceptron(rows, zero(d), 2000 // n)
    assert expected.mistakes > 300
    for path in COMPILED:
        with forced(path):
            run = run_perceptron(rows, zero(d), 2000 // n)
        assert (run.weights, run.counts.tolist()) == (expected.weights, expected.counts.tolist())


@pytest.mark.parametrize("path", COMPILED)
@pytest.mark.parametrize("gap", [1e-3, 1e-4, 1e-5, 1e-7, 1e-12, 1e-15, 1e-17])
def test_rows_almost_on_the_boundary(path, gap):
    """Scores of either sign, as small as each path's rounding, after and among real mistakes."""
    random = np.random.default_rng(0)
    w, X = random.standard_normal(20), random.standard_normal((40, 20))
    X -= np.outer(X @ w - gap * random.standard_normal(40), w) / (w @ w)
    positive = DenseRows(DenseMatrix(X), np.ones(40, bool), intercept=False).signs(qvec(w)) > 0
    with forced(path):
        for wrong in (3, 20, 39):
            rows = DenseRows(DenseMatrix(X), positive ^ (np.arange(40) == wrong), intercept=False)
            assert assert_equals_reference(rows, qvec(w), 1).counts.argmax() == wrong


@pytest.mark.parametrize("path", COMPILED)
def test_a_tie_after_much_drift(path):
    """A thousand additions of 0.1 in doubles fall short of 100, which would be one mistake more."""
    with forced(path):
        for start, mistakes in (("-100", 1001), ("-99.99999999999999999999", 1000)):
            run = run_perceptron(examples([["0.1"]], [True], False), qvec([start]), 2000)
            assert run.mistakes == mistakes


@pytest.mark.parametrize("path", COMPILED)
def test_weights_whose_doubles_mislead(path):
    """Cancellation leaves (0, 1) for (5, 1), and rounding garbles 1e-4 beside 5e12."""
    with forced(path):
        rows = examples([[10**17, 0], [-1, 1]], [True, True], intercept=False)
        assert assert_equals_reference(rows, qvec([5 - 10**17, 1]), 1).mistakes == 2
        rows = examples([[3, -1, -2] * 3], [True], intercept=False)
        for noise in np.random.default_rng(0).integers(-20, 20, (100, 9)).tolist():
            w = qvec([5 * 10**12 + Fraction(k, 10**5) for k in noise])
            assert run_perceptron(rows, w, 1).mistakes == (rows.signs(w)[0] <= 0)


@pytest.mark.parametrize("path", COMPILED)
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


def watched(rows, w, epochs, threshold=0):
    """The run as the engine itself chooses it, and its calls of the loop."""
    call = _rounded.Rounded.run
    with (
        patch.object(_run, "python_allowance", lambda: 0),
        patch.object(_rounded.Rounded, "run", autospec=True, side_effect=call) as spy,
    ):
        run = _run.Run(_exact.ExactWeights(rows, w, threshold), epochs, np.inf, Recorder())
        _run.finished_run(lambda: run, 1, None)
    return run, [each.args for each in spy.call_args_list]


def test_a_cell_beyond_doubles_leaves_every_visit_exact():
    X = [[k % 7, 0] for k in range(60)] + [[0, "1e400"]] + [[k % 5, 1] for k in range(60)]
    rows = examples(X, [k % 3 == 0 for k in range(len(X))], intercept=False)
    run, calls = watched(rows, zero(2), 30)
    assert (calls, tuple(run.exact.weights)) == ([], by_definition(rows, zero(2), 30)[3][-1])


def test_exact_ties_stay_in_compiled_code():
    run, _ = watched(examples([["1/3"], ["1/3"]], [True, False]), zero(2), 100_000)
    assert run.mistakes == 200_000
    assert run.doubts <= 4


@pytest.mark.parametrize("is_sparse", [False, True])
def test_one_long_row_does_not_leave_the_others_in_doubt(is_sparse):
    random = np.random.default_rng(0)
    X, y = random.standard_normal((400, 3)), random.random(400) < 0.5
    X[7] *= 1e6
    matrix = SparseMatrix.of(DenseMatrix(X)) if is_sparse else DenseMatrix(X)
    rows = table_rows(matrix, True, y)
    run, calls = watched(rows, zero(4), 20)
    assert tuple(run.exact.weights) == by_definition(rows, zero(4), 20)[3][-1]
    assert calls[-1][0].mistakes > run.mistakes / 10
    assert run.doubts < 30


def test_endless_ties_among_long_numbers_are_made_in_ever_longer_stretches():
    run, _ = watched(examples([[np.pi], [np.pi]], [True, False]), zero(2), 5000)
    assert run.mistakes == 10_000
    assert run.doubts < 20


def test_so_are_the_doubts_on_wide_rows():
    random = np.random.default_rng(0)
    X = random.standard_normal((60, 400))
    X[0, 0] = 1e300
    run, _ = watched(examples(X, random.random(60) < 0.5), zero(401), 2)
    assert run.doubts < 20 < run.visit


@pytest.mark.parametrize("gram_rows", [0, 10])
def test_weights_that_outgrow_their_scale_get_a_smaller_one(gram_rows):
    """Each mistake adds 2**44 or more to the state, so these would overflow it four times."""
    z, threshold = qvec([np.pi])[0], 2 * 10**7
    with patch.object(_exact, "_MOST_GRAM_ROWS", gram_rows):
        run, calls = watched(examples([[z]], [True], False), zero(1), 10**7, threshold)
    assert run.mistakes == threshold // z**2 + 1 > 2**20
    assert calls[-1][0].unit < calls[0][0].unit
    assert run.doubts < 20


@pytest.mark.parametrize(("n", "storage"), [(200, "gram"), (5000, "dense")])
def test_few_rows_move_to_the_gram_matrix_and_many_to_the_screen(n, storage):
    X = np.random.default_rng(0).standard_normal((n, 30))
    rows = DenseRows(DenseMatrix(X), (X[:, 0] > 0) ^ (np.arange(n) < 10), intercept=True)
    run, calls = watched(rows, zero(31), 1000)
    assert [(call[0].storage, call[-1]) for call in (calls[0], calls[-1])] == [
        ("dense", False),
        (storage, 8 * run.mistakes < run.visit),
    ]
    assert run.doubts < 10


def test_a_table_too_large_to_keep_in_python():
    with forced("exact"), patch.object(_exact, "_KEPT_CELLS", 1):
        assert assert_equals_reference(examples([[2], [1]], [True, False]), zero(2), 20).converged
