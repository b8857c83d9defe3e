"""A label, a level or a stratum means the same in every form, and after saving."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import certron
from certron.estimators import CertifiedPerceptron

X = [[1], [2], [6], [7]]


@pytest.mark.parametrize(
    "labels",
    [
        [0.0, 1.0, 2.0],
        [1e22, 1e23, 1e24],
        [1e-7, 1e-8, 1e-9],
        [Fraction(1, 2), Fraction(1, 3), 2],
        [Decimal("1.10"), Decimal(2), Decimal(3)],
        [b"a", b"b", b"c"],
    ],
    ids=str,
)
@pytest.mark.parametrize("verb", [certron.train, certron.separate])
def test_one_class_against_the_rest_checks_however_a_file_spells_it(verb, labels):
    rows = [[0, 0], [5, 0], [0, 5]]
    assert certron.check(rows, labels, certificate=verb(rows, labels, positive=labels[0]))


def reopened(result, folder):
    result.save(folder / "saved.json")
    return certron.load_certificate(folder / "saved.json")


@pytest.mark.parametrize("algorithm", ["perceptron", "multiclass"])
def test_a_label_that_is_named_like_the_rest_is_one_label(tmp_path, algorithm):
    result = certron.train(X, ["not spam", "not spam", "spam", "spam"], algorithm=algorithm)
    for model in (result, reopened(result, tmp_path), pickle.loads(pickle.dumps(result))):
        with pytest.raises(certron.InputError, match="the labels include 'spma'"):
            certron.evaluate([[0], [1], [8]], ["spma", "not spam", "spam"], model=model)
        assert not certron.check(X, ["unsure", "not spam", "spam", "spam"], certificate=model)


def test_the_rest_may_hold_a_label_of_its_own_name(tmp_path):
    result = certron.train(X, ["not spam", "unsure", "spam", "spam"], positive="spam")
    for model in (result, reopened(result, tmp_path), pickle.loads(pickle.dumps(result))):
        assert certron.evaluate([[0], [8]], ["other", "spam"], model=model).errors == 0


@pytest.mark.parametrize("pair", [(1.5, 2.5), (1.0, 2.5), (1e-7, 1e22), (Decimal(0), Decimal(1))])
def test_a_saved_model_predicts_labels_that_equal_its_own(tmp_path, pair):
    y = [pair[0]] * 2 + [pair[1]] * 2
    assert reopened(certron.train(X, y), tmp_path).predict(X).tolist() == y


@pytest.mark.parametrize("time", ["", " 10:30:00", " 10:30:00.5"])
def test_a_moment_is_one_label_in_every_form(tmp_path, time):
    days = pd.to_datetime([f"2020-01-0{day}{time}" for day in (1, 1, 2, 2)])
    frame = pd.DataFrame({"x": [1, 2, 6, 7], "y": days})
    frame.to_csv(tmp_path / "days.csv", index=False)
    forms = [(frame[["x"]], frame.y), (frame, "y"), (tmp_path / "days.csv", "y")]
    for own, other in product(forms, forms):
        assert certron.check(*other, certificate=certron.separate(*own))


def test_a_float32_is_its_short_decimal_as_a_level_and_as_a_label():
    levels = np.float32([0.1, 0.2, 0.1, 0.2])
    frame = pd.DataFrame({"g": pd.Categorical(levels, levels[1::-1]), "y": [0, 1, 0, 1]})
    for table in (frame, pa.Table.from_pandas(frame)):
        assert certron.separate(table, "y").columns == ("(intercept)", "g=0.1")
    y = np.float32([1, 1, 3e10, 3e10])
    assert certron.check(X, y, certificate=CertifiedPerceptron().fit(X, y).certificate_)


@pytest.mark.parametrize(("version", "is_valid"), [(2, True), (3, False)])
def test_version_2_named_a_float32_by_its_double(tmp_path, version, is_valid):
    y = np.float32([1.1, 1.1, 2.2, 2.2])
    reopened(certron.train(X, [*map(str, y.tolist())]), tmp_path)
    saved = json.loads((tmp_path / "saved.json").read_text()) | {"version": version}
    assert certron.check(X, y, certificate=saved).valid is is_valid


@pytest.mark.parametrize(("version", "is_valid"), [(2, True), (3, False)])
@pytest.mark.parametrize("pair", [(b"a", b"b"), (b"1", b"2"), (b"it's", "é\n\\".encode())])
def test_version_2_named_bytes_as_python_prints_them(tmp_path, pair, version, is_valid):
    y = [pair[0]] * 2 + [pair[1]] * 2
    reopened(certron.train(X, [*map(str, y)]), tmp_path)
    saved = json.loads((tmp_path / "saved.json").read_text()) | {"version": version}
    assert certron.check(X, y, certificate=saved).valid is is_valid
    assert not certron.check(X, y[::-1], certificate=saved)


def test_numpys_truth_names_a_class(tmp_path):
    (tmp_path / "truths.csv").write_text("x,y\n1,False\n2,True\n")
    assert certron.load(tmp_path / "truths.csv", positive=np.False_).labels() == [1, -1]


def test_strata_that_were_merged_name_the_option():
    asked = {"y": [0, 1, 1, 0], "strata": ["s", "s ", "n", "n"]}
    result = certron.separate(X, family="conditional", spelling="loose", **asked)
    assert "--spelling loose" in certron.check(X, certificate=result, **asked).reason
    assert certron.check(X, certificate=result, spelling="loose", **asked)


def test_a_column_of_numbers_cannot_be_set_aside_as_a_fixed_effect(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 2, 3], "y": [0, 0, 1, 1]})
    reopened(certron.separate(frame, formula="y ~ x", coefficients=True), tmp_path)
    saved = json.loads((tmp_path / "saved.json").read_text())
    saved["data"]["family"]["effects"] = 1
    with pytest.raises(certron.InputError, match="fixed effects are not indicators"):
        certron.check(frame, certificate=saved)
