"""When `float_perceptron` is bound to stop."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron import InputError, load
from certron._support.rationals import read_binary
from certron.separation._floating import (
    LARGEST,
    TINY,
    UNIT,
    float_perceptron,
    float_perceptron_bound,
)

DOUBLES = st.floats(allow_nan=False, allow_infinity=False)


@given(DOUBLES, DOUBLES)
def test_doubles_meet_the_model(a, b):
    p, q = read_binary(a), read_binary(b)
    for rounded, exact in (a + b, p + q), (a * b, p * q):
        assert abs(exact) > LARGEST or abs(read_binary(rounded) - exact) <= UNIT * abs(exact) + TINY


@pytest.mark.parametrize("intercept", [True, False])
def test_a_run_keeps_to_its_bound(intercept):
    data = load("iris", positive="setosa")
    run = float_perceptron(data, intercept=intercept, epochs=None)
    assert run == float_perceptron(data, intercept=intercept)
    assert run.converged
    assert run.mistakes <= float_perceptron_bound(data, intercept=intercept) < 1000


def test_the_bound_is_twice_the_exact_one():
    X, y = [[3], [-3]], [1, 0]
    assert float_perceptron_bound(X, y, intercept=False) == 2
    assert float_perceptron(X, y, intercept=False, epochs=None).mistakes == 1


def test_sonar_is_bound_to_stop():
    assert 2_729_231 <= float_perceptron_bound(load("sonar", positive="R")) < 10**8


@pytest.mark.parametrize(
    ("xs", "intercept"),
    [
        (["1", "1"], True),  # inseparable
        (["0.100000000000000001", "0.1"], True),  # inseparable once rounded
        (["1e-170", "-1e-170"], False),  # every product underflows
        (["1e400", "-1e400"], False),  # no double holds a cell
    ],
)
def test_data_that_never_converges_gets_no_bound(xs, intercept):
    X, y = [[x] for x in xs], [1, 0]
    assert float_perceptron_bound(X, y, intercept=intercept) is None
    with pytest.raises(InputError, match="may never stop"):
        float_perceptron(X, y, intercept=intercept, epochs=None)
    if xs[0] != "1e400":
        assert not float_perceptron(X, y, intercept=intercept, epochs=100).converged


def test_scores_that_overflow_get_no_bound():
    assert float_perceptron_bound([["1e160"], ["-1e160"]], [1, 0], intercept=False) is None
    assert float_perceptron_bound([["1e150"], ["-1e150"]], [1, 0], intercept=False) == 2
