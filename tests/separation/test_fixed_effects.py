"""Fixed effects after a bar, and the factor that is taken out, against the model written out."""

import json
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import certron
from certron._design import effects
from certron._tables import limits
from certron.cli._main import run
from certron.verified import qvec
from certron.verified.model_rows.fixed_effects import absorbed_rows
from tests.separation import brute
from tests.separation.test_families import separated, written_out

PANEL = pd.DataFrame(
    {
        "firm": list("aaabbbcccddd"),
        "year": [2001, 2002, 2003] * 4,
        "x": [1, 3, 2, 2, 1, 5, 4, 4, 1, 0, 2, 7],
        "y": [2, 1, 4, 1, 3, 1, 0, 0, 0, 5, 0, 2],
    }
)


@st.composite
def panels(draw):
    rows = draw(st.integers(1, 6))

    def column(*values):
        return draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows))

    family = draw(st.sampled_from(["binary", "binomial", "poisson"]))
    cells = draw(st.sampled_from([(0, 1, 2), (0.1, 0.3, 0), (0, 2**70, 2**70 + 1, 0.5)]))
    frame = pd.DataFrame({"x": pd.Series(column(*cells), dtype=object), "g": column(*"ab")})
    frame["h"], frame["y"] = column("u", "u", "v"), column(0, 1)
    options = {"family": family} | ({"failures": column(0, 2)} if family == "binomial" else {})
    if draw(st.booleans()):
        options["example_weights"] = [1, *column(0, 1, 1)[1:]]
    return frame, options


@pytest.mark.parametrize("factors", ["g", "g + h", "g^h"])
@pytest.mark.parametrize("small_cells", [limits.SMALL_CELLS, 0])
@settings(max_examples=25)
@given(panels())
def test_no_difference_from_brute_force(factors, small_cells, panel):
    frame, options = panel
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "SMALL_CELLS", small_cells)
        patch.setattr(limits, "CELLS_PER_ENTRY", 0)
        result = certron.separate(frame, formula=f"y ~ x | {factors}", **options)
        assert result.certificate.spec.absorbed
        keys = {"g": [frame["g"]], "g + h": [frame["g"], frame["h"]], "g^h": [frame.g + frame.h]}
        indicators = [pd.get_dummies(key, drop_first=True) * 1 for key in keys[factors]]
        X = pd.concat([frame["x"], *indicators], axis=1).to_numpy().tolist()
        pairs = list(written_out(X, frame["y"].tolist(), options))
        expected = separated(pairs) if pairs else ("uninformative", ())
        assert (result.verdict, result.separated_rows) == expected
        if pairs and len(X[0]) < 4:
            intercept, fate, *others = brute.fates([z for _, z in pairs])
            assert (result.columns, result.coefficients) == (("x",), (fate,))
            assert not others or sorted(result.effects.values()) == sorted([intercept, *others])
        sides = {name: value for name, value in options.items() if name != "family"}
        for reference in (False, True):
            assert certron.check(frame, certificate=result, reference=reference, **sides)


@given(panels())
def test_the_rows_are_those_that_coq_knows(panel):
    frame, options = panel
    options.pop("example_weights", None)
    rows = certron.separate(frame, formula="y ~ x | g", **options).certificate.checked[0].parts.rows
    down = {"binary": 1 - frame["y"], "poisson": frame["y"] + 1}.get(options["family"])
    flags = (tuple(map(bool, each)) for each in (frame["y"], options.get("failures", down)))
    X, groups = tuple(qvec([x]) for x in frame["x"]), tuple(map(ord, frame["g"]))
    assert tuple(map(rows.z, range(len(rows)))) == absorbed_rows(X, *flags, groups)


def test_effects_have_fates_only_when_asked_for(tmp_path):
    result = certron.separate(PANEL, formula="y ~ x | firm + year", family="poisson")
    result.save(tmp_path / "c.json")
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert (each.verdict, each.separated_rows) == ("quasi-complete", (6, 7, 8))
        assert (each.columns, each.coefficients, each.weights) == (("x",), ("finite",), (0,))
        assert {n: f for n, f in each.effects.items() if f != "finite"} == {"firm[T.c]": "-inf"}
        assert each.separating_columns == ("firm[T.c]",)
        assert each.refit == ([0, 1, 2, 3, 4, 5, 9, 10, 11], ["x"])
    ours = sm.Poisson(*result.refit_data).fit(disp=0)
    theirs = smf.poisson("y ~ x + firm + C(year)", PANEL[PANEL["firm"] != "c"]).fit(disp=0)
    assert ours.params["x"] == pytest.approx(theirs.params["x"])
    found = certron.check(PANEL, certificate=tmp_path / "c.json")
    assert found.same_table
    assert "an effect for each 'firm'" in found.regression
    assert not certron.check(PANEL.assign(firm=list("aaabbbccdcdd")), certificate=result)


@pytest.mark.parametrize(
    "model",
    [
        {"family": "multinomial"},
        {"family": "ordinal"},
        {"family": "cox", "time": "year", "positive": 1},
    ],
)
def test_every_family_takes_them(model):
    ours = certron.separate(PANEL, formula="y ~ x | firm", **model)
    full = certron.separate(PANEL, formula="y ~ x + firm", **model)
    assert (ours.verdict, ours.separated_rows) == (full.verdict, full.separated_rows)
    fates = dict(zip(ours.columns, ours.coefficients, strict=True))
    assert not any("firm" in name or "Intercept" in name for name in fates)
    assert fates | ours.effects == dict(zip(full.columns, full.coefficients, strict=True))


def test_a_column_that_the_effects_explain_is_undetermined():
    frame = PANEL.assign(y=PANEL["y"] + 1, size=PANEL["firm"].map(ord), copy=PANEL["firm"])
    result = certron.separate(frame, formula="y ~ x + size | firm", family="poisson")
    assert (result.coefficients, result.unique) == (("finite", "undetermined"), False)
    assert certron.separate(frame, formula="y ~ x | firm + copy", family="poisson").unique
    result = certron.separate(PANEL, formula="y ~ . - 1 | `firm` + year", family="poisson")
    assert result.columns == ("x",)


def test_shards_have_indicators_and_the_same_answer():
    model = {"formula": "y ~ x | firm^year", "family": "poisson"}
    ours, shards = certron.separate(PANEL, **model), dd.from_pandas(PANEL, 2)
    theirs = certron.separate(shards, **model)
    for name in ("separated_rows", "columns", "coefficients", "effects"):
        assert getattr(ours, name) == getattr(pickle.loads(pickle.dumps(theirs)), name)
    assert certron.check(PANEL, certificate=theirs).same_table
    with pytest.raises(certron.InputError, match="takes out a factor"):
        certron.check(shards, certificate=ours)


def test_a_category_is_taken_out_of_a_model_that_is_too_wide(monkeypatch):
    monkeypatch.setattr(effects, "MAX_TIED_COLUMNS", 4)
    result = certron.separate(PANEL, formula="y ~ x + firm + C(year)", family="poisson")
    assert result.columns == ("x", "C(year)[T.2002]", "C(year)[T.2003]")
    assert (result.separated_rows, result.effects["firm[T.c]"]) == ((6, 7, 8), "-inf")
    assert "took out the effects of 'firm'" in result.notes


def test_large_groups_of_two_classes_keep_their_indicators():
    frame = pd.DataFrame(
        {"x": np.arange(600) % 7, "g": np.arange(600) % 2, "y": np.arange(600) % 3 > 0}
    )
    result = certron.separate(frame, formula="y ~ x | g")
    assert (result.certificate.spec.absorbed, result.columns, result.unique) == ((), ("x",), True)


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    PANEL.to_csv("d", index=False)
    model = ["--family", "poisson", "--formula", "y ~ x | firm + year"]
    assert run(["separate", "d", *model, "--json", "-o", "c"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["terms"], found["coefficients"]) == (["x"], ["finite"])
    assert run(["check", "d", "c", "--strict"]) == 0


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x | firm[x]", "a slope for each level"),
        ("y ~ 1 | firm | x ~ year", "give columns"),
        ("y ~ x |", "give columns"),
        ("y ~ x | frim", "needs 'frim'"),
        ("y ~ x | y", "on both sides"),
    ],
)
def test_what_is_no_fixed_effect_is_refused(formula, message):
    with pytest.raises(certron.InputError, match=message):
        certron.separate(PANEL, formula=formula, family="poisson")


@pytest.mark.parametrize("edit", [{"absorbed": ["x"]}, {"effects": 9}, {"model": "ordinal"}])
def test_a_certificate_whose_effects_make_no_sense_is_malformed(edit, tmp_path):
    certron.separate(PANEL, formula="y ~ x | firm", family="poisson").save(tmp_path / "c")
    saved = json.loads((tmp_path / "c").read_text())
    saved["data"]["family"] |= edit
    with pytest.raises(certron.InputError, match="not well formed"):
        certron.check(PANEL, certificate=saved)


def test_a_result_shows_itself_and_its_claim_without_the_effects():
    model = {"formula": "y ~ x | firm + year", "family": "poisson", "coefficients": True}
    result = certron.separate(PANEL, **model)
    assert ">x<" in result._repr_html_()
    assert "year[" not in result._repr_html_()
    (claim,) = certron.check(PANEL, certificate=result).claims[-1:]
    assert claim.endswith("fixed effects aside, are finite")


@pytest.mark.parametrize(
    "model",
    [{"formula": "y ~ v | g"}, {"formula": "y ~ v", "family": "conditional", "strata": "g"}],
)
def test_a_column_that_varies_in_its_groups_only_by_rounding_is_fragile(model):
    frame = pd.DataFrame({"g": list("aaaabbbb"), "y": [1, 1, 0, 0, 0, 1, 0, 1]})
    frame["v"] = [0.3, 0.1 + 0.2, 0.1 + 0.2, 0.3, 0.7, 0.7, 0.7, 0.7]
    result = certron.separate(frame, **model)
    assert (result.coefficients, result.unique) == (("fragile",), False)


@pytest.mark.parametrize(("kind", "levels"), [("f8", [1e5, 7e5]), ("f4", [0.3, 0.7])])
def test_rounding_hides_the_same_rows_as_it_does_from_indicators(kind, levels):
    u, k = np.random.default_rng(0).random(12).astype(kind), np.array([1, 2, 0, 3, 1, 2] * 2)
    frame = pd.DataFrame({"g": np.repeat(["a", "b"], 6), "u": u, "k": k})
    frame["v"] = np.repeat(levels, 6).astype(kind) + u - (k == 0).astype(kind)
    for formula in ("k ~ u + v | g", "k ~ u + v + g"):
        result = certron.separate(frame, formula=formula, family="poisson")
        assert (result.verdict, result.fragile_rows) == ("fragile", (2, 8))
        assert len(result.refit_data[1]) == len(result.refit[0]) == 10
