"""A saved model reads the columns and cells that it names, in `check` and `predict` alike."""

import datetime
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import certron as library
from tests.cli.test_forged_readings import forge

X, Y = [1, 2, 3, 4, 5, 6, 2, 3, 5, 1, 4, 6], [0, 1, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1]
A, LABELS = np.array([[1, 5], [2, 1], [3, 7], [4, 2], [5, 6]]), [0, 0, 1, 0, 1]


def groups(a, b, c):
    """The last is a level on which every row is positive."""
    return [a, b] * 4 + [a] + [c] * 3


@pytest.mark.parametrize(
    "g",
    [
        pd.Categorical(groups(10, 2, 3)),
        pd.PeriodIndex(groups("2020-01", "2019-02", "2021-01"), freq="M"),
        pd.PeriodIndex(groups("2020", "2019", "2021"), freq="Y"),
        pd.to_datetime(groups("2020-01-02", "2019-01-02", "2021-03-04")),
    ],
)
def test_what_pandas_takes_for_a_category_is_one_in_parquet_and_arrow(g, tmp_path):
    frame = pd.DataFrame({"x": X, "g": g, "y": Y})
    result = library.separate(frame, "y")
    frame.to_parquet(tmp_path / "a.parquet")
    for table in (tmp_path / "a.parquet", tmp_path, pa.Table.from_pandas(frame)):
        assert library.separate(table, "y").verdict == result.verdict == "quasi-complete"
        assert library.check(table, "y", certificate=result).same_table


def test_intervals_in_an_arrow_table():
    frame = pd.DataFrame({"x": X, "g": pd.cut(groups(1, 5, 15), [0, 2, 10, 20]), "y": Y})
    result = library.separate(pa.Table.from_pandas(frame), "y")
    assert result.certificate.digest == library.separate(frame, "y").certificate.digest


def test_a_date_is_its_midnight(tmp_path):
    days = [datetime.date(2020, 1, day) for day in groups(2, 1, 3)]
    frame = pd.DataFrame({"x": X, "g": pd.to_datetime(days), "y": Y})
    frame.to_csv(tmp_path / "a.csv", index=False)
    tables = frame, frame.assign(g=days), tmp_path / "a.csv"
    for result in (library.separate(table, "y") for table in tables):
        assert all(library.check(table, "y", certificate=result) for table in tables)


def test_exact_spelling_is_named(certron):
    certron("train d --spelling exact -o m", d="g,y\n" + "north,0\nNorth,1\nsouth,0\n" * 2)
    assert "--spelling exact" in certron("check d m").out
    assert certron("check d m --spelling exact --strict").code == 0


def test_a_missing_label_is_not_the_other_class(certron):
    certron("margin d --missing none --positive yes -o m", d="x,y\n1,no\n2,yes\n3,?\n")
    found = certron("check d m")
    assert (found.code, "--missing none" in found.out) == (1, True)
    assert certron("check d m --missing none").code == 0


def test_the_callers_drop_missing_leaves_nothing_to_settle(certron):
    certron("separate d --missing none -o m", d="x,g,y\n1,a,0\n2,a,1\n3,a,0\n1,?,1\n1,?,0\n")
    assert (certron("check d m").code, certron("check d m --drop-missing").code) == (0, 1)


def test_a_certificate_cannot_rename_the_columns(certron):
    certron("train d --drop 1 -o m", d="1,9,0\n2,1,1\n3,8,0\n")
    forge({"file_columns": ["id", "x1", "x3"], "drop": ["id"]}, columns=["x1"])
    assert certron("check d m").code == 1
    forge(named=True)
    (claim,) = certron("check d m --json").json["claims"]
    assert claim.startswith("on the column 'x2', without 'x1', ")


def test_by_position_no_column_is_read_under_anothers_name(certron):
    certron("train d -o m", d="1,0\n2,0\n3,1\n")
    assert certron("check e m", e="x2,x1\n1,0\n2,0\n3,1\n").code == 1


def test_columns_that_predict_would_place_otherwise_need_the_label(certron):
    rows = ["1,5,0", "2,1,0", "3,7,1", "4,2,0", "5,6,1"]
    numbered = "".join(f"{i},{row}\n" for i, row in enumerate(rows))
    certron("train d --drop id -o m", d="id,a,b,y\n" + numbered, e="\n".join(rows))
    assert "--label" in certron("check e m").err
    assert certron("check e m --label 3").code == 0


def test_the_callers_options_are_not_passed_over(certron):
    certron("separate d -o m", d="x,y\n1,0\n2,1\n3,0\n")
    assert certron("check d m --drop y").code == 2
    assert certron("check d m --categorical x").code == 1


def test_the_label_is_not_its_own_weight(certron):
    found = certron("separate d --label y --example-weights y", d="x,y\n1,0\n2,1\n3,0\n")
    assert (found.code, "label's column" in found.err) == (2, True)


def test_a_feature_may_be_called_y(certron):
    result = library.train(A, LABELS)
    frame = pd.DataFrame(A, columns=["x", "y"])
    assert list(result.predict(frame)) == LABELS
    with pytest.raises(library.InputError, match="3 features"):
        result.predict(frame.assign(label=LABELS))
    library.train(frame.rename(columns=str.upper), LABELS).save("m")
    frame.rename(columns=str.upper).to_csv("d", index=False)
    assert certron("predict m d --json").json["labels"] == LABELS


def test_a_remembered_decimal_mark_cannot_make_predict_differ_from_check(certron):
    certron("train d --epochs 100000 -o m", d="x,y\n1.500,no\n2.500,no\n300,yes\n")
    forge({"decimal": ","})
    assert json.loads(Path("m").read_text())["model"]
    assert "--decimal" in certron("check d m").out


def test_a_column_that_the_caller_drops_hides_no_row(certron):
    certron("margin d --drop-missing -o m", d="x,note,y\n1,k,no\n2,k,yes\n3,,no\n")
    assert (certron("check d m").code, certron("check d m --drop note").code) == (0, 1)
    certron("separate e --example-weights w -o m", e="x,w,y\n1,1,no\n2,1,yes\n3,0,no\n")
    assert (certron("check e m").code, certron("check e m --drop w").code) == (0, 2)


def test_exact_spelling_keeps_01_from_1_against_the_rest(tmp_path):
    (tmp_path / "d").write_text("x,y\n1,0\n2,1\n3,01\n4,1\n")
    assert library.load(tmp_path / "d", spelling="exact", positive=1).labels() == [-1, 1, -1, 1]
