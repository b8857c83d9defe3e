"""`certify` reads another library's model as that model's own `predict` does, or refuses it."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    SGDOneClassSVM,
)
from sklearn.model_selection import FixedThresholdClassifier
from statsmodels.genmod.families import Binomial, Gaussian, Poisson, links
from statsmodels.miscmodels.ordinal_model import OrderedModel

from certron.certificates import check
from certron.separation import certify
from certron.verified.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ModelWarning")

RANDOM = np.random.default_rng(1)
D = pd.DataFrame(
    {
        "x": RANDOM.normal(size=120),
        " a": RANDOM.normal(size=120),
        "flag": RANDOM.random(120) < 0.5,
        "g": RANDOM.choice([1, 2, 10], 120),
        "dose": RANDOM.choice([0.1, 2.5], 120),
        "town": RANDOM.choice(["p", "q [old]", "r"], 120),
    }
)
D["race"] = pd.Categorical(D["g"].map({1: "w", 2: "b", 10: "o"}), categories=["w", "b", "o"])
EFFECTS = D["x"] + D[" a"] + D["flag"] - 2 * (D["g"] == 2) + (D["town"] == "r") - D["dose"] / 2
D["y"] = Y = (EFFECTS + RANDOM.normal(size=120) > 0).astype(int)
D["text"], D["truth"] = np.array(["no", "yes"])[Y], Y == 1
D["ordered"] = pd.Categorical(D["text"], categories=["yes", "no"])
X, DESIGN = D[["x"]], sm.add_constant(D[["x"]])
with warnings.catch_warnings(action="ignore"):  # these links can leave the family's domain
    FALLING = sm.GLM(Y, DESIGN / 9, Binomial(links.LogC()))
    SQUARED = sm.GLM(Y, DESIGN, Poisson(links.Sqrt()))


def errors(predicted, actual=Y):
    """The rows where a predicted mean is on the wrong side of 1/2."""
    found = tuple(np.flatnonzero((np.asarray(predicted) > 0.5) != actual))
    assert 0 < len(found) < 60
    return found


def test_a_text_response_by_hand():
    frame = pd.DataFrame({"x": range(1, 9), "y": ["no"] * 3 + ["yes", "no"] + ["yes"] * 3})
    fit = smf.glm("y ~ x", frame, family=Binomial()).fit()
    assert certify(frame[["x"]], frame["y"], model=fit).misclassified_rows == (3, 4)


@pytest.mark.parametrize(
    ("response", "scored"),
    [
        ("y", 1),
        ("text", 0),
        ("truth", 0),
        ("C(y)", 0),
        ("ordered", 1),
        ("C(text, levels=['yes', 'no'])", 1),
        ("y + I(1 - y)", 1),
    ],
)
def test_statsmodels_scores_the_first_level_of_a_response(response, scored):
    fit = smf.glm(f"{response} ~ x", D, family=Binomial()).fit()
    expected = errors(fit.predict(), scored == Y)
    labels = D["text"] if "text" in response or response == "ordered" else Y
    for positive in set(labels):
        assert certify(X, labels, model=fit, positive=positive).misclassified_rows == expected
    assert certify(X, D["text"], model=fit, positive="yes").misclassified_rows == expected


def test_responses_in_two_columns_and_two_class_multinomials():
    fit = sm.GLM(pd.get_dummies(D["text"], dtype=int), DESIGN, family=Binomial()).fit()
    assert certify(X, D["text"], model=fit).misclassified_rows == errors(1 - fit.predict())
    fit = sm.MNLogit(D["text"], DESIGN).fit(disp=0)
    for positive in ("no", "yes"):
        result = certify(X, D["text"], model=fit, positive=positive)
        assert result.misclassified_rows == errors(fit.predict()[:, 1])


@pytest.mark.parametrize(
    ("model", "shifted"),
    [
        (sm.Probit(Y, DESIGN), False),
        (sm.GLM(Y, DESIGN, Binomial(links.Cauchy())), False),
        (sm.GEE(Y, DESIGN, D["g"], family=Binomial()), False),
        (sm.Logit(Y, DESIGN, offset=np.zeros(120)), False),
        (sm.GLM(Y, DESIGN, Binomial(links.CLogLog())), True),
        (sm.GLM(Y, DESIGN, Binomial(links.LogLog())), True),
        (FALLING, True),
        (sm.GLM(Y, DESIGN, Poisson()), True),
        (sm.GLM(Y, DESIGN), True),
        (sm.Poisson(Y, DESIGN), True),
        (sm.OLS(Y, DESIGN), True),
        (sm.RLM(Y, DESIGN), True),
    ],
)
def test_the_threshold_is_where_the_prediction_passes_a_half(model, shifted):
    fit = model.fit()
    result = certify(model.exog, Y, model=fit)
    assert result.misclassified_rows == errors(fit.predict())
    assert len(result.notes) == shifted


@pytest.mark.parametrize("labels", [2 * Y - 1, Y + 1])
def test_least_squares_predicts_the_nearer_class(labels):
    fit = sm.OLS(labels, DESIGN).fit()
    share = (fit.predict() - labels.min()) / np.ptp(labels)
    assert certify(X, labels, model=fit).misclassified_rows == errors(share)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (sm.Logit(Y, DESIGN, offset=D["dose"]), "offset"),
        (smf.glm("y ~ x", D, family=Binomial(), offset=D["dose"]), "offset"),
        (sm.GEE(Y, DESIGN, D["g"], family=Binomial(), offset=D["dose"]), "offset"),
        (sm.GLM(Y, DESIGN, Poisson(), exposure=D["dose"].to_numpy()), "exposure"),
        (sm.GLM(Y, DESIGN, Gaussian(links.InversePower())), "one threshold"),
        (SQUARED, "one threshold"),
        (OrderedModel(Y, X), "one threshold"),
        (sm.Poisson(D["g"], DESIGN), "no classes"),
        (sm.MNLogit(D["g"], DESIGN), "shape"),
    ],
)
def test_what_weights_cannot_represent_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        certify(X, Y, model=model.fit())


@pytest.mark.parametrize(
    ("terms", "columns"),
    [
        ("Q(' a')", [" a"]),
        ("flag", ["flag"]),
        ("flag - 1", ["flag"]),
        ("C(g)", ["g"]),
        ("C(Q('g'), Treatment(reference=10))", ["g"]),
        ("C(dose) + town + C(g)", ["g", "town", "dose"]),
        ("C(town) - 1", ["town"]),
        ("C(town, levels=['r', 'q [old]', 'p'])", ["town"]),
        ("race", ["race"]),
    ],
)
def test_a_formula_is_matched_to_its_own_frame(terms, columns):
    fit, frame = smf.logit(f"y ~ x + {terms}", D).fit(disp=0), D[[*columns, "x"]]
    for model in (fit, fit.params):
        result = certify(frame, Y, model=model)
        assert result.misclassified_rows == errors(fit.predict())
    assert not result.notes
    recoded = [name for name in columns if name in ("g", "dose")]
    for table in (frame, frame.astype(dict.fromkeys(recoded, "category"))):
        assert check(table, Y, certificate=result.certificate)


@pytest.mark.parametrize(
    "terms", ["C(town, Sum)", "C(town, Helmert)", "C(town, Poly)", "town * x", "town * flag"]
)
def test_other_contrasts_and_products_need_the_design_matrix(terms):
    fit = smf.logit(f"y ~ x + flag + {terms}", D).fit(disp=0)
    with pytest.raises(InputError, match=r"not indicators|which the data lacks"):
        certify(D[["x", "flag", "town"]], Y, model=fit)
    assert certify(fit.model.exog, Y, model=fit).misclassified_rows == errors(fit.predict())


def test_a_level_that_the_model_has_not_seen_is_refused():
    fit = smf.logit("y ~ x + C(g)", D[D["g"] < 10]).fit(disp=0)
    with pytest.raises(InputError, match="levels of 'g'"):
        certify(D[["x", "g"]], Y, model=fit)


def test_scikit_learn_is_matched_to_its_own_frame():
    frame = D[["x", " a", "flag"]]
    model = LogisticRegression().fit(frame, Y)
    assert certify(frame, Y, model=model).misclassified_rows == errors(model.predict(frame))


@pytest.mark.parametrize("model", [LinearRegression().fit(X, Y), sm.OLS(EFFECTS, DESIGN).fit()])
def test_a_regressor_has_no_threshold_and_is_refused(model):
    with pytest.raises(InputError, match="no classes"):
        certify(X, Y, model=model)


@pytest.mark.parametrize("other", [0, -1])
@pytest.mark.parametrize("meant", ["no", "yes"])
def test_what_a_models_1_stands_for_is_not_guessed(meant, other):
    model = LogisticRegression().fit(X, np.where(D["text"] == meant, 1, other))
    with pytest.raises(InputError, match=r"calls 1, with --positive"):
        certify(X, D["text"], model=model)
    result = certify(X, D["text"], model=model, positive=meant)
    assert result.misclassified_rows == errors((model.predict(X) == 1) == (meant == "yes"))


def test_a_regressors_weights_are_judged_at_the_callers_threshold():
    model = LinearRegression().fit(X, Y)
    result = certify(X, Y, model=[model.intercept_ - 0.5, *model.coef_])
    assert result.misclassified_rows == errors(model.predict(X))


@pytest.mark.parametrize(
    "model",
    [
        PoissonRegressor(),
        PLSRegression(1),
        SGDOneClassSVM(random_state=0),
        FixedThresholdClassifier(LogisticRegression(), threshold=0.9),
    ],
)
def test_scikit_learn_models_with_more_than_weights_are_refused(model):
    with pytest.raises(InputError, match="linear"):
        certify(X, Y, model=model.fit(X, Y))
