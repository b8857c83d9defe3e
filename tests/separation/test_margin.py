import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

from certron._cone._active_set import ExactCone
from certron.data import load
from certron.separation import max_margin
from tests.cases import BY_NAME, CASES
from tests.separation import brute
from tests.separation.sabotage import floats
from tests.shared import public_data


def assert_tight(result):
    lower, upper = Fraction(result.lower), Fraction(result.upper)
    squares = brute.exact(result.lower_squared), brute.exact(result.upper_squared)
    assert 0 < lower**2 <= squares[0] <= squares[1] <= upper**2
    assert upper <= lower * (1 + Fraction(1, 10**6))
    assert result.witness is None


def assert_bounds(result, Z, intercept=True):
    """Work out both bounds again in Fractions."""
    assert_tight(result)
    least = min(brute.dot(result.weights, z) for z in Z)
    norm = sum(brute.exact(w) ** 2 for w in result.weights[intercept:])
    assert abs(least - 1) < 1e-5
    assert least**2 >= brute.exact(result.lower_squared) * norm
    hull = result.certificate.claims[-1].hull
    point = brute.combine(hull, Z)
    assert sum(hull.values()) == 1
    assert not any(point[:intercept])
    assert sum(x * x for x in point) <= brute.exact(result.upper_squared)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_small_cases(case):
    result, Z = max_margin(case.X, case.y), brute.signed(case.X, case.y)
    if case.verdict == "complete":
        assert_bounds(result, Z)
    else:
        assert (result.weights, result.lower, result.upper) == (None, None, None)
        assert result.witness
        assert not any(brute.combine(result.witness, Z))


@pytest.mark.parametrize(
    ("name", "margin"),
    [("timestamps", "0.5"), ("thin gap", "5e-11"), ("beyond the double range", "5e399")],
)
def test_simple_margins_are_exact(name, margin):
    result = max_margin(BY_NAME[name].X, BY_NAME[name].y)
    assert result.lower == result.upper == Decimal(margin)
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_irrational_margin_is_rounded_outward():
    result = max_margin([[0, 0], [2, 2]], [0, 1])
    assert result.lower_squared == result.upper_squared == 2
    assert (result.lower, result.upper) == (Decimal("1.41421356"), Decimal("1.41421357"))


@pytest.mark.parametrize("mode", ["working", "stall"])
@given(data=brute.hard_data() | brute.float_data(), intercept=st.booleans())
def test_degenerate_and_badly_scaled_data(data, intercept, mode):
    Z = brute.signed(*data, intercept)
    with floats(mode):
        result = max_margin(*data, intercept=intercept)
    if len(brute.separated(Z)) == len(Z):
        assert_bounds(result, Z, intercept)
    else:
        assert result.witness


def separable(rows, columns):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns))
    return X, X @ random.normal(size=columns) > 0


@pytest.mark.parametrize("shape", [(2000, 15), (30, 80)])
@pytest.mark.parametrize("kind", ["intercept", "origin", "constant column"])
def test_doubles_suffice_for_ordinary_data(shape, kind, monkeypatch):
    monkeypatch.setattr(ExactCone, "__init__", lambda *_: pytest.fail("the float search failed"))
    X, y = separable(*shape)
    if kind == "constant column":
        X = np.column_stack([X + 3, np.full(len(X), 2)])
    result = max_margin(X, y, intercept=kind == "intercept")
    assert_bounds(result, brute.signed(X.tolist(), y, kind == "intercept"), kind == "intercept")


def test_agrees_with_a_support_vector_machine_and_with_the_exact_search():
    X, y = separable(60, 14)
    result = max_margin(X, y)
    peer = SVC(kernel="linear", C=1e9, tol=1e-9).fit(X, y)
    assert float(result.lower) == pytest.approx(1 / np.linalg.norm(peer.coef_), rel=1e-4)
    with floats("stall"):
        exact = max_margin(X, y)
    assert max(result.lower, exact.lower) <= min(result.upper, exact.upper)


def test_columns_in_very_different_units_leave_few_exact_steps(monkeypatch):
    steps, enter = [], ExactCone.enter
    monkeypatch.setattr(ExactCone, "enter", lambda *args: steps.append(enter(*args)))
    X, y = separable(1000, 12)
    assert_tight(max_margin(X * 100.0 ** np.arange(-6, 6), y))
    assert_tight(max_margin(*load_breast_cancer(return_X_y=True)))
    assert len(steps) < 40


@pytest.mark.parametrize(("name", "margin"), [("sonar", 0.001080453), ("mushroom", 0.22699446)])
def test_public_data(name, margin):
    data = (
        load(name) if name == "sonar" else load(public_data(f"separation/{name}.csv"), missing=[])
    )
    result = max_margin(data)
    assert_tight(result)
    assert float(result.lower) == pytest.approx(margin, rel=1e-6)


def test_a_gap_too_thin_for_doubles_gets_longer_weights():
    X, y = separable(60, 4)
    w = np.linalg.lstsq(X, 2.0 * y - 1)[0]
    y = X @ w > 0
    X[:20] -= np.outer(X[:20] @ w / (w @ w) - 1e-14 * (2 * y[:20] - 1), w)
    result = max_margin(X, y)
    assert_bounds(result, brute.signed(X.tolist(), y))
    assert result.upper < Decimal("1e-12")
