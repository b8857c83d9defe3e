"""What a format or a library declares about a table wins over a guess."""

import io
import warnings
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

import certron
from certron.data import load
from certron.estimators import MaxMarginClassifier
from certron.verified.errors import InputError
from tests.data.helpers import load_features, matrix_rows, save, workbook

X, Y = [1, 1, 2, 2], [0, 1, 0, 1]


def arff(attribute, *cells, labels="{n,p}"):
    rows = "".join(f"{cell},{'np'[k % 2]}\n" for k, cell in enumerate(cells * 2))
    return f"@relation r\n@attribute a {attribute}\n@attribute y {labels}\n@data\n{rows}"


@pytest.mark.parametrize(
    ("attribute", "cells", "levels"),
    [
        ('date "MM/yyyy"', ["12/2020", "11/2020"], ["11/2020", "12/2020"]),
        ('date "yy/MM"', ["20/00", "21/00"], ["20/00", "21/00"]),
        ("string", ["'007'", "'7'"], ["007", "7"]),
        ("{a,A}", ["a", "A"], ["a", "A"]),
        ("{1.1,1.10}", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("{EU,NA,nan,null}", ["EU", "NA", "nan", "null"], ["EU", "NA", "nan", "null"]),
        (r"{'a\tb',atb}", [r"'a\tb'", "atb"], ["a\tb", "atb"]),
        ("{north,south}", ["NORTH", "south"], ["north", "south"]),
        ("{+1,-1}", ["+1", "-1"], ["+1", "-1"]),
    ],
)
def test_arff_types_and_levels_hold(tmp_path, attribute, cells, levels):
    path = save(tmp_path, arff(attribute, *cells))
    data = load(path)
    assert data.columns == tuple(f"a={level}" for level in levels[1:])
    assert len(set(data.rows())) == len(levels)
    assert matrix_rows(load_features(path, data).matrix) == data.rows()


def test_arff_classes_that_differ_only_in_case(tmp_path):
    path = save(tmp_path, "@relation r\n@attribute x real\n@attribute y {a,A}\n@data\n1,a\n2,A\n")
    for positive, labels in (("a", [1, -1]), ("A", [-1, 1])):
        certron.separate(data := load(path, positive=positive)).save(tmp_path / "saved.json")
        assert data.labels() == labels
        assert certron.check(data, certificate=tmp_path / "saved.json").valid


def test_arff_numbers_are_not_categories(tmp_path):
    with pytest.raises(InputError, match="line 5, column 'a': 'low' is not a number"):
        load(save(tmp_path, arff("numeric", "low", "high")))


@pytest.mark.parametrize(
    "rows",
    [
        "1 2 n\n3 0 p\n",
        "1\t2\tn\n3\t0\tp\n",
        "1, 2 'n' % first\n3 0, p\n",
        "{0 1, 1 2} % first\n{0 3 2 p}% second\n",
    ],
)
def test_arff_as_weka_reads_it(tmp_path, rows):
    head = "@relation r % a {b}\n@attribute a real % it's\n@attribute b real\n"
    data = load(save(tmp_path, head + "@attribute y {n p} % or {q}\n@data % rows\n" + rows))
    assert (data.rows(), data.labels()) == ([(1, 2), (3, 0)], [-1, 1])


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([5, 90, 7, 80], name="id"),
        pd.Index([5, 90, 7, 80], name=3),
        pd.MultiIndex.from_arrays([[5, 90, 7, 80], list("abab")], names=["id", "site"]),
    ],
)
def test_a_stored_index_names_the_rows(tmp_path, index):
    frame = pd.DataFrame({"x": X, "y": Y}, index)
    with warnings.catch_warnings(action="ignore"):  # Arrow on a name that is not text
        path, table = save(tmp_path, frame.to_parquet()), pa.Table.from_pandas(frame[["x"]])
    assert certron.separate(data := load(path)).verdict == "overlap"
    assert len(data.left_out_columns) == index.nlevels
    assert certron.separate(table, Y).verdict == "overlap"
    assert certron.separate(load(path, row_names=False)).verdict == "complete"


def test_declared_categories_stay_apart(tmp_path):
    frame = pd.DataFrame({"g": pd.Categorical(["NA", "a", "A", "a"]), "y": Y})
    for source in (frame, save(tmp_path, frame.to_parquet())):
        assert load(source).columns == ("g=NA", "g=a")


@pytest.mark.parametrize(
    "wrap", [lambda y: y, lambda y: pa.chunked_array([y]), lambda y: pa.table({"y": y})]
)
@pytest.mark.parametrize("labels", [["a", None, "a", "b"], [1, None, 1, 2]])
def test_an_arrow_null_is_a_missing_label(wrap, labels):
    with pytest.raises(InputError, match=r"row 1 of y: .* is a missing value"):
        certron.separate([[x] for x in X], wrap(pa.array(labels).dictionary_encode()))


@pytest.mark.parametrize("error", ["#VALUE!", "#DIV/0!", "#REF!", "#NAME?"])
def test_a_spreadsheets_error_is_no_label(tmp_path, error):
    rows = [["x", "y"], [1, "ok"], [2, error], [3, "bad"]]
    for content in (workbook(a=rows), "".join(f"{x},{y}\n" for x, y in rows)):
        with pytest.raises(InputError, match=r"(row|line) 3, column 'y': .* spreadsheet's error"):
            load(save(tmp_path, content), positive="ok")
        assert load(save(tmp_path, content), missing=[error], drop_missing=True).labels() == [1, -1]


def test_hidden_columns_and_rows_get_a_note(tmp_path):
    plain = workbook(a=[["x", "y", "old"], [1, 0, 1], [2, 1, 0], [3, 1, 0]])
    book, content = openpyxl.load_workbook(io.BytesIO(plain)), io.BytesIO()
    book["a"].column_dimensions["C"].hidden = book["a"].row_dimensions[3].hidden = True
    book.save(content)
    assert "hidden column C, row 3" in load(save(tmp_path, content.getvalue())).notes[-1]
    assert "hidden" not in str(load(save(tmp_path, plain)).notes)


@pytest.mark.parametrize("content", ["1,2 1:1\n3 1:2\n", "1 1:1\n1,200 1:2\n", "0,1,2 1:1 2:1\n"])
def test_svmlight_with_several_labels(tmp_path, content):
    with pytest.raises(InputError, match=r"line \d has the labels .* multi-label"):
        load(save(tmp_path, content))


@pytest.mark.parametrize("at", [0, 1])
def test_a_full_row_is_no_comment(tmp_path, at):
    rows = [["a", 1, "n"], ["a", 3, "n"], ["b", 4, "p"]]
    rows.insert(at, ["# 2", 2, "p"])
    lines = ["g,x,y", *(f'"{g}",{x},{y}' for g, x, y in rows), '"# a remark, quoted",,', "# 5,5,p"]
    for content in ("\n".join(lines), workbook(a=[["g", "x", "y"], *rows, ["# a remark"]])):
        assert [row[-1] for row in load(save(tmp_path, content)).rows()] == [x for _, x, _ in rows]


@pytest.mark.parametrize("legacy", ["1.13", False])
def test_print_options_change_no_number(legacy):
    cells = np.array([[16777216], [16777218]], np.float32)
    with np.printoptions(legacy=legacy, precision=2):
        for X in (cells, [[x] for x in cells[:, 0]], pd.DataFrame(cells), cells.astype(">f4")):
            assert certron.separate(X, [0, 1]).verdict == "complete"
        halves = np.array([[0.1, 0], [1.001, 1]], np.float16)
        assert load(halves).rows() == [(Fraction("0.1"),), (Fraction("1.001"),)]


def test_a_reordered_index_is_refused():
    X, y = pd.DataFrame({"x": [1, 2, 3]}), pd.Series([0, 0, 1], [2, 0, 1])
    with pytest.raises(InputError, match=r"y.loc\[X.index\]"):
        certron.separate(X, y)
    with warnings.catch_warnings(action="error"):
        assert certron.separate(X, y.loc[X.index]).verdict == "overlap"
        assert certron.separate(X, y.set_axis([7, 8, 9])).verdict == "complete"


def test_an_estimator_minds_indexes_and_nulls_too():
    frame, model = pd.DataFrame({"x": [1, 2, 3, 4]}), MaxMarginClassifier()
    with pytest.raises(InputError, match="same index in another order"):
        model.fit(frame, pd.Series([0, 0, 1, 1], [3, 2, 1, 0]))
    with pytest.raises(InputError, match=r"row 1 of y: .* is a missing value"):
        model.fit(frame, pa.chunked_array([pa.array(["a", None, "b", "b"]).dictionary_encode()]))


def test_a_note_names_the_reference_level_of_a_frame():
    g = pd.Categorical(["white", "black", "other", "white"], ["white", "black", "other"])
    assert "without 'white'" in str(certron.separate(pd.DataFrame({"g": g}), Y).notes)
