"""`certron separate` with families and formulas, and `check` on what it saves."""

import json
import shlex
from pathlib import Path

import pytest

from certron.cli._main import run

TRIAL = (
    "id,arm,dose,t,pair,n,event\n"
    "ann,b,1,2,p,1,1\nbob,b,2,3,p,2,0\ncy,b,1,5,q,0,1\ndi,a,2,8,q,1,0\ned,a,1,9,r,3,1\nflo,a,3,12,r,1,0\n"
)


@pytest.fixture
def quoted(certron, capsys):
    """As `certron`, for a line with quotes in it."""

    def command(line):
        Path("d.csv").write_text(TRIAL)
        code = run(shlex.split(line))
        return code, *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("--formula 'event ~ arm' --family cox --time t", [0, 2]),
        ("--drop id,dose,pair,n --family cox --time t", [0, 2]),
        ("--formula 'event ~ dose' --family conditional --strata pair", [0, 2, 4]),
        ("--formula 'n ~ arm * C(dose)' --family poisson", []),
        ("--formula 'event + n ~ C(dose)' --family binomial", [1, 3, 5]),
        ("--formula 'event ~ arm' --example-weights n", []),
        ("--formula 'pair ~ t' --family ordinal --order p,q,r", [0, 1, 2, 3, 4, 5]),
        ("--formula 'pair ~ arm' --family multinomial", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_a_saved_model_is_checked_plainly(quoted, options, rows):
    code, out, _ = quoted(f"separate d.csv {options} --json -o c.json")
    found = json.loads(out)
    assert (code, found["separated_rows"]) == (0, rows)
    assert len(found["terms"]) == len(found["coefficients"])
    assert len(found["text"]) <= 20
    drop = options.partition(" --family")[0] if options.startswith("--drop") else ""
    code, out, _ = quoted(f"check d.csv c.json --strict {drop}")
    assert (code, out.splitlines()[0]) == (0, "Valid: every claim holds exactly.")
    assert f"in the {found['family']} family" in out


@pytest.mark.parametrize("term", ["np.log(dose)", "I(dose + 1)", "C(arm, Sum)", "open('ran', 'w')"])
def test_the_command_runs_no_transform(quoted, term):
    code, _, err = quoted(f'separate d.csv --formula "event ~ t + {term}"')
    assert (code, term.partition("(")[0] in err, Path("ran").exists()) == (2, True, False)


def test_expect_may_repeat(quoted):
    line = "separate d.csv --formula 'event ~ dose'"
    assert quoted(f"{line} --expect overlap --expect complete")[0] == 0
    code, _, err = quoted(f"{line} --expect overlap --expect quasi-complete")
    assert (code, "Expected overlap or quasi-complete, found complete" in err) == (1, True)


@pytest.mark.parametrize(
    "options",
    [
        "--label never --family cox --time t --drop y",
        "--label y --family cox --time t --strata own --drop never",
        "--label y --family conditional --strata own --drop never",
    ],
)
def test_nothing_compared_is_no_overlap(certron, options):
    table = "x,t,own,never,y\n1,1,1,0,1\n3,2,2,0,0\n2,3,3,0,1\n"
    found = certron(f"separate d {options} --expect overlap -o c", d=table)
    assert (found.code, found.out.startswith("Nothing is compared")) == (1, True)
    assert "exists" not in found.out
    assert certron(f"separate d {options} --json").json["verdict"] == "uninformative"


@pytest.mark.parametrize("options", ["", "--family poisson"])
def test_the_first_line_says_that_collinear_columns_have_no_unique_estimate(certron, options):
    table = "a,b,y\n1,2,0\n2,4,1\n3,6,0\n4,8,1\n"
    found = certron(f"separate d {options} --json", d=table).json
    assert (found["verdict"], found["unique"]) == ("overlap", False)
    assert found["text"][0].startswith("Overlap, but the estimate is not unique")
    found = certron(f"separate d {options} --drop b --json").json
    assert (found["unique"], found["text"][0].startswith("Overlap: ")) == (True, True)


def test_one_value_gets_a_verdict_unless_the_label_was_guessed(certron):
    assert "only one class" in certron("separate d", d="x,y\n1,0\n2,0\n").err
    assert certron("separate d --label y -o c").out.startswith("Complete separation")
    assert certron("check d c --strict").code == 0


def test_a_leaked_label_and_a_contradiction_are_named(certron):
    assert "would: 'paid'." in certron("separate d", d="x,paid,y\n1,0,0\n3,0,0\n2,7,1\n").out
    found = certron("separate d --json", d="x,y\n1,0\n\n1.0,1\n2,1\n2,0\n").json
    assert found["contradictions"] == [[0, 1], [2, 3]]
    assert "Equal rows with different labels: lines 2, 4, and 1 more such group." in found["text"]


def test_an_arff_file_declares_the_order_of_grades(certron):
    head = "@relation r\n@attribute x numeric\n@attribute y {low,mid,high}\n@data\n"
    found = certron(
        "separate d.arff --family ordinal", **{"d.arff": head + "1,low\n2,mid\n3,high\n"}
    )
    assert found.out.startswith("Complete")
    assert "'low' < 'mid' < 'high'" in found.out
