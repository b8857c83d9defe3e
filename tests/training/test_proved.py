"""The compiled loop is the verified source, and its primitives keep their promises."""

from hashlib import sha256
from inspect import unwrap
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from certron._cone.compilation import compiled
from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from certron.data import load
from certron.training import _exact, _kernel_scores, _primitives, _run, train
from certron.training._compiled import code_for, rebound
from certron.training._polynomial import Lifted
from certron.training._recorder import Recorder
from certron.training._rounded import _NO_SCREEN, RoundedRows
from certron.training.engine import run_perceptron
from certron.verified import mpq, zero
from certron.verified.errors import InputError
from certron.verified.learners import filtered, integer_rows
from certron.verified.learners.dual import dual_loop
from tests.training.reference import COMPILED, examples, forced
from tests.training.test_equality import problems
from tests.training.test_train import XOR

STORAGES = ["dense", "sparse", "gram"]


@pytest.mark.parametrize("storage", STORAGES)
def test_numba_is_given_the_code_that_coq_reads(storage):
    assert unwrap(code_for(storage).loop).__code__ is unwrap(filtered.filtered_loop).__code__


def test_exact_visits_run_the_code_that_coq_reads():
    assert _exact._exact_visit.__code__ is filtered.exact_visit.__code__


def wrap(bits, a):
    return (a + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def integers(bits):
    near_ends = st.builds(
        lambda s, k: s * (2**bits - k), st.sampled_from([-1, 1]), st.integers(1, 3)
    )
    return st.integers(-3, 3) | st.integers(1 - 2**bits, 2**bits - 1) | near_ends


@st.composite
def tables(draw, entry_bits, state_bits):
    """A square matrix and a state, as tuples."""
    n = draw(st.integers(1, 4))
    row = st.tuples(*[integers(entry_bits)] * n)
    return draw(st.tuples(*[row] * n)), draw(st.tuples(*[integers(state_bits)] * n))


def stored(storage, B):
    """A as the verified code sees it, and A and B as this storage holds them."""
    if storage == "gram":
        return tuple(map(tuple, np.eye(len(B), dtype=int).tolist())), None, np.array(B)
    csr, cells = csr_array(np.array(B)), np.array(B) / -8.0
    cells.flags.writeable = False
    held = csr.indptr.astype(np.uint64), csr.indices.astype(np.uint32), csr.data
    held = held if storage == "sparse" else (cells, np.full(len(B), -8.0), 0)
    return B, held, held


@pytest.mark.parametrize("storage", STORAGES)
@given(tables(45, 63), st.integers(0, 63))
def test_row_score_keeps_its_promise(storage, table, shift):
    (A, held, _), state, shift = stored(storage, table[0]), table[1], shift * (storage != "gram")
    scores = code_for(storage).scores(held, np.arange(len(A)), np.array(state), shift)
    expected = (integer_rows.row_score(A, i, state, shift) for i in range(len(A)))
    assert scores.tolist() == [wrap(64, score) for score in expected]


def _screened(C, v, shift):
    short = _primitives.leading_bits(v, shift)
    return short, _primitives.row_dot(C, 0, short)


SCREENED = compiled(_screened)


@given(st.lists(st.tuples(integers(15), integers(63)), max_size=70), st.integers(0, 63))
def test_leading_bits_and_row_dot_keep_their_promises(pairs, shift):
    padding = (0,) * (-len(pairs) % 16)
    row, v = tuple(a for a, _ in pairs) + padding, tuple(b for _, b in pairs)
    short, product = SCREENED(np.array([row], np.int16), np.array(v, np.int64), shift)
    expected = tuple(wrap(16, a) for a in integer_rows.leading_bits(v, shift)) + padding
    assert tuple(short.tolist()) == expected
    assert product == wrap(32, integer_rows.row_dot((row,), 0, expected))


@pytest.mark.parametrize("storage", STORAGES)
@given(tables(45, 61), st.integers(0, 5), st.integers(1, 9), integers(40), st.integers(0, 9))
def test_the_compiled_loop_gives_the_plain_loops_answer(storage, table, start, allowed, low, gap):
    (B, state), (A, *held) = table, stored(storage, table[0])
    n, shifts = len(B), (0 if storage == "gram" else 48, 63)
    options = start, (6, allowed, 2**62 - 1), shifts, (low, low + gap, 0)
    log, last, *rest = code_for(storage).loop(
        n, *held, _NO_SCREEN[storage].rows, np.array(state), *options
    )
    found = tuple(log.tolist()), tuple(last.tolist()), *rest
    assert found == filtered.filtered_loop(n, A, B, (), state, *options)


@given(problems(), st.booleans(), st.booleans())
def test_rounding_is_by_less_than_one_and_spares_whole_rows(problem, seeks_whole, enlarges):
    rows, w, _ = problem
    common = _exact.ExactWeights(rows, w, mpq(0))._denominator if seeks_whole else 0
    table = RoundedRows(rows, w, common, enlarges)
    for j in range(rows.width) if table.is_usable else ():
        axis = np.eye(rows.width, dtype=np.int64)[j]
        column = code_for("dense").scores(table.A, np.arange(len(rows)), axis, 0).tolist()
        exact = [*(rows.z(i)[j] * 2**k for i, k in enumerate(table.doublings.tolist())), w[j]]
        for a, x in zip([*column, int(table.state[j])], exact, strict=True):
            assert abs(a - table.scale * x) < 1
            assert a == table.scale * x or not (table.is_whole or x == 0)
        assert max(map(abs, column)) <= table.step


def test_a_call_that_could_overflow_is_not_made():
    rounded = RoundedRows(examples([[1]], [True], False), zero(1), 1).on_weights()
    for size, fits in ((2**62 - 21, True), (2**62 - 20, False)):
        rounded.state[0] = -size
        assert (rounded.run(1, mpq(0), 0, 10, 10, False) is not None) == fits


@pytest.mark.parametrize("degree", [1, 3, 20])
@pytest.mark.parametrize("kind", ["bits", "six decimals", "17 digits", "scales"])
def test_the_kernels_run_is_the_verified_duals(kind, degree):
    random = np.random.default_rng(degree)
    rows = DenseRows(DenseMatrix(TABLES[kind](random, (12, 2))), random.random(12) < 0.5, True)
    lifted = Lifted(rows, degree)
    K, (G, unit) = lifted.gram.rows(slice(None)).tolist(), lifted.gram.rounded
    assert max(abs(int(G[i, j]) - unit * K[i][j]) for i in range(12) for j in range(12)) < 1
    visits, scores, converged = dual_loop(200, tuple(map(tuple, K)), (0,) * 12)
    for allowance in (0, np.inf):
        with patch.object(_run, "python_allowance", lambda ticks=allowance: ticks):
            run = lifted.run(200, np.inf, None)
        assert (run.ending()[::2], tuple(run.exact.scores)) == ((converged, len(visits)), scores)


def test_proved_describes_the_default():
    data = load("iris", positive="setosa")
    assert train(data, proved=True) == train(data)
    tall = np.zeros((_kernel_scores.MAX_ROWS + 1, 1)), np.arange(10_001) % 2
    assert train(*tall, epochs=1, proved=True).mistakes == 10_001
    with pytest.raises(InputError, match="at most 10,000 rows, and there are 10,001"):
        train(*tall, algorithm="kernel")
    with pytest.raises(InputError, match="'rcd' has no proved loop"):
        train(*XOR, algorithm="rcd", proved=True)


class Digest(Recorder):
    """A hash of every visit that was a mistake, in order."""

    def start(self, rows, initial):
        self.hash = sha256()

    def record_mistakes(self, log):
        self.hash.update(log.tobytes())


DUAL = compiled(rebound(dual_loop, list=np.copy, tuple=np.asarray))


def assert_errs_as_the_dual_does(rows, epochs, paths):
    """The fourth layer rounds nothing, and on these rows 64 bits hold its scores."""
    cells, denominators = rows.whole()
    assert len(set(denominators)) == 1
    visits = DUAL(epochs, cells @ cells.T, np.zeros(len(rows), np.int64))[0]
    assert len(visits) > 10**6
    for path in paths:
        with forced(path):
            run_perceptron(rows, zero(rows.width), epochs, recorder=(recorder := Digest()))
        assert recorder.hash.digest() == sha256(visits.tobytes()).digest()


def test_each_of_sonars_mistakes_is_at_the_duals_visit():
    assert_errs_as_the_dual_does(load("sonar").examples(True), 10**6, ["gram", "whole gram"])


TABLES = {
    "bits": lambda random, shape: random.integers(0, 2, shape).astype(float),
    "tenths": lambda random, shape: random.integers(-4, 5, shape) / 10,
    "six decimals": lambda random, shape: random.standard_normal(shape).round(6),
    "17 digits": lambda random, shape: random.standard_normal(shape),
    "offset": lambda random, shape: (1000 + random.standard_normal(shape)).round(2),
    "scales": lambda random, shape: (
        random.integers(-9, 10, shape) * 10.0 ** random.integers(0, 6, (shape[0], 1))
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in TABLES if kind != "17 digits"])
def test_every_path_makes_a_million_mistakes_at_the_duals_visits(kind):
    random = np.random.default_rng(700)
    rows = DenseRows(DenseMatrix(TABLES[kind](random, (700, 40))), random.random(700) < 0.5, True)
    paths = COMPILED if kind in ("six decimals", "offset") else ["whole rows", "whole gram"]
    assert_errs_as_the_dual_does(rows, 5000, paths)
