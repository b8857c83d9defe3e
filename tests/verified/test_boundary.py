import doctest
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from certron import verified
from certron.verified import qvec, training_set
from certron.verified.boundary import inputs as boundary
from certron.verified.boundary import number
from certron.verified.errors import InputError
from certron.verified.gmp import mpq

T = training_set([[2], [1]], [True, False])
W = qvec([0, 0])
LEARNERS = ["perceptron", "perceptron_MCE", "MCE", "averaged_perceptron", "voted_perceptron"]
PASSES = [
    *["inner_perceptron", "inner_perceptron_MCE", "certifier", "fueled_perceptron"],
    *["correctly_classified", "misclassified", "perceptron_criterion", "upper_constant"],
]


@pytest.mark.parametrize(
    ("y", "positive", "expected"),
    [
        ([], None, []),
        ([True], None, [True]),
        ([0, 0], None, [False, False]),
        ([-1], None, [False]),
        (np.array([1.0, -1.0]), None, [True, False]),
        (["M", "R"], None, [False, True]),
        (["M", "R"], "M", [True, False]),
        (["10", "9"], None, [True, False]),
        (["AA", "Aa"], None, [False, True]),
        (["apple", "Banana"], None, [True, False]),
        (["yes", "Yes", "yes "], "yes", [True, False, False]),
        ([2, "2.0", 1], None, [True, True, False]),
        (["a", "b", "c"], "b", [False, True, False]),
    ],
)
def test_labels(y, positive, expected):
    examples = training_set([[0]] * len(y), y, positive=positive)
    assert [label for _, label in examples] == expected
    assert all(type(label) is bool for _, label in examples)


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, pl.DataFrame, sparse.csr_array])
def test_a_float32_keeps_its_short_meaning_in_any_container(container):
    X = container(np.array([[0.1, 0, 2], [3, 0.7, 0]], dtype=np.float32))
    assert training_set(X, pd.Series([1, 0])) == (
        (qvec(["0.1", 0, 2]), True),
        (qvec([3, "0.7", 0]), False),
    )


def test_a_frame_does_not_round_its_integers():
    X = pd.DataFrame({"a": [2**60 + 1], "b": [0.5]})
    assert training_set(X, [1]) == ((qvec([2**60 + 1, 0.5]), True),)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [2]], [1], "2 rows and y has 1"),
        ([[1], [2, 3]], [0, 1], "row 1 has length 2"),
        ([1, 2], [0, 1], "row 0 is 1"),
        (["12", "34"], [0, 1], "row 0 is '12'"),
        ([[1], ["x"]], [0, 1], "entry 0 of row 1"),
        ([[1], [2]], [1, None], "label 1 is missing"),
        ([[1], [2]], [float("nan"), 1], "label 0 is missing"),
        ([[1], [2]], [[0], [1]], "flat list"),
        ([[1], [2]], ["a", "a"], "two classes and has a"),
        ([[1], [2], [3]], [0, 1, 2], "two classes and has 0, 1, 2"),
    ],
)
def test_bad_data_is_refused_with_its_place(X, y, message):
    with pytest.raises(InputError, match=message):
        training_set(X, y)


def test_an_absent_positive_class_is_refused():
    with pytest.raises(InputError, match="classes a, b"):
        training_set([[1], [2]], ["a", "b"], positive="c")


@pytest.mark.parametrize("name", LEARNERS + PASSES)
@pytest.mark.parametrize(
    ("examples", "w", "message"),
    [
        (T, (mpq(0), 0.0), r"w\[1\] is the float"),
        (T, (False, 0), r"w\[0\] is the bool"),
        (T, list(W), "w is the list"),
        (T, qvec([0]), "w has length 1"),
        (T, qvec([0, 0, 0]), "w has length 3"),
        ((*T, ((0.5,), True)), W, r"T\[2\]\[0\]\[0\] is the float"),
        ((*T, (qvec([1]), -1)), W, r"T\[2\]\[1\] is the int"),
        ((*T, (qvec([1, 1]), True)), W, "example 2 of T has length 2"),
        (iter(T), W, "T is the tuple_iterator"),
    ],
)
def test_nothing_inexact_or_misshapen_gets_in(name, examples, w, message):
    fuel = {"E": 0} if name in LEARNERS else {}  # refused even where no arithmetic would notice
    with pytest.raises(InputError, match=message):
        getattr(verified, name)(**fuel, T=examples, w=w)


@pytest.mark.parametrize("fuel", [-1, 2.0, True, None])
def test_fuel_is_a_count(fuel):
    with pytest.raises(InputError, match=r"^E is"):
        verified.perceptron(fuel, T, W)


@pytest.mark.parametrize(
    "call",
    [
        lambda: verified.dot(W, qvec([1])),
        lambda: verified.add(W, (0.5, 0.5)),
        lambda: verified.scale(0.5, W),
        lambda: verified.class_of(0.5),
        lambda: verified.voted_tally(W, ((), (1,)), qvec([1, 2])),
        lambda: verified.voted_tally(W, (T, (1,)), qvec([1])),
    ],
)
def test_the_small_functions_are_guarded_too(call):
    with pytest.raises(InputError):
        call()


def test_a_failed_call_leaves_the_guards_on():
    with pytest.raises(InputError, match="is_separator"):
        verified.sufficient_fuel(T, W, W)
    with pytest.raises(InputError, match="float"):
        verified.normsq((0.5,))


def test_guards_and_preconditions_survive_python_O():
    script = """
from certron.verified import *
T, w = training_set([[2], [1]], [1, 0]), qvec([0, 0])
for call, args in [(MCE, (9, T, (0.0, 0.0))), (MCE, (0, T, w[:1])), (ABC, (T, w, w))]:
    try:
        call(*args)
    except ValueError:
        print("refused")
print(*perceptron(9, T, w))
"""
    printed = subprocess.check_output([sys.executable, "-O", "-c", script], text=True)
    assert printed.split() == ["refused"] * 3 + ["-3", "2"]


@pytest.mark.parametrize("module", [verified, boundary, number], ids=lambda module: module.__name__)
def test_the_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > failed == 0
