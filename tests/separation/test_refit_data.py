"""`refit_data` goes straight to statsmodels, and R's spellings get ours."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

import certron

random = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": random.normal(size=60).round(2), "g": [*"ab" * 27, *"c" * 6]})
FRAME["count"] = random.poisson(3, 60) * (FRAME["g"] != "c")
FRAME["misses"], FRAME["grade"] = random.integers(1, 5, 60), random.integers(0, 3, 60)
FRAME["ill"], FRAME["start"] = (FRAME["count"] > 2) * 1, random.integers(0, 4, 60)
FRAME["stop"] = FRAME["start"] + random.integers(1, 6, 60)
FRAME.index = [7, 8] * 30  # as after pd.concat
REST = FRAME[FRAME["g"] != "c"].reset_index(drop=True)


@pytest.mark.parametrize(
    ("family", "outcome", "theirs"),
    [
        ("binary", "ill", sm.families.Binomial()),
        ("poisson", "count", sm.families.Poisson()),
        ("binomial", "count + misses", sm.families.Binomial()),
    ],
)
def test_the_fit_is_that_of_the_tied_rows(family, outcome, theirs):
    formula = f"{outcome} ~ g + x"
    expected = smf.glm(formula, REST, family=theirs).fit()
    from_model = certron.separate(smf.glm(formula, FRAME.reset_index(), family=theirs))
    result = certron.separate(FRAME, formula=formula, family=family)
    for each in (result, from_model, pickle.loads(pickle.dumps(result))):
        fit = sm.GLM(*each.refit_data, theirs).fit()
        pd.testing.assert_series_equal(fit.params, expected.params)
        pd.testing.assert_series_equal(fit.bse, expected.bse)
    assert result.refit_data[0].index.tolist() == [7, 8] * 27


def test_collinear_columns_go_in_the_families_of_many_classes():
    frame = REST.assign(twice=2 * REST["x"])
    y, X = certron.separate(frame, formula="grade ~ x + twice", family="multinomial").refit_data
    assert sm.MNLogit(y, X).fit(disp=0).llf == pytest.approx(
        smf.mnlogit("grade ~ x", REST).fit(disp=0).llf
    )
    y, X = certron.separate(frame, formula="grade ~ x + twice", family="ordinal").refit_data
    assert (X.shape[1], OrderedModel(y, X).k_levels) == (1, 3)


def test_coxs_fit_has_the_callers_risk_sets():
    model = {"formula": "ill ~ x", "family": "cox", "time": "stop", "entry": "start", "strata": "g"}
    y, X = certron.separate(REST, **model).refit_data
    ours = sm.PHReg(y["time"], X, y["event"], y["entry"], y["strata"]).fit()
    theirs = sm.PHReg(REST["stop"], REST[["x"]], REST["ill"], REST["start"] + 0.5, REST["g"]).fit()
    assert ours.params == pytest.approx(theirs.params)
    assert certron.separate(FRAME, formula="ill ~ g", family="cox", time="stop").refit_data is None


@pytest.mark.parametrize(
    "make",
    [
        sm.NegativeBinomial,
        sm.NegativeBinomialP,
        lambda y, X: sm.GLM(y, X, sm.families.NegativeBinomial(alpha=1)),
    ],
)
def test_a_negative_binomial_model_asks_poissons_question(make):
    X = sm.add_constant((FRAME[["g"]] == "c") * 1.0)
    result = certron.separate(make(FRAME["count"], X))
    assert (result.columns, result.coefficients) == (("const", "g"), ("finite", "-inf"))


@pytest.mark.parametrize(
    ("formula", "ours"),
    [
        ("Surv(stop, ill) ~ x", "--time"),
        ("Surv(start, stop, ill == 1) ~ x", "--entry"),
        ("ill ~ x + strata(g)", "--strata"),
        ("cbind(count, misses - count) ~ x", "successes + failures ~"),
        ("count ~ x + offset(log(stop))", "leave it out"),
    ],
)
def test_a_spelling_from_r_is_answered_with_ours(formula, ours):
    with pytest.raises(certron.InputError, match=f"as in R: .*{re.escape(ours)}"):
        certron.separate(FRAME, formula=formula)


@pytest.mark.parametrize(
    ("outcome", "link"),
    [
        ([[9, 0], [0, 1], [1, 0], [0, 5], [2, 0], [0, 7]], sm.families.links.Logit()),
        ([[1, 9], [2, 5], [1, 3], [9, 30], [2, 4], [3, 5]], sm.families.links.Log()),
    ],
)
@pytest.mark.filterwarnings("ignore:The Log link")
def test_a_glm_keeps_its_trials(outcome, link):
    model = sm.GLM(np.array(outcome), sm.add_constant(np.arange(6.0)), sm.families.Binomial(link))
    again = sm.GLM(*certron.separate(model).refit_data, model.family)
    assert again.fit().params.to_numpy() == pytest.approx(model.fit().params)
