"""The commands with many classes, a kernel, the proved loop and new rows."""

import pytest

LINE = "x,y\n2,a\n3,a\n5,b\n7,b\n11,c\n13,c\n"
XOR = "a,b,y\n0,0,0\n1,1,0\n0,1,1\n1,0,1\n"


@pytest.mark.parametrize(
    ("table", "options"), [(LINE, "multiclass"), (XOR, "kernel --degree 3 --with-rows")]
)
def test_train_check_and_predict(certron, table, options):
    trained = certron(f"train d --algorithm {options} -o m --json", d=table)
    assert (trained.code, trained.json["errors"]) == (0, 0)
    assert certron("check d m --strict").out.startswith("Valid: every claim holds exactly.\n")
    assert certron("predict m d").out.split() == [line[-1] for line in table.split()]
    evaluated = certron("evaluate m d")
    assert (evaluated.code, evaluated.out) == (2, "")
    assert "this is the table that the model was trained on" in evaluated.err


@pytest.mark.parametrize(
    "options",
    ["--degree 2", "--algorithm kernel --degree 99", "--algorithm multiclass --positive 1"],
)
def test_options_that_do_not_apply(certron, options):
    outcome = certron(f"train d {options}", d=XOR)
    assert (outcome.code, options.split()[-2][2:] in outcome.err) == (2, True)


def test_the_proved_loop_says_the_same(certron):
    line = "train iris --positive setosa"
    assert certron(f"{line} --proved").out == certron(line).out
    assert "no proved loop" in certron(f"{line} --proved --algorithm rcd").err


def test_new_rows_with_one_class_one_level_and_a_spare_column(certron):
    certron("train old -o m", old="x,g,y\n1,u,no\n2,v,no\n6,u,yes\n7,v,yes\n")
    found = certron(
        "evaluate m new --json -o e --confidence 0.9", new="y,n,g,x\nyes,1,v,9\nyes,2,v,0\n"
    )
    assert (found.code, found.json["errors"], found.json["rows"]) == (0, 1, 2)
    assert found.json["left_out_columns"] == ["n"]
    assert "With 90% confidence, its true error is at most 94.9%." in found.json["text"][0]
    assert certron("check new e --strict").code == 0
    assert certron("evaluate m new -o m").code == 2


def test_a_title_that_training_skipped_costs_a_bare_file_no_row(certron):
    certron("train old --skip-rows 1 --no-header -o m", old="title\n1,0\n5,1\n")
    assert certron("evaluate m new --json", new="0,0\n6,1\n7,1\n").json["rows"] == 3


def test_margin_names_the_rows_of_its_bound(certron):
    found = certron("margin d --json", d="x,y\n0,a\n1,a\n3,b\n9,b\n").json
    assert found["support_rows"] == [1, 2]
    assert "The rows that allow no wider one: lines 3, 4." in found["text"]


def test_a_blank_in_a_spare_column_costs_no_row(certron):
    certron("margin old -o m", old="dose,y\n1,no\n2,no\n6,yes\n7,yes\n")
    new = "id,dose,note,y\nann,1,3,no\nbob,5,,no\ncy,2,,yes\ndi,8,4,yes\n"
    found = certron("evaluate m new --drop-missing --json -o e", new=new).json
    assert (found["errors"], found["rows"], found["left_out_columns"]) == (2, 4, ["id", "note"])
    assert certron("check new e --strict").code == 0


def test_labels_that_never_name_the_positive_class_are_refused(certron):
    certron("train old --positive c -o m", old=LINE)
    found = certron("evaluate m new -o e", new="x,y\n1,0\n6,1\n12,2\n")
    assert found.code == 2
    assert "no row has the label 'c'" in found.err
    assert certron("evaluate m new -o e --positive c").code == 0
    assert (certron("check new e").code, certron("check new e --positive c").code) == (1, 0)
