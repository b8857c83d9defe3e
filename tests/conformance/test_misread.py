"""Tables that are easy to misread. Each stands for a kind."""

import pickle
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit

from certron import InputError, check, load, separate, train
from certron.estimators import RCDClassifier

Y = [0, 1, 0, 1, 1, 1]
SIX = [[x] for x in range(1, 7)]


def doubled(*values):
    return [value for value in values for _ in range(2)]


@pytest.mark.parametrize(
    "levels",
    [
        ("AA", "Aa", "aa"),
        ("other", "250.1", "250.10"),
        ("north", "south", "south "),
        (b"a", b"\xfe", b"\xff"),
    ],
)
def test_typed_values_are_as_given(levels, tmp_path):
    frame = pd.DataFrame({"g": doubled(*levels), "y": Y})
    frame.to_parquet(tmp_path / "t.parquet")
    for X in (frame, pl.from_pandas(frame), tmp_path / "t.parquet", tmp_path):
        assert separate(X, formula="y ~ g").separated_rows == (4, 5)
        result = separate(X, "y", categorical=["g"])
        assert (result.verdict, result.separated_rows) == ("quasi-complete", (4, 5))
        assert check(X, "y", certificate=result).same_table


@pytest.mark.parametrize(
    "levels",
    ["BB Aa aa", "x M m", "x CO Co", "2 1.1 1.10", "2 1 01", "x AAbb aabb", "x NewYork New_York"],
)
def test_a_clash_of_spellings_in_a_csv_needs_the_option(certron, levels):
    levels = [level.replace("_", " ") for level in levels.split()]
    text = "g,y\n" + "".join(f"{g},{y}\n" for g, y in zip(doubled(*levels), Y, strict=True))
    refused = certron("separate t --categorical g", t=text)
    assert refused.code == 2
    assert all(word in refused.err for word in (repr(levels[1]), repr(levels[2]), "--spelling"))
    assert certron("separate t --categorical g --spelling exact --expect quasi-complete").code == 0
    assert certron("separate t --categorical g --spelling loose --expect overlap").code == 0


def test_the_usual_spellings_of_a_word_are_one(certron):
    text = "g,y\nnorth,no\n North,Yes\nNORTH ,No\ncafé,yes\ncafé,NO\nCafé,Yes\n"
    found = certron("separate t --json", t=text).json
    assert (found["verdict"], len(found["columns"]), found["positive"]) == ("overlap", 1, "Yes")
    assert certron("separate t --json", t="x,y\n1,0\n2,1\n3,1.0\n").json["positive"] == 1


def test_another_unicode_form_moves_no_level_or_class(tmp_path):
    for other in ("Z\u00fcrich", "Zu\u0308rich", "\uff3a\u00fcrich"):
        cells = ("bern", "Z\u00fcrich", "bern", "Z\u00fcrich", other)
        text = "g,y\n" + "".join(f"{cell},{cell}\n" for cell in cells)
        (path := tmp_path / "t.csv").write_text(text, encoding="utf-8")
        data = load(path)
        assert (data.columns, data.positive) == (("g=bern",), "bern")


def test_loose_spellings_are_one_across_the_parts_of_a_table():
    frame = pd.DataFrame(
        {"g": list("aaBBAAbb"), "w": [1, 1, 0, 1, 1, 1, 1, 1], "y": list("ppRqPQrQ")}
    )
    options = {"formula": "y ~ g", "family": "multinomial", "example_weights": "w"}
    whole = separate(frame, spelling="loose", **options)
    parts = separate(dd.from_pandas(frame, npartitions=2), spelling="loose", **options)
    assert len(parts.columns) == len(whole.columns) == 4
    assert (parts.verdict, parts.separated_rows) == (whole.verdict, whole.separated_rows)
    assert check(frame, certificate=parts, spelling="loose").same_table


def test_strata_are_as_given():
    X, y, strata = np.array([[1.0], [2], [3], [4]]), np.array([0, 1, 0, 1]), doubled("1.1", "1.10")
    assert separate(X, y, family="conditional", strata=strata).verdict == "complete"
    assert separate(ConditionalLogit(y, X, groups=np.array(strata))).verdict == "complete"
    assert separate(sm.PHReg([2, 1, 2, 1], X, y, strata=np.array(strata))).verdict == "complete"


def test_a_multinomial_model_has_its_own_classes():
    X = sm.add_constant(np.array(SIX, float))
    result = separate(sm.MNLogit(np.array(doubled("AA", "Aa", "aa")), X))
    assert (result.verdict, result.columns[::2]) == ("complete", ("Aa:const", "aa:const"))
    unused = pd.Series(pd.Categorical(list("ababab"), list("azb")))
    with pytest.raises(InputError, match="the class 'z', which no row has"):
        separate(sm.MNLogit(unused, X))


def test_names_that_differ_in_case_are_two_columns(certron):
    frame = pd.DataFrame({"t": range(1, 7), "T": [1, 2, 3] * 2, "y": [0, 0, 0, 1, 1, 1]})
    result = separate(frame, formula="y ~ t + C(T)")
    assert result.verdict == "complete"
    assert check(frame, certificate=result, reference=True)
    assert (
        certron("separate t --formula y~t+C(T) --expect complete", t=frame.to_csv(index=False)).code
        == 0
    )
    with pytest.raises(InputError, match="the model needs 'T'"):
        separate(frame.drop(columns="T"), formula="y ~ t + C(T)")


@pytest.mark.parametrize(
    ("family", "side", "yes", "no"),
    [("cox", "time", "DECEASED", "LIVING"), ("conditional", "strata", "case", "control")],
)
def test_the_event_is_never_guessed_from_its_name(family, side, yes, no):
    options = {"family": family, side: [1, 1, 2, 2] if side == "strata" else [1, 2, 3, 4]}
    X, y = [[4], [3], [2], [1]], [yes, no, yes, no]
    frame = pd.DataFrame({"x": np.ravel(X), "y": y})
    for table in ((X, y), (load(frame),)):
        with pytest.raises(InputError, match="--positive"):
            separate(*table, **options)
    for labels in ([1, 0, 1, 0], [2, 1, 2, 1], [True, False, True, False]):
        assert separate(X, labels, **options).coefficients == ("+inf",)
    assert separate(X, y, positive=yes, **options).coefficients == ("+inf",)
    assert separate(load(frame, positive=yes), **options).coefficients == ("+inf",)


def test_text_is_never_sorted_into_grades(certron):
    order = ["low", "medium", "high"]
    for y in (doubled(*order), pd.Series(doubled(*order), dtype="category")):
        with pytest.raises(InputError, match="--order"):
            separate(SIX, y, family="ordinal")
        assert separate(SIX, y, family="ordinal", order=order).verdict == "complete"
    assert (
        separate(SIX, pd.Categorical(doubled(*order), order), family="ordinal").verdict
        == "complete"
    )
    with pytest.raises(InputError, match="list each of those once"):
        separate(SIX, doubled(*order), family="ordinal", order=order[:2])
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(doubled(*order)))
    assert certron("separate t --family ordinal", t=text).code == 2
    assert (
        certron("separate t --family ordinal --order low,medium,high --expect complete -o c").code
        == 0
    )
    assert certron("check t c --strict").code == 0
    assert certron("check t c --order high,low,medium").code == 1


def test_a_series_in_another_order_is_refused():
    X = pd.DataFrame(SIX, columns=["x"])
    y, other = pd.Series(Y), pd.Series(range(1, 7))[::-1]
    for call in (
        lambda: separate(X, y[::-1]),
        lambda: separate(X, y, family="cox", time=other),
        lambda: separate(X.to_numpy(), y, example_weights=other),
        lambda: train(X, y, algorithm="pocket", example_weights=other),
        lambda: RCDClassifier().fit(X, y[::-1]),
        lambda: RCDClassifier().fit(X, y, sample_weight=other),
    ):
        with pytest.raises(InputError, match="the same index in another order"):
            call()
    assert separate(X, y.set_axis(range(10, 16))).verdict == "overlap"


def test_a_declared_order_holds_with_a_formula_and_without():
    dose = pd.Categorical(doubled("lo", "mid", "hi"), ["lo", "mid", "hi"])
    y = pd.Categorical(np.array(["survived", "died"])[Y], ["survived", "died"])
    frame = pd.DataFrame({"dose": dose, "y": y})
    plain, written = separate(frame[["dose"]], frame["y"]), separate(frame, formula="y ~ dose")
    assert plain.columns[1:] == ("dose=mid", "dose=hi")
    assert written.columns[1:] == ("dose[T.mid]", "dose[T.hi]")
    assert plain.coefficients == written.coefficients == ("finite", "finite", "+inf")
    assert "without 'lo'" in plain.notes[0]
    assert load(frame).positive == "died"


@pytest.mark.parametrize(
    ("levels", "name"), [(("apple", "Banana"), "g[T.apple]"), (("9", "10"), "g[T.9]")]
)
def test_the_reference_level_is_formulaics(levels, name):
    frame = pd.DataFrame({"g": doubled(*levels), "y": [0, 1, 0, 1]})
    assert separate(frame, formula="y ~ g").columns == ("Intercept", name)


def test_a_frames_text_that_spells_numbers_has_never_two_answers():
    frame = pd.DataFrame({"g": doubled("01", "02", "03"), "y": [0, 1, 1, 1, 0, 1]})
    assert separate(frame, formula="y ~ g").verdict == "quasi-complete"
    with pytest.raises(InputError, match="text that spells numbers"):
        separate(frame[["g"]], frame["y"])
    assert separate(frame[["g"]].to_numpy(), frame["y"]).verdict == "overlap"


def test_the_text_na_in_parquet_is_text(tmp_path):
    pd.DataFrame({"g": doubled("EU", "US", "NA"), "y": Y}).to_parquet(tmp_path / "t.parquet")
    for X in (tmp_path, tmp_path / "t.parquet"):
        assert separate(X, drop_missing=True).separated_rows == (4, 5)


def test_a_partition_key_that_is_a_number_is_a_number(tmp_path):
    frame = pd.DataFrame({"year": doubled(1, 2, 3), "y": [0, 1, 1, 1, 0, 1]})
    frame.to_parquet(tmp_path, partition_cols=["year"])
    result = separate(tmp_path, formula="y ~ year")
    assert result.verdict == "overlap"
    assert check(frame, certificate=result).same_table
    assert separate(tmp_path, formula="y ~ C(year)").verdict == "quasi-complete"


def test_a_lone_dot_is_missing(certron):
    text = "smoker,y\n0,0\n0,1\n1,0\n1,1\n.,1\n"
    found = certron("separate t --formula y~C(smoker) --drop-missing --json", t=text).json
    assert (found["verdict"], found["left_out_lines"]) == ("overlap", [6])


def test_further_lines_of_a_header_are_named(certron):
    rows = "7001,Yes,No\n7002,No,Yes\n7003,Yes,Yes\n7004,No,No\n"
    for options in ("", " --drop id", " --drop-missing"):
        found = certron(
            "separate t --positive Yes" + options, t="id,cycles,car\n,Response,Response\n" + rows
        )
        assert found.code == 2
        assert "line 2 " in found.err
    head = "Q1,Q2\nHow old are you?,Which shift?\n"
    head += '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
    found = certron("separate t", t=head + "23,1\n31,2\n45,1\n52,2\n")
    assert found.code == 2
    assert "lines 2, 3 may continue the header of line 1" in found.err


def test_a_proportion_is_no_binary_outcome():
    X, p = SIX[:4], doubled(0.2, 0.6)
    for verb in (separate, train):
        with pytest.raises(InputError, match="looks like a proportion"):
            verb(X, p)
    assert separate(X, p, positive=0.6).verdict == "complete"


def test_a_level_that_only_dropped_rows_have_is_named():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, np.nan], "g": list("aabbc"), "y": [0, 1, 0, 1, 1]})
    for X in (frame, dd.from_pandas(frame, npartitions=3)):
        notes = separate(X, formula="y ~ x + g", drop_missing=True).notes
        assert any("'g': no row that is used has 'c'" in note for note in notes)


def test_a_constrained_fit_is_refused():
    frame = pd.DataFrame({"x": range(6), "r": [0, 1, 0, 1, 1, 0], "y": [0, 1, 0, 0, 1, 1]})
    model = smf.glm("y ~ x + r", frame, family=sm.families.Binomial())
    with pytest.raises(InputError, match="the fit has constraints"):
        separate(model.fit_constrained("r = 0"))


def test_weights_of_one_are_no_weights():
    y = [0, 0, 0, 1, 1, 1]
    plain, weighted = separate(SIX, y), separate(SIX, y, example_weights=[1] * 6)
    assert weighted.certificate == plain.certificate
    assert weighted.certificate.digest == plain.certificate.digest
    assert weighted.predict([[0], [9]]).tolist() == [0, 1]
    assert check(SIX, y, certificate=weighted, example_weights=[1] * 6).same_table


def test_no_other_column_stands_in_for_a_lost_label():
    frame = pd.DataFrame({"y": [1, 1, 0, 1], "x": [1, 2, 3, 4], "t": [1, 1, 0, 1]})
    named = separate(frame, formula="y ~ x")
    apart = separate(frame[["x"]], frame["y"].to_numpy(), family="cox", time=frame["t"])
    for result, sides in ((named, {}), (apart, {"time": "t"})):
        assert check(frame, certificate=result, **sides)
        with pytest.raises(InputError, match="no column 'y'"):
            check(frame[["x", "t"]], certificate=result, **sides)


def test_a_labels_name_and_an_array_with_text():
    frame = pd.DataFrame({"x": [1, 2, 2, 1, 1, 2], "g": doubled("a", "b", "c"), "y": Y})
    assert separate(frame, "y").separated_rows == (4, 5)
    result = separate(frame[["x", "g"]].to_numpy(), Y)
    assert (result.separated_rows, result.columns[2:]) == ((4, 5), ("x2=b", "x2=c"))


@pytest.mark.parametrize(
    "shuffled",
    [
        lambda rows: rows.shuffle("key"),
        lambda rows: rows.sort_values("key"),
        lambda rows: rows.merge(rows[["key"]].drop_duplicates(), on="key", broadcast=False),
    ],
)
def test_a_dask_frame_whose_order_changes_between_passes(shuffled):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"key": random.integers(20, size=300), "x": random.integers(9, size=300)})
    frame["y"] = (random.random(300) < 0.5) | (frame["key"] == 3)
    with dask.config.set(scheduler="threads"):
        result = separate(shuffled(dd.from_pandas(frame, npartitions=5)), formula="y ~ x + C(key)")
        assert (result.verdict, len(result.separated_rows)) == (
            "quasi-complete",
            (frame["key"] == 3).sum(),
        )
        assert result.coefficients.count("+inf") == 1


def test_a_result_about_a_folder_answers_and_is_pickled(tmp_path):
    i = np.arange(3003)
    frame = pd.DataFrame({"x": i % 2, "rare": 1 * (i >= 3000), "y": (i % 3 == 0) | (i >= 3000)})
    frame.loc[5, "x"] = np.nan
    dd.from_pandas(frame, npartitions=3).to_parquet(tmp_path, write_index=False)
    result = separate(Path(tmp_path), drop_missing=True)
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert (each.verdict, each.separating_columns) == ("quasi-complete", ("rare",))
        assert (len(each.index), each.index[3:6]) == (3002, (4, 5, 7))
        assert [(len(group), group[:2]) for group in each.contradictions] == [
            (1500, (0, 2)),
            (1499, (1, 3)),
        ]
        assert (each.coefficients, each.fragile) == (("finite", "finite", "+inf"), False)
        assert each.witness == result.witness
        assert each.passes == result.passes
