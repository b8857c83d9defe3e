"""Each command's answer, JSON fields and exit code."""

import csv
import json
from pathlib import Path
from warnings import catch_warnings, warn

import pytest

from certron._design.reading import read_data

PAIR = "x,y\n2,yes\n1,no\n"
XOR = "a,b,y\n0,0,0\n1,1,0\n0,1,1\n1,0,1\n"
TABLE = "exposed,ill\n0,0\n0,1\n\n0,0\n0,1\n1,1\n1,1\n"


def test_train_gives_the_papers_iris_run(certron):
    found = certron("train iris --positive setosa --json")
    expected = {"status": "converged", "epochs": 4, "mistakes": 5, "errors": 0}
    expected["weights"] = ["1", "13/10", "41/10", "-26/5", "-11/5"]
    assert found.code == 0
    assert found.json.items() >= expected.items()


def test_out_of_fuel_is_printed_and_saved(certron):
    found = certron("train d --epochs 2 -o m", d=PAIR)
    assert found.code == 3
    assert found.out.startswith("Out of fuel after 2 epochs and 3 mistakes")
    assert certron("check d m").code == 0


def test_initial_weights(certron):
    assert certron("train d --initial-weights=-3/2,1 --json", d=PAIR).json["mistakes"] == 0


def test_inseparable_data_gives_a_witness_in_file_lines(certron):
    found = certron("train d", d=XOR)
    assert found.code == 0
    assert "mean of lines 4, 5 (class 1) equals a weighted mean of lines 2, 3" in found.out
    assert certron("train d --json").json["status"] == "inseparable"


@pytest.mark.parametrize(
    "options",
    [
        "averaged",
        "voted --with-rows",
        "pocket --start fisher --epochs 5",
        "rcd --directions spherical --epochs 5",
        "adaboost --rounds 3 --epochs 5",
        "adaboost --learner pocket --rounds 2 --epochs 5",
        "adaboost --learner svm --rounds 2",
    ],
)
def test_every_algorithm_saves_a_model_for_check_and_predict(certron, options):
    data = "x,y\n-2,no\n-1,no\n3,yes\n4,yes\n"
    found = certron(f"train d -o m --algorithm {options}", d=data)
    assert found.out.startswith(
        "Converged" if options.startswith(("averaged", "voted")) else "Finished"
    )
    assert certron("check d m --reference").code == 0
    assert certron("predict m new", new="x\n9\n-9\n").out == "y\nyes\nno\n"


def test_separate_names_lines_and_columns(certron):
    found = certron("separate d --coefficients", d=TABLE)
    assert found.out.startswith("Quasi-complete separation: 2 of 6 rows")
    assert all(part in found.out for part in ("lines 7, 8", "'exposed'", "+inf", "does not exist"))
    fields = certron("separate d --coefficients --json").json
    assert (fields["separated_rows"], fields["coefficients"]) == ([4, 5], ["finite", "+inf"])
    assert len(fields["witness"]) == 2


def test_a_direction_that_ties_rows_is_not_offered_as_a_classifier(certron):
    certron("separate d -o m", d=TABLE)
    found = certron("predict m d")
    assert (found.code, "certron minimize" in found.err) == (2, True)


def test_check_on_other_data_says_what_the_model_needs(certron):
    certron("train d -o m", d=PAIR)
    found = certron("check sonar m")
    assert found.code == 1
    assert "the model needs 'x', and the columns here are 'A1'" in found.out


def test_expect_gates_a_pipeline(certron):
    assert certron("separate d --expect overlap", d=XOR).code == 0
    assert certron("separate d --expect overlap", d=PAIR).code == 1


def test_a_constant_column_points_to_no_intercept(certron):
    assert "--no-intercept" in certron("separate d", d="c,x,y\n1,1,0\n1,2,1\n").err
    assert len(certron("separate d --no-intercept --json -o m").json["weights"]) == 2
    assert "without an intercept" in certron("check d m").out


def test_certify(certron):
    assert certron("certify d w", d=PAIR, w="-3\n2\n").code == 0
    tied = certron("certify d w", w="[-1, 1]")
    assert (tied.code, "exactly 0: line 3" in tied.out) == (1, True)
    assert certron("certify d w --json", w="3\n-2\n").json["misclassified_rows"] == [0, 1]


def test_margin(certron):
    assert certron("margin d --json", d=PAIR).json["lower_squared"] == "1/4"
    assert "is exactly 0.5" in certron("margin d").out
    assert certron("margin d", d=XOR).out.startswith("There is no margin")


def test_minimize(certron):
    fields = certron("minimize d --json -o m", d=XOR).json
    assert (fields["errors"], fields["lower_bound"]) == (1, 1)
    assert "at least 1 row" in certron("check d m").out
    assert certron("minimize breast --steps 1").out.startswith("The best classifier found")


def test_check_names_the_claim_row_and_line(certron):
    certron("train d -o m", d=PAIR)
    found = certron("check d m", d="x,y\n2,yes\n\n1.5,no\n")
    assert found.code == 1
    assert "claim 'separates' fails: the model has w·z = 0 on row 1" in found.out
    assert "Row 1 is line 4" in found.out


def test_check_remembers_the_reading_and_shows_what_it_left_out(certron):
    data = "y;id;x\nno;7;1,5\nno;8;?\nyes;9;2,5\n"
    assert certron("train d --label y --drop id --drop-missing -o m", d=data).code == 0
    assert "Columns left out: 'id'. Lines left out: 1 (3)." in certron("check d m").out
    fields = certron("check d m --json").json
    assert (fields["valid"], fields["label"], fields["columns"]) == (True, "y", ["x"])
    assert "epochs" in fields["reported"]
    assert certron("check d m --no-drop-missing").code == 2
    assert certron("predict m new", new="x,other\n2.5,0\n1.5,0\n").out == "y\nyes\nno\n"


def test_predict_refuses_what_it_has_not_seen(certron):
    certron("train d -o m", d="c,y\nred,0\nblue,1\nred,0\nblue,1\n")
    assert "'green'" in certron("predict m new", new="c\nred\ngreen\n").err
    assert "'c'" in certron("predict m new", new="a,b\nred,1\n").err


def test_names_stay_text(certron):
    data = 'x\x1b[2J,"=A1"\n2,"=1+1;=2"\n1,-1\n'
    assert "\x1b" not in certron("train d -o m", d=data).out
    assert certron("predict m d -o p").code == 0
    assert list(csv.reader(Path("p").read_text().splitlines())) == [["'=A1"], ["'=1+1;=2"], ["-1"]]
    assert json.loads(certron("predict m d --json").out) == {
        "labels": ["=1+1;=2", -1],
        "label": "=A1",
        "rows": 2,
        "lines": [2, 3],
        "notes": [line[6:] for line in certron("predict m d").err.splitlines()],
        "error": None,
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing.csv", "missing.csv"),
        ("train iris", "--positive"),
        ("train d --epochs -1", "--epochs"),
        ("train d --rounds 3", "--rounds does not apply"),
        ("train d --algorithm pocket --directions uniform", "--directions does not apply"),
        ("train d --initial-weights 1", "give 2 numbers"),
        ("train d -o d", "overwrite the input"),
        ("train d -o nowhere/m", "existing folder"),
        ("minimize d --time-limit nan", "time_limit"),
        ("check d d", "not a well-formed certificate"),
        ("predict d d", "The order is: certron predict FILE DATA"),
        ("check d absent", "cannot read absent"),
        ("predict absent d", "cannot read absent"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(certron, line, message):
    found = certron(line, d=PAIR)
    assert (found.code, found.out) == (2, "")
    assert message in found.err
    assert Path("d").read_text() == PAIR
    as_json = certron(f"{line} --json")
    assert (as_json.code, as_json.err) == (2, found.err)
    assert found.err.endswith(f"Error: {as_json.json['error']}\n")


def test_a_fault_does_not_read_as_a_false_claim(certron, monkeypatch):
    monkeypatch.setattr("certron.training.train", None)
    assert certron("train d", d=PAIR).code == 70
    assert "a fault in certron: TypeError" in certron("train d --json").json["error"]


@pytest.mark.parametrize(
    "line",
    [
        "train d",
        "separate d",
        "certify d m",
        "margin d",
        "minimize d",
        "check d m",
        "plot d -o p.svg",
        "replay d -o p.html",
    ],
)
def test_json_holds_the_text_the_notes_and_the_place_of_each_row(certron, line):
    options = "--drop id --drop-missing"
    certron(f"train d -o m {options}", d="id,x,y\n7,1,no\n8,?,no\n\n9,2,yes\n")
    text, found = certron(f"{line} {options}"), certron(f"{line} {options} --json")
    notes = [note[6:] for note in text.err.splitlines() if note.startswith("Note: ")]
    expected = {"rows": 2, "lines": [2, 5], "left_out_lines": [3], "left_out_columns": ["id"]}
    expected |= {"label": "y", "positive": "yes", "negative": "no", "columns": ["x"]}
    expected |= {"text": text.out.splitlines(), "notes": notes, "error": None, "intercept": True}
    expected["saved"] = line.partition("-o ")[2] or None
    assert notes
    assert (found.code, found.err) == (0, text.err)
    assert {name: found.json[name] for name in expected} == expected


def test_json_holds_warnings_and_an_unmet_expectation(certron, monkeypatch):
    def warn_and_load(*asked, **options):
        warn("hm", stacklevel=1)
        return read_data(*asked, **options)

    monkeypatch.setattr("certron.cli._separate.read_data", warn_and_load)
    with catch_warnings(action="always"):
        fields = certron("separate d --expect overlap --json", d=PAIR).json
    assert (fields["verdict"], fields["expected"]) == ("complete", "overlap")
    assert fields["notes"][0] == "hm"


def test_minimize_lists_its_misclassified_rows(certron):
    data = "x,y\n1,0\n2,0\n3,1\n4,1\n5,1\n6,0\n"
    assert certron("minimize d --json", d=data).json["misclassified_rows"] == [5]


def test_a_table_that_is_cut_shows_the_weights_that_are_not_zero(certron):
    data = f"{','.join('abcdefghijkl')},y\n{'0,' * 11}1,yes\n{'0,' * 11}-1,no\n"
    lines = certron("separate d", d=data).out.splitlines()
    assert lines[2].startswith("Weights")
    assert lines[3].split() == ["l", "1"]


def test_train_says_why_the_figure_has_a_smaller_bound(certron):
    assert (
        "A wider one allows fewer: certron plot --kind ac-bound" in certron("train d", d=PAIR).out
    )
