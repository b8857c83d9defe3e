"""Ties that rest on the last digits get no all-clear, and all others do."""

import pickle
from fractions import Fraction

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse

import certron
from certron import separate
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
    assert (rounded.verdict, rounded.fragile, rounded.fragile_rows) == ("fragile", True, separated)
    assert (exact.separated_rows, exact.fragile) == (separated, False)
    assert repr(rounded).startswith("Separation(verdict='fragile'")
    assert rounded.refit[0] == exact.refit[0] == [i for i in range(len(y)) if i not in separated]
    assert len(rounded.refit[1]) == len(exact.refit[1])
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
        "fragile",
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
    ("cell", "verdict"),
    [
        (0.300001, "overlap"),
        (0.3000000001234567, "overlap"),
        (0.3000000000001, "fragile"),
        (0.1 + 0.2, "fragile"),
        ("3.000000000000000444e-01", "fragile"),
    ],
)
def test_an_overlap_by_a_hair(cell, verdict):
    result = separate([[-1], [cell], [0.3], [1]], [0, 0, 1, 1])
    assert (result.verdict, result.fragile) == (verdict, verdict == "fragile")
    assert result.fragile_rows == ((0, 3) if result.fragile else ())


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize(
    "column",
    [
        [0, 10**15 + 1, 10**15, 3 * 10**15],
        [0, 10**30 + 1, 10**30, 3 * 10**30],
        np.array([0, 2**23 + 1, 2**23, 2**24], np.float32),
        ["-1", "1e-13", "0", "1"],
        [-1.5, 1e-300, 0.0, 1.25],
        ["-1", "1e-400", "0", "1"],
        ["0", "333333333333334/1000000000000001", "1/3", "1"],
        *([1, 2, 2 - Fraction(1, 10**k), 3] for k in (13, 15, 30)),
    ],
    ids=str,
)
def test_integers_fractions_and_short_decimals_are_never_fragile(column):
    X = column[:, None] if isinstance(column, np.ndarray) else [[x] for x in column]
    result = separate(X, [0, 0, 1, 1])
    assert (result.verdict, result.fragile, result.unique) == ("overlap", False, True)
    assert result.coefficients == ("finite", "finite")


def test_a_rounded_column_does_not_make_an_exact_one_fragile():
    x, y = [0, 3 * 10**15, *[10**15 + 1, 10**15] * 10], [0, 1, *[0, 1] * 10]
    frame = pd.DataFrame({"x": x, "noise": np.random.default_rng(0).normal(size=22)})
    assert separate(frame, y).verdict == "overlap"


def test_exact_powers_of_short_decimals_are_not_fragile():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.integers(9000, 9999, 80) / 1000, "y": np.arange(80) % 2})
    powers = " + ".join(f"I(x**{k})" for k in range(1, 11))
    assert not separate(frame, formula=f"y ~ {powers}").fragile


def mixed(X):
    """The first two columns as their sum and a difference, rounded. The others are as they were."""
    return np.column_stack([X[:, 0] / 3 + X[:, 1] / 7, X[:, 1] / 11 - X[:, 0] / 13, X[:, 2:]])


@pytest.mark.parametrize("shift", [0, 5])
def test_just_the_coefficients_concerned_are_fragile_and_refit_gives_the_others(shift):
    X, y = rare_level(200, 3)
    result = separate(design := mixed(X) + shift, y, coefficients=True)
    assert result.coefficients == ("fragile" if shift else "finite", "fragile", "fragile", "finite")
    rows, columns = result.refit
    assert (rows, len(columns)) == (list(range(5, 200)), 3)
    frame = pd.DataFrame(sm.add_constant(design), columns=result.columns)
    fit = sm.Logit(y[rows], frame.loc[rows, columns]).fit(disp=False)
    true = sm.Logit(y[rows], sm.add_constant(X[rows, 1:])).fit(disp=False)
    assert (fit.params["x3"], fit.bse["x3"]) == pytest.approx((true.params[2], true.bse[2]))


def test_the_certificate_holds_the_exact_claim(tmp_path):
    X, y, *_ = ROUNDED["standardised columns hide a tie"]
    result = separate(X, y, coefficients=True)
    assert (result.coefficients, result.separated_rows) == (("fragile",) * 3, ())
    assert [each.fate for each in result.certificate.claims[-1].fates] == ["finite"] * 3
    result.save(path := tmp_path / "c.json")
    assert "fragile" not in path.read_text()
    assert certron.check(X, y, certificate=path, reference=True)


def outcomes(family, count):
    """An outcome under which a level on the first five rows separates them, and its options."""
    random, rare = np.random.default_rng(1), np.arange(count) < 5
    y, options = random.integers(0, 3, count), {"family": family}
    if family in ("multinomial", "ordinal", "poisson"):
        return np.where(rare, 0, y), options
    if family == "binomial":
        options["failures"] = np.where(rare, 0, random.integers(1, 3, count))
    if family == "cox":
        options["time"] = np.where(rare, 0, 1 + random.random(count)) + np.arange(count) * rare / 9
    if family == "conditional":
        options["strata"] = np.arange(count) % 10
    return np.where(rare, 1, y % 2), options


FAMILIES = ["binary", "binomial", "poisson", "multinomial", "ordinal", "cox", "conditional"]


@pytest.mark.parametrize("count", [60, 500])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_finds_the_rows_that_were_separated_before_rounding(family, count):
    X, (y, options) = rare_level(count, 3)[0], outcomes(family, count)
    exact, rounded = separate(X, y, **options), separate(mixed(X), y, **options)
    assert (exact.verdict, exact.fragile) == ("quasi-complete", False)
    assert (rounded.verdict, rounded.fragile_rows) == ("fragile", exact.separated_rows)
    fates = zip(rounded.columns, rounded.coefficients, strict=True)
    assert all((fate == "fragile") == name.endswith(("x1", "x2")) for name, fate in fates)
    assert (rounded.refit and rounded.refit[0]) == (exact.refit and exact.refit[0])


def in_shards(X, y, **options):
    def cut(values):
        return da.from_array(values, chunks=(1000, -1)[: values.ndim])

    sides = {k: cut(v) if isinstance(v, np.ndarray) else v for k, v in options.items()}
    return separate(cut(X), cut(y), **sides)


def told(result):
    return result.verdict, result.fragile_rows, result.coefficients


@pytest.fixture
def small_pool(monkeypatch):
    monkeypatch.setattr("certron.separation._rounds.POOL_CELLS", 5000)


@pytest.mark.usefixtures("small_pool")
@pytest.mark.parametrize("family", FAMILIES[:5])
def test_shards_find_fragile_rows_that_the_pool_lacks(family):
    X, (y, options) = mixed(rare_level(3000, 3)[0]), outcomes(family, 3000)
    result = in_shards(X, y, **options)
    assert told(result) == told(separate(X, y, **options))
    assert told(pickle.loads(pickle.dumps(result)))[:2] == ("fragile", (0, 1, 2, 3, 4))


@pytest.mark.usefixtures("small_pool")
@pytest.mark.parametrize("case", ["noise for zeros", "a row far off ties them", "many rows"])
def test_shards_and_sparse_tables_agree_with_a_dense_one(case):
    X, y = rare_level(6000, 3)
    if case == "noise for zeros":
        X[5:, 0] = np.random.default_rng(1).normal(0, 1e-17, len(X) - 5)
    elif case == "many rows":
        X[:900, 0], y[:900] = 1, True
    else:
        X[:900, 0], y[:900], X[5555, 0], y[5555] = 1, True, 1, False
    X = X if case == "noise for zeros" else mixed(X)
    expected = told(separate(X, y))
    assert expected[0] == ("overlap" if "ties" in case else "fragile")
    assert told(in_shards(X, y)) == expected
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((len(X), 5000))])
    found = separate(wide, y)
    assert found._data.question.rows.is_sparse
    assert (found.verdict, found.fragile_rows) == expected[:2]


@pytest.mark.usefixtures("small_pool")
@pytest.mark.parametrize(
    ("usual", "rare"), [(0, 1e15), pytest.param(1e15, 0, marks=pytest.mark.slow)]
)
def test_coarse_noise_beside_rare_cells_is_flagged_in_a_table_of_any_form(usual, rare):
    X, y = rare_level(20_000, 3)
    far = (7001, 12_002, 17_003)
    X[:, 0] = usual + np.random.default_rng(1).normal(0, 1, len(X))
    X[far, 0], y[[*far]] = rare, True
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((len(X), 100))])
    for result in (separate(X, y), in_shards(X, y), separate(wide, y)):
        assert (result.verdict, result.fragile_rows) == ("fragile", far)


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
    assert (result.verdict, result.unique, len(result.refit[1])) == ("overlap", False, 5)
    assert result.coefficients == ("finite", "fragile", "fragile", "finite", "fragile", "finite")


def test_the_tied_rows_of_separated_data_may_be_fragile_too():
    X, y = rare_level(300, 3)
    y[5:9] = False
    result = separate(np.column_stack([rotated(X), np.isin(range(300), range(5, 9))]), y)
    assert (result.separated_rows, result.fragile_rows) == ((5, 6, 7, 8), (0, 1, 2, 3, 4))
    assert (result.verdict, result.coefficients[-1]) == ("quasi-complete", "-inf")
    assert ("fragile" in result.coefficients, result.refit[0]) == (True, list(range(9, 300)))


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
    assert (result.verdict, result.fragile_rows) == ("fragile", separate(data).separated_rows)


def test_it_survives_pickling_and_a_change_to_the_array():
    X, y = rare_level(60, 3)
    result = separate(X := rotated(X), y)
    saved = pickle.dumps(result)
    assert b"_cone" not in saved
    copy = pickle.loads(saved)
    assert (told(copy), copy.refit) == (told(result), result.refit)
    X[0] = 9
    assert (result.verdict, result.fragile_rows) == ("fragile", (0, 1, 2, 3, 4))
    assert "fragile" in repr(result)
