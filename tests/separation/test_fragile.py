"""Ties that rest on the last digits are flagged, and no others."""

import pickle

import numpy as np
import pandas as pd
import pytest

import certron
from certron import InputError, separate
from tests.benchmarks import shapes
from tests.shared import DATA, public_data

# name: X, y, X before rounding, and the rows that it separates
ROUNDED = {
    "standardised columns hide a tie": (
        [
            [0.392232270276368, 0.5443310539518172],
            [-0.5883484054145521, -1.4969103983674978],
            [0.392232270276368, 0.5443310539518172],
            [-1.5689290811054721, -0.8164965809277261],
            [1.372812945967288, 1.224744871391589],
        ],
        [0, 1, 0, 1, 1],
        [[3, 3], [2, 0], [3, 3], [1, 1], [4, 4]],
        (1,),
    ),
    "polynomial contrasts hide a tie": (
        [
            [-0.7071067811865476, 1.0, -0.7071067811865476],
            [-0.7071067811865476, 3.0, -2.121320343559643],
            [-0.7071067811865476, 4.0, -2.8284271247461903],
            [0.7071067811865476, 2.0, 1.4142135623730951],
            [0.7071067811865476, 3.0, 2.121320343559643],
            [0.7071067811865476, 3.0, 2.121320343559643],
        ],
        [0, 1, 0, 0, 0, 1],
        [[0, 1, 0], [0, 3, 0], [0, 4, 0], [1, 2, 2], [1, 3, 3], [1, 3, 3]],
        (3,),
    ),
}


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize("name", ROUNDED)
def test_rounding_that_hides_a_separated_row_is_flagged(name):
    X, y, before, separated = ROUNDED[name]
    rounded, exact = separate(X, y), separate(before, y)
    assert (rounded.verdict, rounded.fragile, rounded.fragile_rows) == ("overlap", True, separated)
    assert (exact.separated_rows, exact.fragile) == (separated, False)
    assert repr(rounded).startswith("Separation(verdict='overlap', fragile=True")
    assert "fragile" not in repr(exact)


def rare_level(rows, columns, seed=0):
    """Column 0 is 1 on five positive rows alone."""
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(rows, columns)), random.random(rows) < 0.5
    X[:, 0], y[:5] = np.arange(rows) < 5, True
    return X, y


def rotated(X):
    return (X - X.mean(axis=0)) @ np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2].T


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("shape", [(60, 3), (400, 50), (3000, 4)])
def test_a_rotation_hides_a_rare_level(shape, dtype):
    X, y = rare_level(*shape)
    result = separate(rotated(X).astype(dtype), y)
    assert (result.verdict, result.fragile, result.fragile_rows) == (
        "overlap",
        True,
        (0, 1, 2, 3, 4),
    )


def test_single_precision_is_known_by_its_type_or_its_digits(tmp_path):
    X, y = rare_level(80, 3)
    singles = rotated(X).astype(np.float32)
    pd.DataFrame(singles).add_prefix("x").assign(y=y).to_csv(
        path := tmp_path / "f.csv", index=False
    )
    assert separate(certron.load(path)).fragile
    assert separate(singles.astype(np.float64), y).fragile
    hair = [[1], [2], [1.9999999], [3]]
    assert not separate(hair, [0, 0, 1, 1]).fragile
    assert separate(pd.DataFrame(hair, dtype=np.float32), [0, 0, 1, 1]).fragile


def test_noise_in_the_place_of_zeros_is_flagged():
    X, y = rare_level(3000, 3)
    X[5:, 0] = np.random.default_rng(1).normal(0, 1e-17, len(X) - 5)
    result = separate(X, y)
    assert (result.fragile_rows, result.fragile_columns) == ((0, 1, 2, 3, 4), ("x1",))


@pytest.mark.parametrize(
    ("gap", "fragile"), [("1e-6", False), ("1e-10", False), ("1e-13", True), ("1e-400", True)]
)
def test_an_overlap_by_a_hair(gap, fragile):
    result = separate([["-1"], [gap], ["0"], ["1"]], [0, 0, 1, 1])
    assert (result.verdict, result.fragile) == ("overlap", fragile)
    assert result.fragile_rows == ((0, 3) if fragile else ())


@pytest.mark.parametrize(("dtype", "outlier"), [(np.float64, 1e11), (np.float32, 99_999)])
def test_an_outlier_is_not_flagged(dtype, outlier):
    X, y = shapes.embeddings(2000, 20, dtype=dtype)
    X[5, 7] = outlier
    assert not separate(X, y).fragile


def test_columns_that_are_collinear_up_to_rounding_are_named():
    X, y = shapes.embeddings(800, 5, dtype=float)
    X[:, 0] = X[:, 1] + X[:, 3]
    result = separate(X, y)
    assert (result.fragile_rows, result.fragile_columns) == ((), ("x1", "x2", "x4"))


def test_the_tied_rows_of_separated_data_may_be_fragile_too():
    X, y = rare_level(300, 3)
    y[5:9] = False
    result = separate(np.column_stack([rotated(X), np.isin(range(300), range(5, 9))]), y)
    assert (result.separated_rows, result.fragile_rows) == ((5, 6, 7, 8), (0, 1, 2, 3, 4))


@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize("start", [1.7e9, 1.7e15, 1_700_000_000 * 10**9])
def test_timestamps_are_not_flagged(start, rows):
    X, y = (start + np.arange(rows))[:, None], np.random.default_rng(0).random(rows) < 0.5
    result = separate(X, y)
    assert (result.verdict, result.fragile) == ("overlap", False)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("rows", [60, 3000])
def test_standardised_indicators_are_not_flagged(rows, dtype):
    X, y = rare_level(rows, 2)
    X = np.column_stack([X, np.eye(3)[np.arange(rows) % 3]])
    result = separate(((X - X.mean(axis=0)) / X.std(axis=0)).astype(dtype), y)
    assert (result.separated_rows, result.fragile) == ((0, 1, 2, 3, 4), False)


@pytest.mark.parametrize(
    "path",
    sorted([*DATA.glob("rcd/*.csv"), *DATA.glob("separation/*.csv")]),
    ids=lambda path: path.stem,
)
def test_no_public_table_is_flagged(path):
    data = certron.load(path, missing=[], positive="versicolor" if path.stem == "iris" else None)
    assert not separate(data).fragile
    assert not separate(data.floats().astype(np.float32), data.labels()).fragile


def test_endometrial_after_principal_components():
    data = certron.load(public_data("separation/endometrial.csv"))
    result = separate(rotated(data.floats()), data.labels())
    assert (result.verdict, result.fragile_rows) == ("overlap", separate(data).separated_rows)


def test_it_survives_pickling_and_refuses_a_changed_array():
    X, y = rare_level(60, 3)
    X = rotated(X)
    read, unread = separate(X, y), separate(X, y)
    assert read.fragile
    assert b"fragility" not in (saved := pickle.dumps(read))
    assert pickle.loads(saved).fragile_rows == read.fragile_rows
    X[0] = 9
    with pytest.raises(InputError, match="has changed"):
        _ = unread.fragile
    assert "overlap" in repr(unread)
