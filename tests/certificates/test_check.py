"""What `check` matches a certificate with, and how results show themselves."""

import subprocess
import sys

import pandas as pd
import pytest

import certron
from certron._support.number_text import number
from certron.verified.boundary.number import rational

FRAME, Y = pd.DataFrame({"a": [1, 2, 4, 5], "<b>": [9, 3, 4, 1]}), ["no", "no", "yes", "yes"]


def test_columns_are_matched_by_name_and_none_may_be_ignored():
    result = certron.train(FRAME, Y)
    assert certron.check(FRAME[["<b>", "a"]], Y, certificate=result)
    assert "'c'" in certron.check(FRAME.rename(columns={"a": "c"}), Y, certificate=result).reason
    assert "does not: 'c'" in certron.check(FRAME.assign(c=1), Y, certificate=result).reason


def test_the_positive_class_is_the_certificates_unless_the_caller_names_one():
    result = certron.train(FRAME, Y, positive="no")
    assert certron.check(FRAME, Y, certificate=result).positive == "no"
    assert not certron.check(FRAME, Y, certificate=result, positive="yes")
    assert certron.check(FRAME, [7, 7, 8, 8], certificate=result, positive=7)


def test_a_dataset_of_many_classes_keeps_its_own_question():
    result = certron.separate(certron.load("iris", positive="virginica"))
    assert not certron.check(certron.load("iris", positive="setosa"), certificate=result)


def test_a_result_without_a_classifier_says_what_to_use():
    with pytest.raises(certron.InputError, match="minimize_errors"):
        certron.separate([[1], [1]], [0, 1]).predict([[1]])


def test_labels_come_back_as_they_went_in(tmp_path):
    certron.train([[1], [2], [3]], [4, 5, 6], positive=6).save(tmp_path / "m.json")
    assert certron.load_certificate(tmp_path / "m.json").predict([[0], [9]]).tolist() == [
        "not 6",
        6,
    ]


def test_notebook_tables_escape_names():
    html = certron.train(FRAME, Y)._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


@pytest.mark.parametrize(
    ("value", "text"),
    [("13/10", "1.3"), ("-26/19", "-26/19"), ("1e400", "~1.00000e+400"), ("3e-30", "~3e-30")],
)
def test_numbers_are_exact_or_marked(value, text):
    assert number(rational(value)) == text


def test_the_checker_rejects_under_python_dash_o_and_loads_no_search_code(tmp_path):
    certron.train([[1], [2]], [0, 1]).save(tmp_path / "m.json")
    program = (
        "import sys, certron;"
        "print([certron.check([[1], [x]], [0, 1], certificate='m.json').valid for x in (2, 1)],"
        "{'numba', 'highspy', 'flint', 'sklearn'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-O", "-c", program], cwd=tmp_path, text=True)
    assert output == "[True, False] set()\n"
