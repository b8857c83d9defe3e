"""Shards get the answers and the digests of the same table in memory, however it is cut."""

from dataclasses import replace
from decimal import Decimal

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import certron
from certron._tables.shards import folders
from certron.separation import _rounds
from tests.shards.tables import clinic, dask_frame, folder, split

pytestmark = pytest.mark.usefixtures("in_one_thread")
VERDICTS = ["complete", "quasi-complete", "overlap"]


def agree(sharded, whole, shards, memory, **sides):
    """Each certificate holds of the other's table, which has the same digest."""
    assert sharded.certificate.digest == whole.certificate.digest
    for table, result in ((memory, sharded), (shards, whole), (shards, sharded)):
        checked = certron.check(*table, certificate=result, **sides)
        assert (checked.reason, checked.same_table) == (None, True)


def same_separation(sharded, whole):
    assert (sharded.verdict, sharded.columns) == (whole.verdict, whole.columns)
    assert sharded.separated_rows == whole.separated_rows


@pytest.mark.parametrize("verdict", VERDICTS)
def test_separate_on_a_folder(verdict, tmp_path):
    frame = clinic(verdict)
    path, whole = folder(tmp_path, frame), certron.separate(*split(frame), coefficients=True)
    result = certron.separate(path)
    assert result.verdict == verdict
    same_separation(result, whole)
    assert result.coefficients == whole.coefficients
    agree(result, whole, [path], split(frame))
    assert verdict in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize("verdict", VERDICTS)
def test_the_cut_changes_not_even_the_evidence(verdict, tmp_path, monkeypatch):
    frame = clinic(verdict)
    monkeypatch.setattr(folders, "BLOCK_CELLS", 500)
    whole, cut = dask_frame(frame, ()), dask_frame(frame, (0, 1, 599))
    path = folder(tmp_path, frame, (450,), row_group_size=300)
    found = [certron.separate(*table).certificate for table in ([whole, "y"], split(cut), [path])]
    assert len({repr((each.claims, each.model, each.digest)) for each in found}) == 1


@pytest.mark.slow
def test_arrays_cut_both_ways_with_labels_cut_otherwise():
    X, y = split(clinic("overlap").drop(columns="site"))
    X, y = X.to_numpy(np.float32), (y == "yes").to_numpy()
    whole, lazy = certron.separate(X, y, intercept=False), da.from_array(X, (250, 1))
    for labels in (y, da.from_array(y, 77)):
        result = certron.separate(lazy, labels, intercept=False)
        same_separation(result, whole)
    agree(result, whole, (lazy, y), (X, y))


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        {"family": "poisson", "formula": "visits ~ dose + site"},
        {"family": "binomial", "formula": "visits + age ~ dose + site"},
        {"family": "multinomial", "formula": "grade ~ dose + site"},
        {"family": "ordinal", "formula": "grade ~ age + site"},
        {"formula": "y ~ age * C(visits) + site", "example_weights": "weight"},
    ],
    ids=lambda model: model.get("family", "binary"),
)
def test_families(model, tmp_path):
    frame, random = clinic("quasi-complete"), np.random.default_rng(1)
    frame["visits"], frame["grade"] = random.integers(0, 3, (2, len(frame)))
    frame["weight"] = np.arange(len(frame)) % 7
    frame.loc[597:, ["visits", "grade"]] = 0, 3
    frame.loc[5, "grade"] = 3
    path, whole = folder(tmp_path, frame), certron.separate(frame, **model)
    result = certron.separate(path, **model)
    assert result.verdict == "quasi-complete"
    same_separation(result, whole)
    agree(result, whole, [path], [frame])


@pytest.mark.slow
def test_in_a_formula_a_frames_text_is_a_category_even_if_it_spells_numbers():
    frame = clinic("quasi-complete")
    frame["site"] = frame["site"].map({"a": "1", "b": "2", "c": "3", "z": "10"})
    lazy = dask_frame(frame)
    result, whole = (certron.separate(table, formula="y ~ site") for table in (lazy, frame))
    same_separation(result, whole)
    agree(result, whole, [lazy], [frame])


def test_labels_that_a_model_of_one_class_against_the_rest_never_meets():
    X = np.arange(3.0)[:, None]
    trained, lazy = certron.separate(X, ["a", "b", "c"], positive="c"), da.from_array(X, 2)
    with pytest.raises(certron.InputError, match="no row has the label 'c'"):
        certron.evaluate(lazy, ["a", "b", "see"], model=trained)
    result = certron.evaluate(lazy, ["a", "b", "see"], model=trained, positive="c")
    assert not certron.check(lazy, ["a", "b", "see"], certificate=result)
    assert certron.check(lazy, ["a", "b", "see"], certificate=result, positive="c")


def test_amounts_of_every_size_are_a_poisson_outcome():
    frame = clinic("overlap", 3000)
    frame["y"] = np.where(frame["site"] == "z", 0, np.exp(frame["dose"]))
    result = certron.separate(dask_frame(frame, ()), "y", family="poisson")
    assert result.separated_rows == (2997, 2998, 2999)
    assert certron.check(*split(frame), certificate=result).same_table


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_degenerate_tables(seed, tmp_path):
    """Few values, a repeated column and cells that no double holds, so the exact rule is used."""
    random = np.random.default_rng(seed)
    a, b = random.integers(-2, 3, (2, 200))
    long = [Decimal(int(x)) + Decimal("1e-20") * int(x > 1) for x in b]
    y = np.where(a + b == 0, random.integers(0, 2, 200), a + b > 0)
    frame = pd.DataFrame({"a": a, "again": 3 * a, "b": long if seed % 2 else b, "y": y})
    path, whole = folder(tmp_path, frame, (50,)), certron.separate(*split(frame))
    result = certron.separate(path, coefficients=True)
    same_separation(result, whole)
    assert result.coefficients == whole.coefficients
    agree(result, whole, [path], split(frame))


@pytest.mark.slow
def test_a_wide_table_finds_its_witness_late():
    random = np.random.default_rng(0)
    X, y = random.integers(-9, 10, (900, 45)), random.integers(0, 2, 900)
    result = certron.separate(da.from_array(X, (500, 45)), y)
    assert (result.verdict, result.passes) == ("overlap", 3)
    z = np.column_stack([np.ones(900, int), X]) * (2 * y - 1)[:, None]
    assert result.witness
    assert not sum(z[i].astype(object) * weight for i, weight in result.witness.items()).any()


def test_many_rows_are_counted_and_not_listed(tmp_path):
    X, y = np.arange(5000)[:, None] // 2, np.arange(5000) > 2500
    result = certron.separate(da.from_array(X, 2000), y)
    rows = result.separated_rows
    assert (result.verdict, len(rows), rows[:3], rows[999]) == (
        "quasi-complete",
        4998,
        (0, 1, 2),
        999,
    )
    assert "4,990 more" in repr(result)
    with pytest.raises(certron.InputError, match="only the first 1,000 of these 4,998"):
        list(rows)
    result.save(saved := tmp_path / "saved.json")
    assert saved.stat().st_size < 1500
    assert "exactly the 4,998" in certron.check(X, y, certificate=saved, reference=True).claims[-1]


def test_certify_and_evaluate(tmp_path):
    frame, weights = clinic("overlap"), [-50, 0, 1, 0, 0, 0]
    path = folder(tmp_path, frame)
    result, whole = (certron.certify(*t, model=weights) for t in ([path], split(frame)))
    assert result.tied_rows == whole.tied_rows != ()
    assert result.misclassified_rows == whole.misclassified_rows
    agree(result, whole, [path], split(frame))
    result, whole = (certron.evaluate(*t, model=weights) for t in ([path], split(frame)))
    assert (result.errors, result.error_bound) == (whole.errors, whole.error_bound)
    agree(result, whole, [path], split(frame))


@pytest.mark.slow
def test_held_out_shards_may_lack_a_level_and_have_columns_to_spare(tmp_path):
    frame = clinic("complete")
    trained = certron.separate(dask_frame(frame), "y")
    new = clinic("overlap", seed=5).iloc[:500].assign(name=[f"n{i}" for i in range(500)])
    path = folder(tmp_path, new)
    result, whole = (certron.evaluate(*t, model=trained) for t in ([path], split(new)))
    assert result.misclassified_rows == whole.misclassified_rows != ()
    agree(result, whole, [path], split(new))
    with pytest.raises(certron.InputError, match="the table that the model was trained on"):
        certron.evaluate(dask_frame(frame), model=trained)


@pytest.mark.slow
def test_evaluate_a_model_of_many_classes():
    X = np.arange(0.0, 90, 5)[:, None] / 10 - 4
    trained = certron.train(X, (X[:, 0] + 4) // 3, algorithm="multiclass")
    y = np.minimum((X[:, 0] + 4) // 2.5, 2)
    lazy = da.from_array(X, 5)
    result, whole = (certron.evaluate(table, y, model=trained) for table in (lazy, X))
    assert result.misclassified_rows == whole.misclassified_rows != ()
    agree(result, whole, (lazy, y), (X, y))


@pytest.mark.parametrize("formula", [None, "y ~ dose + site"])
def test_rows_with_missing_values_may_be_left_out(formula, tmp_path):
    """The first file loses all its rows, and a level and a class occur only in rows that go."""
    frame = clinic("quasi-complete")
    frame.loc[:99, "dose"], frame.loc[400, "site"], frame.loc[500, "age"] = np.nan, None, np.nan
    frame.loc[7, ["site", "y"]] = "gone", "maybe"
    memory = [frame] if formula else split(frame)
    whole = certron.separate(*memory, formula=formula, drop_missing=True)
    for table in ([folder(tmp_path, frame)], [dask_frame(frame), None if formula else "y"]):
        result = certron.separate(*table, formula=formula, drop_missing=True)
        assert f"left out {101 if formula else 102} rows with missing values" in result.notes
        same_separation(result, whole)
        agree(result, whole, table, memory)
    found, expected = (certron.check(*each, certificate=whole) for each in (table, memory))
    assert found.left_out_lines == expected.left_out_lines != ()
    assert found.valid


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_a_class_whose_rows_have_no_weight_is_no_class(family):
    frame = clinic("overlap").assign(y=np.arange(600) % 4)
    frame["weight"] = (frame["y"] != 1) * (np.arange(600) % 7)
    model = {"family": family, "formula": "y ~ age + site", "example_weights": "weight"}
    result, whole = (certron.separate(table, **model) for table in (dask_frame(frame), frame))
    same_separation(result, whole)
    agree(result, whole, [dask_frame(frame)], [frame])
    for weights in (frame["y"] > 1, frame["y"] >= 0):  # one class fewer, and one more
        found = certron.check(dask_frame(frame.assign(weight=weights * 1)), certificate=result)
        assert "the data's classes are" in found.reason


@pytest.mark.parametrize("algorithm", ["voted", "adaboost", "kernel"])
def test_models_that_are_not_one_hyperplane(algorithm):
    random = np.random.default_rng(0)
    X = random.integers(-4, 5, (2, 40, 2)).astype(float)
    y = (X**2).sum(axis=2) > 12
    trained, lazy = certron.train(X[0], y[0], algorithm=algorithm, epochs=3), da.from_array(X, 15)
    assert certron.check(lazy[0], y[0], certificate=trained).same_table
    assert certron.check(lazy[0], y[0], certificate=trained)
    assert not certron.check(lazy[0], ~y[0], certificate=trained)
    result, whole = (certron.evaluate(table[1], y[1], model=trained) for table in (lazy, X))
    assert result.misclassified_rows == whole.misclassified_rows != ()
    agree(result, whole, (lazy[1], y[1]), (X[1], y[1]))
    (claim,) = result.certificate.claims
    miscounted = replace(result.certificate, claims=(replace(claim, count=claim.count - 1),))
    for table in (lazy, X):
        assert "it counts" in certron.check(table[1], y[1], certificate=miscounted).reason


def test_a_separable_pool_keeps_its_size():
    X = np.random.default_rng(0).normal(size=(5000, 5))
    result = certron.separate(da.from_array(X, 2000), X.sum(axis=1) > 0.3)
    assert (result.verdict, result.passes > 5) == ("complete", True)
    assert len(result._pool.sample.numbers) <= 3 * _rounds.quota(6) + 4 * 5  # and the ends


@pytest.mark.parametrize(
    "model",
    [
        {"formula": "one ~ b", "family": "multinomial"},
        {"formula": "one ~ b", "family": "ordinal"},
        {"formula": "y ~ one + b + C(one)"},
    ],
)
def test_a_column_of_one_value(model):
    frame = pd.DataFrame({"one": 2, "b": [1, 2, 3, 4], "y": [0, 1, 0, 1]})
    result, whole = (certron.separate(table, **model) for table in (dask_frame(frame, [2]), frame))
    same_separation(result, whole)
    agree(result, whole, [dask_frame(frame, [2])], [frame])


def test_new_rows_are_left_out_of_a_folder_as_they_were_in_training(tmp_path):
    frame = clinic("overlap")
    frame.loc[3, "dose"] = np.nan
    trained = certron.train(certron.load(frame[::-1], drop_missing=True), epochs=1)
    result = certron.evaluate(folder(tmp_path, frame), model=trained)
    assert result.rows == 599
    for table in ([tmp_path], split(frame), [dask_frame(frame), "y"]):
        found = certron.check(*table, certificate=result)
        assert (found.valid, found.same_table, len(found.not_plain)) == (True, True, 0)
    with pytest.raises(certron.InputError, match="missing value"):
        certron.evaluate(dask_frame(frame), "y", model=trained)
