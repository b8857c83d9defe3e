"""A certificate cannot use its memory of a file to pose an easier question unseen."""

import json
from pathlib import Path

import pytest

import certron as library

EASY = "0,1,0\n0,2,1\n1,8,1\n1,9,0\n"  # only the first column is separable


def forge(reading=(), **data):
    document = json.loads(Path("m").read_text())
    document["data"] |= data
    document["data"]["reading"] |= dict(reading)
    Path("m").write_text(json.dumps(document))


def test_a_skipped_header_cannot_be_replaced_by_other_names(certron):
    certron("train d --label 1 -o m", d=EASY)
    names = {"label": "died", "columns": ["sex", "dose"], "named": True}
    for header in (False, True):
        forge({"file_columns": ["died", "sex", "dose"], "header": header, "skip_rows": 1}, **names)
        assert certron("check h m --label died", h="sex,dose,died\n" + EASY).code == 1


def test_the_labels_place_in_a_file_without_a_header_is_shown(certron):
    certron("train d --label 1 -o m", d=EASY)
    forge({"file_columns": ["x3", "x1", "x2"]}, label="x3", columns=["x1", "x2"])
    assert certron("check d m").code == 1
    forge({"header": True}, named=True)
    assert "label_column = 1" in certron("check d m").out


@pytest.mark.parametrize(("header", "columns"), [("a,b,y\n", ["b", "a"]), ("", ["x2", "x1"])])
def test_reordered_names_cannot_make_predict_differ_from_check(certron, header, columns):
    certron("train d -o m", d=header + "1,2,0\n2,1,1\n")
    forge(named=False, columns=columns)
    assert certron("check d m").code == 1


def test_a_model_from_arrays_goes_by_position_in_both_commands(certron):
    library.train([[1, 2], [2, 1]], [0, 1]).save("m")
    assert certron("check d m", d="q,p,y\n1,2,0\n2,1,1\n").code == 0
    assert certron("predict m d").out == "y\n0\n1\n"
    assert "another order" in certron("predict m d", d="x2,x1,y\n1,2,0\n").err


def test_levels_must_be_the_datas(certron):
    certron("train d -o m", d="c,y\na,no\nb,yes\na,no\nb,yes\n")
    assert certron("check e m", e="C,Y\na,NO\nb,YES\na,NO\nb,YES\n").code == 0
    assert certron("check e m", e="c,y\nA,no\nB,yes\nA,no\nB,yes\n").code == 1  # other codes
    assert certron("check e m --spelling loose").code == 0
    forge({"levels": [["c", ["a", "b", "B"]]]}, columns=["c=b", "c=B"])
    assert "other levels" in certron("check d m").out


def test_a_decimal_mark_and_categories_are_shown(certron):
    certron("train d --decimal , --categorical k -o m", d="x;k;y\n1.500;1;1\n2;2;0\n")
    assert certron("check d m").code == 1
    found = certron("check d m --decimal ,")
    assert "decimal = ','" in found.out
    assert "categories = ('k')" in found.out
    assert certron("check d m --decimal , --json").json["read_as"]["categories"] == ["k"]


def test_foreign_class_names_need_the_callers_word(certron):
    certron("train d -o m", d="x,y\n2,yes\n1,no\n")
    forge(positive="cured", negative="yes")
    assert not library.check(library.load("d"), certificate="m")
    assert certron("check d m").code == 1


def test_a_model_too_large_to_expand_is_refused(certron):
    certron("train d --algorithm voted --with-rows -o m", d="x,y\n2,yes\n1,no\n")
    document = json.loads(Path("m").read_text())
    document["model"]["updates"] += [[f"1/{10**9 + k}", "0"] for k in range(30_000)]
    Path("m").write_text(json.dumps(document))
    assert "common denominator" in certron("check d m").err
