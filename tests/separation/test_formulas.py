"""Formulas against formulaic's own matrices, and statsmodels' models against their definitions."""

import json
import warnings
from fractions import Fraction

import formulaic
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import certron
from certron._support import mpq
from tests.separation.test_families import CASES


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    columns = {
        "x": random.integers(1, 9, 24) / 2,
        "a b": random.integers(-3, 3, 24),
        "n": np.arange(24) % 3 / 2,
    }
    columns |= {"g": list("abc") * 8, "h": pd.Categorical(list("uuvv") * 6, ["v", "u"])}
    columns |= {"flag": np.arange(24) % 5 > 2, "y": np.arange(24) % 7 % 2}
    columns |= {"digits": list("1233") * 6}
    return pd.DataFrame(columns, index=[f"r{k}" for k in range(24)])


def design(result):
    return result.certificate.checked[0].parts.design


@pytest.mark.parametrize(
    "terms",
    [
        "x * g + h",
        "g:h + x:g",
        "g * h - 1",
        "0 + x + C(n)",
        "(x + g + h)**2",
        "g / x + flag",
        "C(g, Treatment('b')) * Q('a b')",
        "C(g, contr.treatment(base='c')) + `a b` + I(`a b` ** 3 * x) + {x * x}",
        ".",
        "1",
        "C(n) + n:x + I(n ** 2):flag",
        "digits * x",
        "np.log(x) * g + h + bs(n, df=3)",
        "C(g, Sum) + x + I(x + 1)",
    ],
)
def test_the_columns_are_formulaics(terms, frame):
    result, theirs = (
        certron.separate(frame, formula=f"y ~ {terms}"),
        formulaic.model_matrix(f"y ~ {terms}", frame).rhs,
    )
    assert result.columns == tuple(theirs.columns)
    theirs = theirs.drop(columns="Intercept", errors="ignore")
    assert design(result).floats.tolist() == theirs.to_numpy(float).tolist()


def test_products_and_powers_are_exact():
    cells = {"x": [0.1, 0.1 + 0.2, Fraction(1, 3), 7], "z": [3, 0.7, 3, 1e300], "y": [0, 1, 0, 1]}
    result = certron.separate(pd.DataFrame(cells), formula="y ~ x:z + I(z**2)")
    x, z = (certron.verified.qvec(cells[name]) for name in "xz")
    assert [design(result).row(i) for i in range(4)] == [
        (b * b, a * b) for a, b in zip(x, z, strict=True)
    ]
    assert design(certron.separate(pd.DataFrame(cells)[::3], formula="y ~ I(x**3)")).row(0) == (
        mpq(1, 1000),
    )


def test_a_product_in_doubles_hides_a_tie_that_the_formula_shows():
    frame = pd.DataFrame({"a": [0.1, 0.3, 0.5, 0.2], "b": [3, 1, 0.6, 9], "y": [1, 0, 0, 1]})
    assert certron.separate(frame[["a"]].mul(frame["b"], axis=0), frame["y"]).verdict == "complete"
    assert certron.separate(frame, formula="y ~ a:b").separated_rows == (3,)


def test_results_point_back_to_the_index_past_missing_rows(frame):
    frame.loc["r1", "x"], frame.loc["r2", "n"] = np.nan, np.nan  # n is not in the model
    frame.loc[frame["g"] == "a", "y"] = 0
    with pytest.raises(certron.InputError, match=r"row 1, column 'x'.*drop_missing"):
        certron.separate(frame, formula="y ~ x + g")
    result = certron.separate(frame, formula="y ~ x + g", drop_missing=True)
    assert [result.index[i] for i in result.separated_rows] == list(frame.index[frame["g"] == "a"])
    assert result.separating_columns == ("g=a",)
    rows, columns = result.refit
    assert (len(rows), len(columns), "x" in columns) == (15, 3, True)
    assert certron.check(frame, certificate=result).same_table


def test_other_tables_and_named_sides_give_the_same(frame, tmp_path):
    frame["t"] = np.arange(24) % 11
    options = {"formula": "y ~ x * g", "family": "cox", "time": "t", "strata": "h"}
    expected = certron.separate(frame, **options)
    frame.to_csv(tmp_path / "d.csv", index=False)
    polars = pl.read_csv(tmp_path / "d.csv")
    for table in (polars, polars.to_arrow(), certron.load(tmp_path / "d.csv", label="y")):
        result = certron.separate(table, **options)
        assert (result.columns, result.coefficients) == (expected.columns, expected.coefficients)
        assert certron.check(table, certificate=expected).same_table
    arrays = certron.separate(frame, **options | {"time": frame["t"].to_numpy()})
    assert arrays.certificate.claims == expected.certificate.claims
    no_formula = certron.separate(frame[["x", "t"]], frame["y"], family="cox", time="t")
    assert no_formula.columns == ("x",)
    assert certron.check(frame[["x", "t"]], frame["y"], certificate=no_formula)


def test_a_transform_is_a_given_column_that_check_does_not_compute(frame):
    def half(x):
        return x / 2

    result = certron.separate(frame, formula="y ~ half(x) + g")
    lacking = certron.check(frame, certificate=result)
    assert (lacking.valid, "needs 'half(x)'" in lacking.reason) == (False, True)
    assert certron.check(
        frame.assign(**{"half(x)": half(frame["x"])}), certificate=result
    ).same_table


def test_code_in_a_name_runs_nothing(frame, tmp_path):
    code = f"__import__('pathlib').Path({str(tmp_path / 'ran')!r}).touch()"
    named = frame.rename(columns={"x": code})
    certron.separate(named, formula="y ~ .").save(tmp_path / "c.json")
    saved = json.loads((tmp_path / "c.json").read_text())
    assert certron.check(named, certificate=saved)
    saved["data"]["family"]["terms"][1][0] = code  # a term's name is not even shown
    assert certron.check(named, certificate=saved).regression.count("__import__") == 1
    saved["data"]["family"]["terms"][1][1] = [[f"I({code})", 1]]
    with pytest.raises(certron.InputError, match="a factor that is not among the columns"):
        certron.check(named, certificate=saved)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("x + g", "needs one outcome"),
        ("y | g ~ x", "give columns"),
        ("y ~ x ~ g", "cannot be read|needs one outcome"),
        ("y ~ x +* g", "cannot be read"),
        ("y ~ age", "needs 'age'"),
        ("np.log(y) ~ x", "is not a column"),
        ("y + x ~ g", "outcomes 'y', 'x'"),
        ("y ~ y + x", "on both sides"),
        ("y ~ I(g ** 2)", "'g' is a category"),
        ("y ~ C(g, Treatment('z'))", "no level 'z'"),
        ("y ~ I(x ** 99)", "degree from 1 to 20"),
        ("y ~ nothing(x)", "formulaic cannot compute"),
        ("y ~ " + " * ".join(f"v{k}" for k in range(40)), "too large"),
    ],
)
def test_a_bad_formula_is_named(formula, reason, frame):
    with pytest.raises(certron.InputError, match=reason):
        certron.separate(frame, formula=formula)


def models():
    def arrays(name, constant=True):
        (X, y, options), expected = CASES[name]
        X = np.array(X, float)
        options = {key: np.array(value) for key, value in options.items()}
        return np.array(y), sm.add_constant(X) if constant else X, options, expected

    y, X, more, expected = arrays("one mixed dose")
    for link in (sm.families.links.Logit, sm.families.links.CLogLog):
        yield sm.GLM(np.c_[y, more["failures"]], X, sm.families.Binomial(link())), expected
    y, X, more, expected = arrays("a zero count")
    yield sm.GLM(y, X, sm.families.Binomial(), freq_weights=more["example_weights"]), expected
    y, X, _, expected = arrays("zero counts by a combination")
    yield sm.Poisson(y, X, exposure=np.arange(1, 7)), expected
    yield sm.GLM(y, X, sm.families.Poisson()), expected
    y, X, _, expected = arrays("a log link")
    yield sm.GLM(y, X, sm.families.Binomial(sm.families.links.Log())), expected
    for kind in (sm.Logit, sm.Probit):
        yield kind(y, X), ("complete", (0, 1, 2, 3), ("-inf", "+inf"))
    y, X, _, expected = arrays("two pairs of classes")
    yield sm.MNLogit(y, X), expected
    y, X, _, expected = arrays("one cut separates", False)
    yield OrderedModel(y, X), expected
    y, X, more, expected = arrays("one arm fails first", False)
    yield sm.PHReg(more["time"], X, status=y), expected
    y, X, more, expected = arrays("matched pairs", False)
    yield ConditionalLogit(y, X, groups=more["strata"]), expected


@pytest.mark.filterwarnings("ignore:The Log link")
def test_statsmodels_models():
    for model, expected in models():
        result = certron.separate(model)
        assert (result.verdict, result.separated_rows, result.coefficients) == expected, model
        assert certron.check(model, certificate=result).same_table


def test_a_fitted_formula_model_keeps_its_names_and_index(frame):
    frame.loc["r0", "x"] = np.nan
    fitted = smf.logit("y ~ x + g", frame).fit(disp=0)
    result = certron.separate(fitted)
    assert (result.columns, result.index) == (tuple(fitted.params.index), tuple(frame.index[1:]))


def test_what_changes_the_question_is_refused(frame):
    y, X = frame["y"].to_numpy(), sm.add_constant(frame[["x"]].to_numpy())
    with warnings.catch_warnings(action="ignore"):
        refused = {
            "link Identity": sm.GLM(y, X, sm.families.Poisson(sm.families.links.Identity())),
            "Gaussian": sm.GLM(y, X),
            "OLS is not among": sm.OLS(y, X),
            "GEE is not among": sm.GEE(
                y, X, groups=np.arange(24) // 2, family=sm.families.Binomial()
            ),
            "penalised": sm.Logit(y, X).fit_regularized(alpha=1, disp=0),
        }
    for reason, model in refused.items():
        with pytest.raises(certron.InputError, match=reason):
            certron.separate(model)
    with pytest.raises(certron.InputError, match="give it alone"):
        certron.separate(sm.Logit(y, X), family="poisson")


def test_a_certificate_cannot_drop_rows_unseen(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "junk": [0, np.nan, 0, 0], "y": [0, 1, 0, 1]})
    certron.separate(frame.dropna(), formula="y ~ x").save(tmp_path / "c.json")
    saved = json.loads((tmp_path / "c.json").read_text())
    saved["data"]["columns"].append("junk")
    saved["data"]["reading"]["drop_missing"] = True
    with pytest.raises(certron.InputError, match="'junk' is in none of the terms"):
        certron.check(frame, certificate=saved)
    honest = certron.separate(frame, formula="y ~ x + junk", drop_missing=True)
    found = certron.check(frame, certificate=honest)
    assert (found.valid, found.left_out_lines) == (True, (1,))


def test_a_category_of_one_level_gives_no_term(frame):
    result = certron.separate(frame.assign(site="s"), formula="y ~ site + g")
    assert result.columns == ("Intercept", "g[T.b]", "g[T.c]")
    assert certron.check(frame.assign(site="s"), certificate=result)


def test_grades_in_another_order_are_valid_only_if_asked_for():
    X, y = [[1], [2], [3], [4]], [1, 2, 3, 4]
    result = certron.separate(X, pd.Series(pd.Categorical(y, [1, 3, 2, 4])), family="ordinal")
    found = certron.check(X, y, certificate=result)
    assert (found.valid, "in the order 1, 3, 2, 4" in found.reason) == (False, True)
    assert certron.check(X, y, certificate=result, order=[1, 3, 2, 4])


@pytest.mark.parametrize("start", [pd.Timestamp("2020-02-27"), pd.Timedelta(0)])
def test_times_may_be_dates_or_durations(start):
    (X, y, options), expected = CASES["one arm fails first"]
    frame = pd.DataFrame(
        {"x": np.ravel(X), "y": y, "t": start + pd.to_timedelta(options["time"], "D")}
    )
    for table in (frame, pl.from_pandas(frame)):
        result = certron.separate(table, formula="y ~ x", family="cox", time="t")
        assert result.separated_rows == expected[1]
