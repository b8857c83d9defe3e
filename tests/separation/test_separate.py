import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron.certificates import check
from certron.data import load
from certron.separation import separate
from certron.verified.errors import InputError
from tests.cases import CASES
from tests.separation import brute
from tests.separation.sabotage import floats
from tests.shared import public_data

MODES = ["working", "stall", "lie"]


def assert_evidence(result, Z):
    """The result's own fields prove its verdict."""
    separated = set(result.separated_rows)
    verdict = "complete" if len(separated) == len(Z) else "quasi-complete"
    otherwise = "fragile" if result.fragile_rows else "overlap"
    assert result.verdict == (verdict if separated else otherwise)
    assert (result.weights is None) == (not separated)
    assert (result.witness is None) == (result.verdict == "complete")
    for i, z in enumerate(Z if separated else ()):
        score = brute.dot(result.weights, z)
        assert score > 0 if i in separated else score == 0
    if result.witness is not None:
        assert 0 < len(result.witness) <= len(Z[0]) + 1
        assert min(result.witness.values()) > 0
        assert not any(brute.combine(result.witness, Z))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_small_cases(case, mode):
    with floats(mode):
        result = separate(case.X, case.y, coefficients=True)
    assert result.verdict == case.verdict
    assert list(result.separated_rows) == case.separated_rows
    assert list(result.coefficients) == case.coefficients
    assert_evidence(result, brute.signed(case.X, case.y))


@pytest.mark.parametrize("mode", MODES)
@given(data=brute.hard_data() | brute.float_data(), intercept=st.booleans())
def test_agrees_with_brute_force(data, intercept, mode):
    Z = brute.signed(*data, intercept)
    with floats(mode):
        result = separate(*data, intercept=intercept)
        assert brute.exact_fates(result, data[0]) == brute.fates(Z)
    assert result.separated_rows == brute.separated(Z)
    assert_evidence(result, Z)


def layered(seed, rows=40, columns=5):
    """Sparse data in which columns separate some rows each, and the rest may overlap."""
    random = np.random.default_rng(seed)
    X = random.integers(-2, 3, (rows, columns)) * (random.random((rows, columns)) < 0.3)
    scores = X @ (random.integers(-1, 2, columns) * (random.random(columns) < 0.6))
    y = np.where(scores == 0, random.random(rows) < 0.5, scores > 0)
    return [*X.tolist(), [0] * columns, [seed % 2] * columns], [*y.tolist(), False, True]


@given(st.integers(0, 10**6), st.data())
def test_shifts_scales_and_shuffles_change_nothing(seed, data):
    X, y = layered(seed)
    order = np.random.default_rng(seed).permutation(len(y)).tolist()
    before = separate(X, y)
    after = separate(data.draw(brute.moved([X[i] for i in order])), [y[i] for i in order])
    assert after.verdict == before.verdict
    assert sorted(order[i] for i in after.separated_rows) == list(before.separated_rows)


@pytest.mark.parametrize("mode", MODES[1:])
@pytest.mark.parametrize("seed", range(4))
def test_the_exact_search_alone_gives_the_same_answer(seed, mode):
    X, y = layered(seed, rows=600)
    expected = separate(X, y, coefficients=True)
    with floats(mode):
        found = separate(X, y, coefficients=True)
    assert found.separated_rows == expected.separated_rows
    assert found.coefficients == expected.coefficients


OVERLAPS = [f"rcd/{name}" for name in ("australian", "cleveland", "german", "heart", "pima")]
OVERLAPS += ["rcd/votes84", "separation/haberman", "separation/banknote", "separation/spambase"]


@pytest.mark.usefixtures("floats_suffice")
@pytest.mark.parametrize(
    ("name", "positive", "verdict", "separated"),
    [
        ("sonar", None, "complete", 208),
        ("iris", "setosa", "complete", 150),
        ("separation/mushroom", None, "complete", 8124),
        ("ionosphere", None, "quasi-complete", 38),
        ("separation/endometrial", None, "quasi-complete", 13),
        ("breast", None, "overlap", 0),
        ("iris", "versicolor", "overlap", 0),
        ("iris", "virginica", "overlap", 0),
        *[(name, None, "overlap", 0) for name in OVERLAPS],
    ],
)
def test_public_data(name, positive, verdict, separated):
    if "/" in name:
        data = load(public_data(f"{name}.csv"), missing=[])
    else:
        data = load(name, positive=positive)
    result = separate(data, coefficients=True)
    assert (result.verdict, len(result.separated_rows)) == (verdict, separated)
    if "endometrial" in name:
        assert result.coefficients == ("finite", "+inf", "finite", "finite")
        assert result.weights == (0, 1, 0, 0)


@pytest.mark.usefixtures("floats_suffice")
class TestOrdinaryData:
    """Each shape of ordinary data is settled without the exact search, and with a small proof."""

    def test_levels_of_a_category_with_one_class_are_to_blame(self):
        random = np.random.default_rng(0)
        level, y = random.integers(0, 60, 400), random.random(400) < 0.3
        pure = [k for k in np.unique(level) if len(set(y[level == k])) == 1]
        result = separate(np.eye(60)[level], y)
        assert result.separated_rows == tuple(np.flatnonzero(np.isin(level, pure)))
        assert [k - 1 for k, weight in enumerate(result.weights) if weight] == pure

    @pytest.mark.parametrize("on_plane", [12, 2000])
    def test_rows_on_a_hyperplane_are_tied(self, on_plane):
        random = np.random.default_rng(0)
        X, w = random.integers(-99, 99, (4000, 4)), np.array([1, 2, -3, 5])
        X[:on_plane:2, 0] -= X[:on_plane:2] @ w
        X[1:on_plane:2] = X[:on_plane:2]
        y = X @ w > 0
        y[:on_plane:2] = True
        result = separate(X / 100, y)
        assert result.separated_rows == tuple(np.flatnonzero(X @ w))
        assert result.weights == (0, *w)
        assert len(result.certificate.claims[-1].multipliers) <= 300

    @pytest.mark.parametrize("shape", [(3000, 30), (60, 300)])
    def test_a_leaking_column_is_named_alone(self, shape):
        X = np.random.default_rng(0).normal(size=shape)
        assert np.flatnonzero(separate(X, X[:, 17] > 0).weights[1:]).tolist() == [17]

    def test_wide_data_with_a_contradiction(self):
        X = np.random.default_rng(0).normal(size=(30, 400))
        X[1] = X[0]
        result = separate(X, np.arange(30) % 2)
        assert result.separated_rows == tuple(range(2, 30))
        assert result.witness == {0: 1, 1: 1}

    def test_dependent_columns_are_undetermined(self):
        random = np.random.default_rng(0)
        X = random.integers(-999, 999, (3000, 6))
        X[:, 0], X[:, 5] = X[:, 1] + X[:, 2], 0
        result = separate(X / 10, random.random(3000) < 0.5)
        assert result.verdict == "overlap"
        finite = [j for j, fate in enumerate(result.coefficients) if fate == "finite"]
        assert finite == [0, 4, 5]

    @pytest.mark.parametrize("constant", [None, 1, -2.5])
    def test_timestamps_with_an_intercept_or_a_constant_column(self, constant):
        X = 1.7e15 + np.arange(3000.0)[:, None]
        if constant:
            X = np.column_stack([X, np.full(3000, constant)])
        result = separate(X, np.arange(3000) > 1000, intercept=not constant)
        assert result.verdict == "complete"

    def test_a_wide_margin_gives_short_numbers(self):
        random = np.random.default_rng(0)
        X = random.normal(size=(500, 3))
        X = X[np.abs(X.sum(axis=1)) > 0.5]
        assert max(map(abs, separate(X, X.sum(axis=1) > 0).weights)) <= 5


def test_a_column_summed_in_doubles_is_only_nearly_dependent():
    random = np.random.default_rng(0)
    X = random.normal(size=(800, 4))
    X[:, 0] = X[:, 1] + X[:, 2]
    result = separate(X, random.random(800) < 0.5)
    assert brute.exact_fates(result, X) == ("finite",) * 5
    assert result.coefficients == ("finite", "fragile", "fragile", "fragile", "finite")


def test_a_constant_column_points_to_the_option():
    X, y = pd.DataFrame({"const": [1, 1, 1], "none": [0, 0, 0], "x": [1, 2, 3]}), [0, 1, 0]
    assert "'const'" in repr(separate(X, y))
    assert "intercept=False" in repr(separate(X, y))
    assert separate(X, y, intercept=False).notes == ()
    assert separate(X[["none", "x"]], y).notes == ()


def test_fates_are_saved_only_on_request(tmp_path):
    X, y = [[1], [2], [2], [3]], [0, 0, 1, 1]
    for asked in (False, True):
        result = separate(X, y, coefficients=asked)
        assert ("+inf" in repr(result)) == asked
        result.save(path := tmp_path / "result.json")
        assert ("+inf" in path.read_text()) == asked
        assert check(X, y, certificate=path)


def test_a_pickled_result_is_equal_and_still_finds_fates():
    result = separate([[1], [2], [2], [3]], [0, 0, 1, 1])
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert copy.coefficients == ("-inf", "+inf")
    complete = pickle.loads(pickle.dumps(separate([[1], [3]], [0, 1])))
    assert complete.predict([[0], [5]]).tolist() == [0, 1]


def test_fates_of_a_changed_array_are_refused():
    X = np.array([[1.0], [2.0], [3.0]])
    result = separate(X, [0, 0, 1])
    X[0] = 9
    with pytest.raises(InputError, match="has changed"):
        _ = result.coefficients


def test_small_data_loads_no_heavy_library():
    script = (
        "import sys; from certron.separation import *; X, y = [[1], [2]], [0, 1];"
        "separate(X, y); max_margin(X, y); certify(X, y, model=float_perceptron(X, y));"
        "print({'numba', 'sklearn', 'scipy', 'highspy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
