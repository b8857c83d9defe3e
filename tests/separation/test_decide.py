import os
import random
import signal
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron._cone import _echelon
from certron._cone.decide import Separator, Witness, decide, witness_on
from certron._design.reading import as_dataset
from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from tests.separation import brute


@given(brute.hard_data(), st.booleans(), st.integers(1, 7))
def test_any_rows_get_a_separator_or_a_witness(data, intercept, kept):
    Z = brute.signed(*data, intercept)[:kept]
    found = decide(as_dataset(*data).examples(intercept).take(slice(kept)))
    if isinstance(found, Separator):
        assert all(brute.dot(found.weights, z) > 0 for z in Z)
    else:
        assert min(found.multipliers.values()) > 0
        assert not any(brute.combine(found.multipliers, Z))


def test_no_rows_and_no_columns():
    def empty(labels, columns, intercept):
        return DenseRows(
            DenseMatrix(np.zeros((len(labels), columns))), np.array(labels, bool), intercept
        )

    assert decide(empty([], 2, True)) == Separator((0, 0, 0))
    assert decide(empty([0, 0], 0, True)) == Separator((-1,))
    assert decide(empty([0, 1], 0, True)) == Witness({0: 1, 1: 1})
    assert decide(empty([1], 0, False)) == Witness({0: 1})


def test_multipliers_for_a_few_rows():
    rows = as_dataset([[0.1], [0.2], [0.5], [0.9]], [1, 0, 1, 1]).examples(True)
    assert witness_on(rows, [0, 1, 2]) == Witness({0: 3, 1: 4, 2: 1})
    assert witness_on(rows, [0, 1, 2, 3]) == Witness({0: 3, 1: 4, 2: 1})
    assert witness_on(rows, [0, 1]) is None
    assert witness_on(rows, [1, 2, 3]) is None
    assert witness_on(rows, []) is None


@pytest.mark.parametrize("child_works", [True, False])
def test_a_long_job_has_the_same_answer(monkeypatch, child_works):
    matrix = [[2, 4, 1, 7], [1, 2, 3, 10**5000]]
    expected = _echelon.echelon(matrix)
    monkeypatch.setattr(_echelon, "LONG_JOB", -1)
    if child_works:
        monkeypatch.setattr(_echelon, "_reduce", lambda _: pytest.fail("solved in this process"))
    else:
        monkeypatch.setattr(_echelon, "__file__", os.devnull + "/missing.py")
    assert _echelon.echelon(matrix) == expected
    assert expected.pivots == [0, 2]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_an_interrupt_ends_a_long_job(monkeypatch):
    bits, children = random.Random(0).getrandbits, []
    matrix = [[bits(2000) for _ in range(201)] for _ in range(200)]

    class Watched(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            children.append(self)
            signal.setitimer(signal.ITIMER_REAL, 0.3)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            _echelon.echelon(matrix)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert [child.wait() for child in children] == [-signal.SIGKILL] * 2  # with its watcher
