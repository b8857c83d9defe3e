"""The bracket on the fewest errors."""

import pickle
import subprocess
import sys
import threading
import time
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron._kernel.gate import Checked
from certron.certificates import check, load_certificate
from certron.data import load
from certron.verified.errors import InputError
from certron.zero_one import minimize_errors
from certron.zero_one.bracket import _minimize, _packing, _search
from certron.zero_one.bracket._annealing import anneal
from certron.zero_one.bracket._search import drop_worst_rows
from certron.zero_one.bracket._tree import BoundSearch
from certron.zero_one.distinct_rows import DistinctRows
from tests.cases import CASES
from tests.shared import public_data
from tests.zero_one.small import examples, fewest_errors, noisy, question, tables

HARD = noisy(300, 8, 70)  # far beyond a proof of optimality
BLURRED = st.builds(lambda a, b: a + Fraction(b, 10**30), st.integers(-1, 1), st.integers(-1, 1))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_hard_cases_are_certified_optimal(case):
    best = minimize_errors(case.X, case.y, time_limit=None)
    assert (best.errors, best.lower_bound) == (case.fewest_errors, case.fewest_errors)
    assert best.optimal
    assert check(case.X, case.y, certificate=best.certificate)


@given(tables() | tables(BLURRED, most_columns=2), st.booleans(), st.sampled_from([0, 1, None]))
def test_no_bracket_excludes_the_optimum(table, intercept, steps):
    best = minimize_errors(*table, intercept=intercept, steps=steps, time_limit=None)
    optimum = fewest_errors(*table, intercept)
    assert all(moment.lower_bound <= optimum <= moment.errors for moment in best.history)
    assert best.history[-1][1:3] == (best.lower_bound, best.errors)
    assert best.optimal == (best.errors == best.lower_bound)
    assert best.optimal or steps is not None
    assert check(*table, certificate=best.certificate)


@pytest.mark.parametrize("lie", ["nothing", "any rows"])
def test_the_proof_survives_a_useless_float_search(lie, monkeypatch):
    def pack(self, room, prices, need):
        yield
        listed = np.flatnonzero(room)[:4]
        if lie == "nothing" or len(listed) < 4:
            return self.empty
        return _packing.Packing(listed[None], np.array([int(min(need, *room[listed]))]))

    X, y = noisy(14, 2, 5)
    expected = minimize_errors(X, y, time_limit=None).errors
    monkeypatch.setattr(_packing.Packer, "pack", pack)
    assert minimize_errors(X, y, time_limit=None).lower_bound == expected > 1


def test_copies_and_contradictions_count_in_full():
    X, y = [[0]] * 700 + [[1]] * 500, [0] * 400 + [1] * 300 + [0] * 100 + [1] * 400
    best = minimize_errors(X, y, time_limit=None)
    assert (best.errors, best.lower_bound) == (400, 400)
    assert len(best.certificate.claims[1].witnesses) == 2


def test_breast_has_eleven_errors_and_the_file_shows_it(tmp_path):
    data = load("breast")
    best = minimize_errors(data, time_limit=None)
    assert (best.errors, best.lower_bound, best.interrupted) == (11, 11, False)
    wrong = best.predict(data) != np.array(data.classes)[data.cells.labels.codes]
    assert tuple(np.flatnonzero(wrong)) == best.misclassified_rows
    best.save(tmp_path / "best.json")
    assert check(data, certificate=load_certificate(tmp_path / "best.json"))
    assert pickle.loads(pickle.dumps(best)) == best


@pytest.mark.parametrize(("name", "optimum"), [("separation/banknote", 7), ("rcd/votes84", 5)])
def test_known_optima(name, optimum):
    best = minimize_errors(load(public_data(f"{name}.csv")), time_limit=None)
    assert (best.errors, best.lower_bound) == (optimum, optimum)


def test_peeling_drops_the_flipped_rows():
    problem = DistinctRows.of(examples(*noisy(300, 4, 10)))
    *_, w = drop_worst_rows(problem, np.random.default_rng(0))
    assert 0 < problem.error(problem.exact(w)) <= 10


def test_annealing_finds_the_optimum_from_a_poor_start():
    problem = DistinctRows.of(load("breast").examples(True))
    found = anneal(problem, np.eye(10)[0], 1.0, 20_000, np.random.default_rng(0))
    assert min(problem.error(problem.exact(w)) for w in found) == 11


def test_many_rows_are_packed_block_by_block():
    rows = examples(*noisy(3 * _packing.BLOCK_ROWS + 1, 2, 900))
    attempt = BoundSearch(DistinctRows.of(rows), np.random.default_rng(0), print).find_bound(
        2000, 0
    )
    with pytest.raises(StopIteration) as end:  # noqa: PT012
        while True:
            next(attempt)
    Checked(question(rows), None, (end.value.value,))
    assert _packing.BLOCK_ROWS / 4 < end.value.value.errors <= 900  # more than one block can hold


def test_steps_repeat_whatever_the_clock_and_the_threads_do(monkeypatch):
    first = minimize_errors(*HARD, steps=8)

    def slowly(problem, rng):
        for weights in _search.search(problem, rng):
            time.sleep(0.03)
            yield weights

    monkeypatch.setattr(_minimize, "search", slowly)
    again = minimize_errors(*HARD, steps=8, time_limit=0)
    assert again == first
    assert [moment[:3] for moment in again.history] == [moment[:3] for moment in first.history]
    assert 0 < first.lower_bound < first.errors < first.history[0].errors
    assert minimize_errors(*HARD, steps=8, seed=1).weights != first.weights


@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_the_time_limit_leaves_a_valid_bracket(time_limit):
    best = minimize_errors(*HARD, time_limit=time_limit)
    assert not best.optimal
    assert not best.interrupted
    assert check(*HARD, certificate=best.certificate)


def test_ctrl_c_returns_the_bracket_shown_last():
    seen = []

    def progress(state):
        seen.append(state)
        if state.done >= 3:
            raise KeyboardInterrupt

    best = minimize_errors(*HARD, time_limit=None, progress=progress)
    assert best.interrupted
    assert seen[-1].detail == f"{best.lower_bound} <= fewest errors <= {best.errors}"
    assert check(*HARD, certificate=best.certificate)
    for a, b in pairwise(best.history):
        assert b.errors - b.lower_bound < a.errors - a.lower_bound
    for thread in threading.enumerate():
        if thread.name == "certron search":
            thread.join(60)
            assert not thread.is_alive()


def test_a_failure_of_the_search_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(_search, "drop_worst_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        minimize_errors(*HARD, steps=20)


def test_tiny_data_loads_no_compiler():
    code = (
        "import sys; from certron.zero_one import *;"
        "assert minimize_errors([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]).optimal;"
        "assert not {'numba', 'highspy', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


@pytest.mark.parametrize(
    "options",
    [{"time_limit": -1}, {"time_limit": np.nan}, {"time_limit": "9"}, {"steps": 1.5}, {"seed": -1}],
)
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        minimize_errors([[0], [1]], [0, 1], **options)
