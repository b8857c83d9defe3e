"""A "Valid" does not mislead: its first line says how the data is not what one expects."""

import json
from pathlib import Path

import pandas as pd
import pytest

import certron as library
from tests.cli.test_forged_readings import forge

PLAIN = "Valid: every claim holds exactly."


def flagged(certron, line):
    """The first line of a check that passes, and fails under --strict."""
    found = certron(line)
    assert (found.code, certron(f"{line} --strict").code) == (0, 1)
    assert certron(f"{line} --json").json["not_plain"]
    assert found.out.startswith(
        "Valid: every claim holds exactly, but the file was not read plainly"
    )
    return found.out.splitlines()[0]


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
    assert "row names used as a feature: 'Unnamed: 0'" in flagged(certron, "check d m")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x;y\n2.125;1\n3;0\n4;0\n", "--decimal ,", "decimal = ','"),
        (
            "x,y\n1,0\n2,1\n3,0\n",
            "--missing 3 --drop-missing",
            "lines left out: 4; taken for missing: '3'",
        ),
        ("x,y\n1,0\n2,1\n3,0\n", "--categorical x", "read as categories: 'x'"),
        ("3,0\n1,0\n2,1\n", "--header", "lines left out: 1"),
        ("id,x,y\n1,1,0\n2,2,1\n", "--drop id", "columns left out: 'id'"),
        ("x,y\n1,0\n2,1\nNA,0\n", "--drop-missing", "lines left out: 4"),
        ("3,0\n1,0\n2,1\n", "--skip-rows 1", "lines left out: 1"),
        ("c,y\nNA,0\nb,1\nb,1\n", "--missing none", "taken for missing: 'none'"),
        ("x;y\n2,125;1\n3;0\n4;0\n", "--decimal .", "ambiguous"),
    ],
)
def test_a_remembered_option_is_named_unless_the_caller_gives_it(certron, text, options, words):
    assert certron(f"separate d {options} -o m --expect complete", d=text).code == 0
    assert words in flagged(certron, "check d m")
    assert passes(certron, f"check d m {options}")


def test_names_swapped_under_a_match_by_position(certron):
    certron("train d -o m", d="a,b,y\n1,2,0\n2,1,1\n")
    forge({"file_columns": ["p", "q", "y"]}, named=False, columns=["b", "a"])
    assert "'a', 'b' taken by position as 'b', 'a'" in flagged(certron, "check d m")


def test_columns_reordered_under_a_match_by_position(certron):
    certron("train d -o m", d="b,a,y\n2,1,0\n1,2,1\n")
    forge(named=False)
    Path("e").write_text("a,b,y\n1,2,0\n2,1,1\n")
    assert "columns taken as 'b', 'a'" in flagged(certron, "check e m")


def test_a_label_placed_by_remembered_names(certron):
    certron("train d --label y -o m", d="y,x\n0,1\n1,0\n", e="0,1\n1,0\n")
    assert "'y' as the label" in flagged(certron, "check e m")


def test_a_false_claim_says_so_too(certron):
    certron("train d --drop id -o m", d="id,x,y\n1,1,0\n2,2,1\n", e="id,x,y\n1,2,0\n2,1,1\n")
    assert "Also, the file was not read plainly" in certron("check e m").out.splitlines()[0]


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


def test_version_1_has_no_digest_to_differ_from(certron):
    certron("train d -o m", d="x,y\n1,0\n2,1\n")
    document = json.loads(Path("m").read_text()) | {"version": 1}
    del document["data"]["digest"]
    Path("m").write_text(json.dumps(document))
    assert passes(certron, "check d m")
    assert "no digest" in certron("check d m").out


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
