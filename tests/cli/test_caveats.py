"""A "Valid" is about the table that a plain reading gives, under the caller's own options."""

import json
from pathlib import Path

import pandas as pd
import pytest

import certron as library
from tests.cli.test_forged_readings import forge

PLAIN = "Valid: every claim holds exactly."


def passes(certron, line):
    found = certron(f"{line} --strict")
    return (found.code, found.out.splitlines()[0]) == (0, PLAIN)


def test_an_index_moved_in_among_the_features(certron):
    data = library.load("ionosphere")
    frame = pd.DataFrame(data.floats(), columns=data.columns).assign(y=data.labels())
    frame.sort_values("y", kind="stable").reset_index(drop=True).to_csv("d")
    names = [*data.columns, "Unnamed: 0"]
    pd.read_csv("d")[[*names, "y"]].rename(columns={"Unnamed: 0": "k"}).to_csv("e", index=False)
    assert certron("separate e -o m --expect complete").code == 0
    reading = {"row_names": False, "file_columns": [*names, "y"]}
    forge(reading, named=False, columns=[*data.columns, "k"])
    assert certron("check d m").code == 1


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x;y\n2.125;1\n3;0\n4;0\n", "--decimal ,", "changes its cells"),
        ("x,y\n1,0\n2,1\n3,0\n", "--missing 3 --drop-missing", "leaves out line 4"),
        ("3,0\n1,0\n2,1\n", "--header", "leaves out line 1"),
        ("3,0\n1,0\n2,1\n", "--skip-rows 1", "leaves out line 1"),
    ],
)
def test_an_option_that_changes_a_cell_or_hides_a_row_needs_the_callers_word(
    certron, text, options, words
):
    assert certron(f"separate d {options} -o m --expect complete", d=text).code == 0
    found = certron("check d m")
    assert found.code == 1
    assert words in found.out
    assert options.split()[0] in found.out.splitlines()[0]
    for table in ("d", Path("d")):
        assert library.check(table, certificate="m").not_plain
        assert not library.check(table, certificate="m")
    assert passes(certron, f"check d m {options}")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y\n1,0\n2,1\n3,0\n", "--categorical x"),
        ("id,x,y\n1,1,0\n2,2,1\n", "--drop id"),
        ("x,y\n1,0\n2,1\nNA,0\n", "--drop-missing"),
        ("c,y\nNA,0\nb,1\nb,1\n", "--missing none"),
        ("x;y\n2,125;1\n3;0\n4;0\n", "--decimal ."),
    ],
)
def test_an_option_may_settle_a_refusal_choose_columns_or_code_cells(certron, text, options):
    assert certron(f"separate d {options} -o m --expect complete", d=text).code == 0
    assert passes(certron, "check d m")
    assert passes(certron, f"check d m {options}")


def test_a_claim_names_its_columns_when_some_are_left_out(certron):
    table = "age,leak,y\n1,0,0\n2,1,1\n3,0,0\n4,1,1\n"
    for options in ("--formula y~age", "--drop leak"):
        certron(f"separate d {options} -o m", d=table)
        claims = certron("check d m --json").json["claims"]
        assert {claim[:36] for claim in claims} == {"on the column 'age', without 'leak',"}


def test_rows_of_weight_0_are_listed(certron):
    table = "x,smoker,y\n1,1,0\n2,1,1\n3,0,0\n4,0,0\n"
    assert certron("separate d --example-weights smoker -o m --expect complete", d=table).code == 0
    assert "Lines left out: 2 (4, 5)" in certron("check d m").out


def test_row_names_of_a_folder_are_listed_as_those_of_a_file(certron):
    frame = pd.DataFrame({"leak": [10, 21, 12, 23], "x": [1, 2, 3, 1], "y": [0, 1, 0, 1]})
    Path("f").mkdir()
    frame.to_parquet("f/a.parquet")
    frame.to_csv("d", index=False)
    for table in ("d", "f"):
        certron(f"separate {table} --row-names -o m")
        assert "Columns left out: 'leak'" in certron(f"check {table} m").out


def test_the_label_is_never_a_feature(certron):
    certron("train d -o t", d="x,y\n1,0\n2,1\n", e="x,y\n0,0\n1,1\n3,0\n")
    assert "never a feature" in certron("evaluate t e --label x").err
    assert certron("separate e --formula y~x+x:y").code == 2
    assert certron("evaluate t e -o m").code == 0
    forge(columns=["y"])
    found = certron("check e m")
    assert found.code == 2
    assert "never a feature" in found.err


def test_names_swapped_under_a_match_by_position(certron):
    certron("train d -o m", d="a,b,y\n1,2,0\n2,1,1\n")
    forge({"file_columns": ["p", "q", "y"]}, named=False, columns=["b", "a"])
    assert certron("check d m").code == 1


def test_real_names_are_matched_as_names_whatever_the_certificate_says(certron):
    certron("train d -o m", d="b,a,y\n2,1,0\n1,2,1\n")
    forge(named=False)
    assert certron("check e m", e="a,b,y\n1,2,0\n2,1,1\n").code == 0
    assert certron("check e m", e="a,b,y\n2,1,0\n1,2,1\n").code == 1


def test_a_label_placed_by_remembered_names(certron):
    certron("train d --label y -o m", d="y,x\n0,1\n1,0\n", e="0,1\n1,0\n")
    assert "label_column = 1" in certron("check e m").out


@pytest.mark.parametrize(
    "text",
    [
        "y,a,b\nno,1,0.5\nyes,2,1\n",
        "B;Y;A\n0,5;NO;1\n1;YES;2\n",
        "y\ta\tb\nno\t1.0\t1/2\nyes\t2\t1\n",
    ],
)
def test_the_same_table_saved_another_way_is_plain_and_the_same(certron, text):
    certron("train d --label y --drop-missing -o m", d="y,a,b\nno,1,0.5\nyes,2,1\n", e=text)
    assert passes(certron, "check e m")
    assert "It is the same table" in certron("check e m").out


def test_another_table_on_which_the_claims_hold(certron):
    certron("train d -o m", d="x,y\n1,0\n2,1\n", e="x,y\n1,0\n3,1\n")
    found = certron("check e m")
    assert (found.code, certron("check e m --strict").code) == (0, 1)
    assert (
        "but this is not the table that the certificate was saved for" in found.out.splitlines()[0]
    )
    assert certron("check e m --json").json["same_table"] is False


@pytest.mark.parametrize("version", [1, 2, 3])
def test_strict_needs_the_digest(certron, version):
    certron("train d -o m", d="x,y\n1,0\n2,1\n")
    document = json.loads(Path("m").read_text()) | {"version": version}
    del document["data"]["digest"]
    Path("m").write_text(json.dumps(document))
    assert (certron("check d m").code, certron("check d m --strict").code) == (0, 1)
    assert "no digest" in certron("check d m").out


def test_a_changed_count_is_not_called_the_same_table(certron):
    table = "x,y\n1,0\n2,3\n3,1\n"
    certron("separate d --family poisson -o m", d=table, e=table.replace(",3", ",3000"))
    assert "same table" not in certron("check e m").out


@pytest.mark.parametrize("command", ["train", "margin", "minimize", "separate --coefficients"])
@pytest.mark.parametrize("second", [2, -2])
def test_without_an_intercept_every_claim_says_through_the_origin(certron, command, second):
    text = f"dose,outcome\n1,no\n{second},yes\n"
    first = certron(f"{command} d --no-intercept -o m", d=text).out.splitlines()[0]
    assert "hyperplane" not in first.replace("hyperplane through the origin", "")
    claims = certron("check d m --json").json["claims"]
    assert claims
    assert all("through the origin" in claim for claim in claims)
    assert all(claim in certron("check d m").out for claim in claims)
