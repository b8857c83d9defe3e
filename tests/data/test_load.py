"""Guesses, their options, and the messages for input that cannot be read in one clear way."""

import io
import pickle
import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import certron
from certron._design.reading import as_dataset
from certron.data import load, separable
from certron.verified.errors import InputError, MissingExtraError
from tests.data.helpers import CELLS, HEADER, ROWS, save, text, typed, workbook
from tests.shared import public_data

CLEAN = text()


@pytest.fixture
def read(tmp_path):
    return lambda content, **options: load(save(tmp_path, content), **options)


REFUSALS = [
    ("x;y\n1,234;a\n2,345;b\n", r"line 2 has '1,234', which is ambiguous.*--decimal"),
    ("x;y\n1,5;a\n2.5;b\n", r"line 2 has '1,5'.*line 3 has '2.5'.*--decimal"),
    (
        CLEAN.replace("1200", "12oo"),
        r"line 3, column 'income': '12oo' is not.*--categorical income",
    ),
    (CLEAN.replace("1200", "#DIV/0!"), r"line 3, column 'income': '#DIV/0!' is not a number"),
    (CLEAN.replace("-0.75", "(0.75)"), r"line 4, column 'dose': '\(0.75\)' is not a number"),
    (CLEAN.replace("1200", "1_200"), r"'1_200' is not a number"),
    (CLEAN.replace("1200", "1/0"), r"line 3, column 'income': '1/0' divides by zero"),
    ("x,y\n5%,a\n5%,b\n7%,a\n", r"line 2, column 'x': '5%' is not a number"),
    (CLEAN.replace("51,", "#N/A,"), r"line 3, column 'age': '#N/A' is a missing"),
    (CLEAN.replace("51,", "#51,"), r"line 3, column 'age': '#51' is not a number"),
    (CLEAN.replace(",no\n", ",\n"), r"line 3, column 'outcome'.*3 such cells in 3 rows"),
    (CLEAN.replace("1200,", ""), r"line 3 has 4 cells and the table has 5 columns"),
    (CLEAN.replace("1200,", "1,200,"), r"line 3 has 6 cells"),
    (CLEAN.replace("52000.5,", ""), r"line 2 has 4 cells"),
    (text(ROWS).replace("52000.5,", ""), r"line 1 has 4 cells"),
    (text(ROWS).replace("52000.5,0.25,north,yes", ",,,"), r"line 1, column 'x2'.*missing"),
    ("a,b,y\n1,5,2,5,p\n3,5,4,5,q\n5,5,1,5,q\n", r"line 1 has 3 cells and the table has 5"),
    (CLEAN.replace(",no\n", ',"no\n', 1), r"line 3: a quoted cell does not end"),
    (CLEAN + CLEAN, r"line 8, column 'age': 'age' is not a number"),
    (text(ROWS).replace("52000.5", "oops"), r"line 1 may be a header or a row.*'oops'.*--header"),
    ("oops,a\n1,b\n2,a\n", r"line 1 may be a header or a row"),
    ("who,x,y\nAnn,1,a\nBo,2,b\nCy,3,a\n", r"'who' has 3 different texts.*--drop who"),
    ("x,e,y\n1,,a\n2,,b\n", r"The column is empty.*--drop e"),
    ("x,y\n1,yes\n2,Yes \n", r"only one class, '[yY]es'"),
    ("x,y\n1,a\n2,b\n3,c\n", r"3 classes \('a', 'b', 'c'\).*--positive"),
    ("x,c,c=b,y\n1,a,1,0\n2,b,1,1\n", r"'c=b' names a column and an indicator"),
    ("x\n1.5\n2.5\n", r"only one column"),
    ("x,y\n", r"no rows"),
    ("", r"no rows"),
    ("# only a comment\n", r"no rows"),
    (b"x,y\n1,a\0\n2,b\n", r"not a text file"),
    (b"x,y\n1,\x81\n2,b\n", r"byte 6 is not text.*--encoding"),
    (b"\x1f\x8b\x08 damaged", r"gzip data is damaged"),
    (b"PK\3\4 damaged", r"not a readable xlsx"),
    (b"PAR1\x15 damaged", r"not a readable Parquet"),
    (b"\xd0\xcf\x11\xe0", r"save it as xlsx or CSV"),
]


@pytest.mark.parametrize(("content", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusals_name_the_place_and_the_next_step(read, content, message):
    with pytest.raises(InputError, match=rf"data\.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "nope"}, "no column 'nope' for --label"),
        ({"drop": [0]}, "position from 1 to 5"),
        ({"drop": "outcome", "label": "outcome"}, "label column is among"),
        ({"positive": "maybe"}, "no row has the label 'maybe'.*'no', 'yes'"),
        ({"format": "json"}, "--format .* cannot be 'json'"),
        ({"separator": "ab"}, "--separator"),
        ({"decimal": ";"}, "--decimal"),
        ({"encoding": "zlib"}, "--encoding"),
        ({"encoding": "punycode"}, "--encoding"),
        ({"skip_rows": -1}, "--skip-rows"),
        ({"skip_rows": 99}, "no rows"),
        ({"header": 0}, "--header"),
        ({"max_cells": 0}, "--max-cells"),
        ({"max_cells": 29}, "limit of 29 cells"),
        ({"sheet": "a"}, "--sheet .* does not apply"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "NaN", "inf", "-Infinity", "null"])
def test_missing_values(read, cell):
    content = CLEAN.replace("1200", cell).replace("-0.75", cell)
    with pytest.raises(InputError, match=r"line 3, column 'income'.*2 such cells.*--drop-missing"):
        read(content)
    data = read(content, drop_missing=True)
    assert data.rows() == [CELLS[0], *CELLS[3:]]
    assert (data.lines.tolist(), data.left_out_lines) == ([2, 5, 6, 7], (3, 4))
    assert "left out 2 rows with missing values, at lines 3, 4" in data.notes
    assert len(read(content, drop="income,dose")) == 6


def test_other_markers_of_missing_values(read):
    content = "c,x,y\nNA,1,a\nEU,-999,b\nNA,3,b\nEU,4,a\n"
    data = read(content, missing=["-999"], drop_missing=True)
    assert (data.columns, data.rows()) == (("c=NA", "x"), [(1, 1), (1, 3), (0, 4)])


def test_levels_and_classes_of_dropped_rows_are_gone(read):
    data = read("c,x,y\np,1,a\nq,2,b\nr,?,c\np,4,b\n", drop_missing=True)
    assert (data.columns, data.classes) == (("c=q", "x"), ("a", "b"))


def test_guesses_are_one_line_and_options_replace_them(read):
    content = text(separator=";").replace(".", ",").encode("cp1252")
    assert read(content).notes[0] == (
        "guessed format=delimited, encoding=cp1252, separator=semicolon, decimal=',', header=yes, "
        "label='outcome'"
    )
    dialect = {"format": "delimited", "encoding": "latin-1", "separator": ";", "decimal": ","}
    data = read(content, header=True, label="outcome", **dialect)
    assert data.rows() == CELLS
    assert data.notes == (
        "categories became indicator columns: 'région' (3 levels, without 'east side')",
    )


def test_the_decimal_option_settles_an_ambiguous_file(read):
    content = "x;y\n1,234;a\n2,500;b\n"
    assert read(content, decimal=",").rows() == [(Fraction("1.234"),), (Fraction("2.5"),)]
    assert read(content, decimal=".").rows() == [(1234,), (2500,)]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("0,1,2\n3,4,1\n5,6,2\n", 3),
        ("2019,2020,1\n3,4,0\n5,6,1\n", 3),
        ("1,2,rare\n3,4,b\n5,6,b\n", 3),
        ("1,0\n2,1\n", 2),
        ("1, 2, very good\n3, 4, very bad\n", 2),
        ("1,ward 1234 a,p\n3,ward 1234 a,q\n", 2),
        ("x\tward\ty\n1\tward 1234\tp\n3\tward 1234\tq\n", 2),
        ("1 2\tp\n3 4\tq\n", 2),
        ("0,1,y\n3,4,0\n5,6,1\n", 2),
        (",0,1\n0,4,0\n1,6,1\n", 2),
        ("p,q,a\nq,q,b\np,p,a\n", 3),
        ("c,d,y\nq,q,b\np,p,a\n", 2),
        ("c,y\n#f00,a\n#0f0,b\n#f00,b\n", 3),
        ("#,x,y\n1,4,0\n2,6,1\n", 2),
    ],
)
def test_a_first_row_is_never_lost(read, content, rows):
    assert len(read(content)) == rows


def test_a_title_does_not_make_tabs_into_blanks_or_a_counter_into_row_names(read):
    for title, separator in (("My data set\n", "\t"), ("Study 7, March\n\n", ",")):
        data = read(title + text([[1, 5, 0], [2, 6, 1], [3, 7, 0]], separator))
        assert (data.columns, data.left_out_lines) == (("x1", "x2"), (1,))


def test_header_option(read):
    content = "2019,2020,2021\n3,4,0\n5,6,1\n"
    assert read(content, header=True).columns == ("2019", "2020")
    assert len(read("c,d,a\nq,q,b\np,p,b\n", header=False, categorical=[1, 2])) == 3


def test_skipped_lines_are_listed_whatever_skipped_them(read):
    data = read("1,2,a\n\n3,4,b\n5,6,a\n# note\n7,8,b\n,,\n", skip_rows=3)
    assert (data.lines.tolist(), data.left_out_lines) == ([4, 6], (1, 3, 5, 7))
    book = read(workbook(a=[[1, 2, "a"], [3, 4, "b"], [5, 6, "a"]]), skip_rows=1)
    assert (book.lines.tolist(), book.left_out_lines) == ([2, 3], (1,))


def test_lines_count_the_breaks_inside_quotes(read):
    assert read('c,y\n"p\nq",a\nr,b\n').lines.tolist() == [2, 4]


def test_row_names(read):
    content = ",x,y\n7,1,a\n8,2,b\n"
    assert read(content).left_out_columns == ("Unnamed: 0",)
    assert "--no-row-names" in read(content).notes[1]
    assert read(content, row_names=False).rows() == [(7, 1), (8, 2)]
    assert read("id" + content, row_names=True).left_out_columns == ("id",)


def test_columns_by_name_or_position(read):
    data = read(CLEAN, label="RÉGION", positive="North", drop=["1", "outcome"], categorical=3)
    assert data.left_out_columns == ("age", "outcome")
    assert data.columns[:3] == ("income", "dose=0.25", "dose=0.5")
    assert (data.negative, data.labels()) == ("not north", [1, -1, 1, -1, -1, -1])
    assert read("x,x,y\n1,2,a\n3,4,b\n").columns == ("x", "x.1")


def test_categorical_overrides_both_refusals(read):
    assert read("n,y\n1,a\n2,b\n3+,a\n", categorical=["n"]).columns == ("n=2", "n=3+")


def test_numeric_labels(read):
    data = read("x,y\n1,10\n2,9\n3,9.0\n4,+10.00\n")
    assert (data.classes, data.labels()) == ((9, 10), [1, -1, -1, 1])
    assert type(data.positive) is int
    assert read("x;y\n1;0,5\n2;0,50\n3;1\n", positive=0.5, spelling="loose").labels() == [1, 1, -1]


def test_cells_beyond_doubles_stay_exact(read):
    cells = ["1e400", "1e-400", "9007199254740993", "0.1" + "0" * 60 + "1", "1/3", "5e-324", "0.1"]
    content = text([["x", "y"], *([cell, k % 2] for k, cell in enumerate(cells))])
    for data in (read(content), read(content.replace(",", ";").replace(".", ","))):
        assert data.rows() == [(Fraction(cell),) for cell in cells]


def test_an_array_and_its_csv_agree(read):
    random = np.random.default_rng(0)
    cells = random.normal(size=(300, 4)) * 10.0 ** random.integers(-12, 20, size=(300, 4))
    frame = pd.DataFrame(cells).assign(flag=cells[:, 0] > 0, single=cells[:, 1].astype("float32"))
    y = cells[:, 2] > 0
    direct = as_dataset(frame, y)
    for dialect in ({}, {"sep": ";", "decimal": ","}):
        data = read(frame.assign(y=y).to_csv(index=False, **dialect), positive=True)
        assert (data.rows(), data.labels()) == (direct.rows(), direct.labels())
        assert np.array_equal(data.floats(), direct.floats())


@pytest.mark.parametrize("separator", [" ", ","])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_file_from_savetxt_is_the_array_that_it_was_given(read, separator, kind):
    table = np.array([[0.1, 1 / 3, 0], [0.5, 0.11111111, 1], [np.nan, 2, 1], [10000.1, 3, 0]], kind)
    np.savetxt(content := io.StringIO(), table, delimiter=separator)
    data = read(content.getvalue(), drop_missing=True)
    assert data.rows() == load(table, drop_missing=True).rows()
    assert data.rows()[0][0] == Fraction(1, 10)
    assert "all_digits=no" in data.notes[0]


def test_savetxts_padding_counts_if_asked_or_if_it_is_no_doubles(read):
    padded, other = "1.000000000000000056e-01", "1.000000000000000057e-01"
    text = f"x,y\n{padded},0\n{1:.18e},1\n"
    assert read(text, all_digits=True).rows()[0] == (Fraction(padded),)
    assert read(text.replace(padded, other)).rows()[0] == (Fraction(other),)


def test_a_certificate_about_the_padding_holds_only_if_the_caller_counts_it(tmp_path):
    np.savetxt(path := tmp_path / "d.txt", [[0.1, 0], [0.2, 1], [0.3, 0]])
    result = certron.separate(path, all_digits=True)
    assert certron.check(path, certificate=result).not_plain == ("--all-digits (all_digits=True)",)
    assert certron.check(path, certificate=result, all_digits=True)
    assert certron.check(path, certificate=certron.separate(path)).same_table


@pytest.mark.parametrize("header", [[["x", "y"]], []])
def test_sheets_with_the_same_columns_are_not_chosen_between(read, header):
    first, second = [*header, [1, 0], [2, 1]], [["Wave 2"], *header, [1, 1], [3, 0]]
    with pytest.raises(InputError, match=r"'a' and 'b' have the same columns: .*--sheet"):
        read(workbook(a=first, b=second))
    assert read(workbook(a=first, b=second), sheet="b").rows() == [(1,), (3,)]
    codebook = [["name", "meaning"], ["x", "dose"], ["y", "ill"]]
    assert read(workbook(a=first, b=codebook)).rows() == [(1,), (2,)]


def test_sheets(read):
    content = workbook(first=[HEADER, *map(typed, ROWS)], second=[["x", "y"], [1, 0], [2, 1]])
    assert "read sheet 'first' and not 'second'" in read(content).notes[1]
    assert read(content, sheet="Second").rows() == [(1,), (2,)]
    with pytest.raises(InputError, match=r"no sheet 'third'.*'first', 'second'"):
        read(content, sheet="third")


def test_a_missing_extra_gives_the_install_hint(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(MissingExtraError, match=re.escape(".[formats]")):
        read(b"PK\3\4")


def test_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"no file 'irs'.*iris, sonar"):
        load("irs")
    with pytest.raises(InputError, match="cannot read"):
        load(tmp_path)
    save(tmp_path, CLEAN, "iris")
    assert len(load("iris")) == 6


BUNDLED = {
    "iris": ("separation", "setosa", 150, 4, 50),
    "sonar": ("rcd", None, 208, 60, 97),
    "ionosphere": ("rcd", None, 351, 34, 225),
    "breast": ("rcd", None, 683, 9, 239),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets(name):
    data = pickle.loads(pickle.dumps(load(name, positive=BUNDLED[name][1])))
    assert (len(data), len(data.columns), data.labels().count(1)) == BUNDLED[name][2:]
    assert data.notes == ()


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_equal_the_published_ones(name):
    folder, positive, *_ = BUNDLED[name]
    ours, theirs = (load(p, positive=positive) for p in (name, public_data(f"{folder}/{name}.csv")))
    assert (ours.columns, ours.classes) == (theirs.columns, theirs.classes)
    assert (ours.rows(), ours.labels()) == (theirs.rows(), theirs.labels())


def test_one_number_of_any_type_may_stand_for_a_list(tmp_path):
    path = tmp_path / "codes.csv"
    path.write_text("a,b,y\n1,2,0\n3,-99.9,1\n5,6,1\n")
    assert load(path, missing=-99.9, drop_missing=True).left_out_lines == (3,)
    assert load(path, drop=np.int64(1)).columns == ("b",)
    with pytest.raises(InputError, match=r"no column 1\.5"):
        load(path, categorical=1.5)


def test_generated_data_is_seeded_and_separable():
    from scipy.optimize import linprog

    for seed in range(10):
        data = separable(40, 3, bound=2, seed=seed)
        assert data.rows() == separable(40, 3, bound=2, seed=seed).rows()
        assert data.rows() != separable(40, 3, bound=2, seed=seed + 1).rows()
        assert set(data.floats().flat) == {-2, -1, 0, 1, 2}
        assert set(data.labels()) == {-1, 1}
        z = data.examples(intercept=True).floats()
        assert linprog(np.zeros(4), -z, -np.ones(40), bounds=(None, None)).status == 0
    with pytest.raises(InputError, match="rows is 1"):
        separable(1, 3)
    with pytest.raises(InputError, match="features is True"):
        separable(10, True)


def test_reading_a_csv_imports_no_heavy_library():
    heavy = {"pandas", "scipy", "narwhals", "numba", "openpyxl", "sklearn"}
    code = f"import sys, certron.data as d; d.load('sonar'); print(set(sys.modules) & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3", "coding: utf-32"])
def test_neither_a_name_nor_a_late_accent_misleads_about_the_encoding(read, encoding, name):
    data = read((f"{name},y\n" + "1.25,a\n" * 3000 + "2,é\n").encode(encoding))
    assert (data.columns, data.classes) == ((name,), ("a", "é"))


def test_full_width_digits(read):
    wide = "-0.5".translate({code: code + 0xFEE0 for code in range(33, 127)})
    assert read(f"x,y\n{wide},a\n1,b\n").rows() == [(-0.5,), (1,)]
    with pytest.raises(InputError, match="'2²' is not a number"):
        read("x,y\n2²,a\n1,b\n3,b\n")


@pytest.mark.parametrize("units", ["kg,cm,", "(kg),(kg),-", "kg,,"])
def test_a_row_of_units(read, units):
    rows = "".join(f"{60 + k},{170 - k},{'ab'[k % 2]}\n" for k in range(6))
    with pytest.raises(InputError, match=r"line 2.* a row of units \('\(?kg"):
        read(f"weight,height,y\n{units}\n{rows}")
    assert "row of units" in read(f"weight,height,y\nkg,cm,class\n{rows}").notes[2]


def test_a_marker_of_missing_values_is_known_by_its_value(read):
    rows = [["x", "y"], [1, "a"], [-999.0, "a"], [2, "b"]]
    for content in (text(rows), workbook(a=rows)):
        assert read(content, missing=["-999"], drop_missing=True).rows() == [(1,), (2,)]


@pytest.mark.parametrize("cell", ['"1"2', '"1', '1,"2'])
def test_a_stray_quote_far_down(read, cell):
    with pytest.raises(InputError, match="line 502: a quoted cell does not end"):
        read("x,y\n" + '1,"a"\n' * 500 + f'{cell},"b"\n2,"b"\n')


def test_frames_and_arrays_take_the_options():
    frame = pd.DataFrame({"id": [*"pqrs"], "y": [*"abab"], "g": [7, 8, 7, 7], "x": [1, 2, None, 4]})
    for table in (frame, pa.RecordBatch.from_pandas(frame)):
        data = load(table, label="y", drop="id", categorical="g", drop_missing=True)
        assert (data.columns, data.rows()) == (("g=8", "x"), [(0, 1), (1, 2), (0, 4)])
        assert (data.labels(), data.left_out_lines) == ([-1, 1, 1], (2,))
    assert len(load(frame, label="y", drop="id,x", missing=[8], drop_missing=True)) == 3
    with pytest.raises(InputError, match=r"--separator .* applies only to a file"):
        load(frame, separator=";")
    cells = [[0.5, 2**60 + 1, 0], [2, 3, 1]]
    assert load(cells).rows() == [(0.5, 2**60 + 1), (2, 3)]
    for array in (np.eye(3), scipy.sparse.eye(3)):
        assert load(array, label=1, max_cells=9).labels() == [1, -1, -1]
        with pytest.raises(InputError, match="limit of 5 cells"):
            load(array, max_cells=5)


def test_a_date_beyond_pythons_is_an_error_that_names_its_column():
    import pyarrow

    table = pyarrow.table({"day": pyarrow.array([10**7, 0], pyarrow.date32()), "y": [0, 1]})
    with pytest.raises(InputError, match="column 'day' cannot be read"):
        load(table)
