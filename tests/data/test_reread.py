"""Reading a file as a saved result remembers."""

from dataclasses import replace

import pytest

from certron._design.families import Binary
from certron._design.reading import as_dataset
from certron._tables.reading import Reading
from certron.data import load
from certron.verified.errors import InputError
from tests.data.helpers import (
    CELLS,
    HEADER,
    ROWS,
    load_again,
    load_features,
    matrix_rows,
    save,
    spec_of,
    text,
    typed,
    workbook,
)

TABLE = [["id", *HEADER], *([k, *row] for k, row in enumerate(ROWS, 7))]
ORIGINAL = ("a,b,c,d,e,f\n" + text(TABLE, ";").replace(".", ",") + "1;?;1;1;north;no\n").encode(
    "latin-1"
)


def pick(*columns, rows=TABLE):
    return [[row[j] for j in columns] for row in rows]


def again(data, path, **options):
    return load_again(path, data.spec, **options)


def features(data, path, **options):
    found = load_features(path, data, **options)
    return matrix_rows(found.matrix)


@pytest.fixture
def file(tmp_path):
    return lambda content: save(tmp_path, content)


@pytest.fixture
def trained(file):
    return load(file(ORIGINAL), drop="id", drop_missing=True, skip_rows=1, encoding="latin-1")


LABELLED = {
    "commas in UTF-8": text(TABLE),
    "UTF-16": text(TABLE, "\t").encode("utf-16"),
    "the same separator with points": text(TABLE, ";"),
    "another order": text(pick(5, 4, 3, 2, 1)),
    "no header": text(TABLE[1:]),
    "no header in the same dialect": text(TABLE[1:], ";").replace(".", ","),
    "a workbook": workbook(a=[HEADER, *map(typed, ROWS)]),
}
UNLABELLED = {
    "no label": text(pick(0, 1, 2, 3, 4)),
    "empty labels": text(TABLE).replace("yes", "").replace("no\n", "?\n"),
    "extra columns": text([[*row, f"note {k}"] for k, row in enumerate(pick(4, 3, 2, 1))]),
    "upper case": text(TABLE).upper(),
    "no header and no label": text(pick(0, 1, 2, 3, 4)[1:]),
    "only the features": text(pick(1, 2, 3, 4)[1:]),
}


def test_the_same_file_needs_no_options(trained, file):
    data = again(trained, file(ORIGINAL))
    assert (data.rows(), data.labels(), data.spec) == (CELLS, trained.labels(), trained.spec)
    assert (data.left_out_columns, data.left_out_lines) == (("id",), (1, 9))


@pytest.mark.parametrize("kind", LABELLED)
def test_check_reads_a_file_that_was_saved_again(trained, file, kind):
    data = again(trained, file(LABELLED[kind]))
    assert (data.columns, data.rows(), data.labels()) == (trained.columns, CELLS, trained.labels())


@pytest.mark.parametrize("kind", LABELLED | UNLABELLED)
def test_predict_reads_every_row_in_order(trained, file, kind):
    assert features(trained, file((LABELLED | UNLABELLED)[kind])) == CELLS


def test_explicit_options_override_remembered_ones(trained, file):
    with pytest.raises(InputError, match="the model needs 'age'"):
        again(trained, file(ORIGINAL), drop=["age"])
    with pytest.raises(InputError, match="line 9, column 'age'"):
        again(trained, file(ORIGINAL), drop_missing=False)
    with pytest.raises(InputError, match="only one column, 'id,age"):
        again(trained, file(text(TABLE)), separator="tab")


def test_a_reading_cannot_hide_what_it_leaves_out(file):
    path = file("1,5,a\n2,6,b\n3,7,a\n4,8,b\n5,9,a\n")
    forged = Reading(skip_rows=1, header=True, missing=("9",), drop_missing=True)
    data = load_again(path, spec_of("6", label="b", family=Binary(("a", "b")), reading=forged))
    assert data.lines.tolist() == [3, 4]
    assert (data.left_out_lines, data.left_out_columns) == ((1, 2, 5), ("2",))


@pytest.mark.parametrize(
    "fields",
    [
        {"format": "pickle"},
        {"encoding": "rot13"},
        {"encoding": "a\0"},
        {"separator": '"'},
        {"decimal": ""},
        {"skip_rows": 10**30},
        {"spelling": "words"},
    ],
)
def test_a_reading_validates_itself(fields):
    with pytest.raises(InputError):
        Reading(**fields)


@pytest.mark.parametrize(
    "facts",
    [
        {"levels": (("c", ()),)},
        {"levels": (("c", ("a", "a")),)},
        {"levels": (("c", ("a", "b", "d")),)},
        {"layout": ("x", "x")},
        {"terms": (("t", (("y", 1),)),)},
        {"terms": (("t", (("x", "a"),)),)},
    ],
)
def test_a_spec_that_no_table_could_give_is_refused(facts):
    with pytest.raises(InputError):
        spec_of("x", "c=b", **facts).require_sense()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ORIGINAL, "line 9, column 'age'.*Fill in"),
        (text(TABLE).replace("south", "west"), "line 3, column 'région'.*not seen.*'west'"),
        (text(pick(1, 2, 4)), "the model needs 'dose'"),
        (text(pick(1, 2, 4)[1:]), "3 columns to match by position and the model needs 4"),
        (text(TABLE).replace("1200", "abc"), "line 3, column 'income': 'abc' is not a number"),
        (text(TABLE[1:]).replace("52000.5", ""), "line 1, column 'income'.*missing"),
        (text(TABLE[1:]).replace("52000.5", "abc"), "line 1.*'abc'"),
    ],
    ids=range(7),
)
def test_predict_refuses_rather_than_drops(trained, file, content, message):
    with pytest.raises(InputError, match=message):
        features(trained, file(content))


def test_predict_does_not_skip_rows_as_training_did(file):
    data = load(file("9,9,9\n1,2,0\n3,4,1\n"), skip_rows=1)
    assert features(data, file("5,6\n7,8\n")) == [(5, 6), (7, 8)]
    assert features(data, file("p,q\n5,6\n")) == [(5, 6)]
    with pytest.raises(InputError, match="every row gets a label"):
        features(data, file("5,6\n"), drop_missing=True)


def test_a_label_in_the_first_column(file):
    data = load(file("a,1,2\nb,3,4\n"), label=1)
    for content in ("a,5,6\n", "5,6\n", "1 1:5 2:6\n"):
        assert features(data, file(content)) == [(5, 6)]


def test_the_remembered_decimal_mark_holds_only_in_its_dialect(file):
    data = load(file("x;z;y\n1,5;1;a\n2,5;1;b\n"))
    assert features(data, file("x;z\n1,250;1\n")) == [(1.25, 1)]
    assert features(data, file("x,z\n1.250,1\n")) == [(1.25, 1)]
    assert features(data, file("x;z\n1.25;1\n")) == [(1.25, 1)]
    assert features(data, file("x;z\n1.250;1\n"), decimal=".") == [(1.25, 1)]
    assert "remembered format=delimited, separator=semicolon, decimal=','" in str(
        again(data, file("x;z;y\n1.250;1;a\n2;1;b\n")).notes
    )
    single = load(file("x;y\n1,5;a\n2,5;b\n"))
    assert features(single, file("x\n1,5\n2,5\n")) == [(1.5,), (2.5,)]
    whole = load(file("x;y\n1;a\n2;b\n"))
    with pytest.raises(InputError, match="ambiguous"):
        features(whole, file("x;y\n1,250;a\n"))


def test_a_blank_line_in_one_column_would_shift_the_labels_and_is_refused(file):
    with pytest.raises(InputError, match="line 3 is blank"):
        load_features(file("x\n1\n\n2\n"), spec_of("x"))
    assert load_features(file("\nx\n1\n2\n\n"), spec_of("x")).lines.tolist() == [3, 4]


def test_a_reading_cannot_rename_a_header(file):
    forged = spec_of("easy", label="outcome", layout=("outcome", "easy"))
    data = load_again(file("easy,outcome\n0,1\n1,1\n1,0\n"), forged)
    assert data.labels() == [1, 1, -1]


def test_libsvm_rows_may_lack_the_last_columns(file):
    data = load(file("1 0:1 2:5\n0 1:2\n"))
    assert features(data, file("1 1:7\n")) == features(data, file("1:7\n")) == [(0, 7, 0)]
    with pytest.raises(InputError, match="4 columns"):
        features(data, file("1 3:7\n"))
    with pytest.raises(InputError, match="index 0"):
        features(load(file("1 1:1 2:5\n0 1:2\n")), file("1 0:7\n"))
    from_csv = load(file("id,p,q,y\n1,2,3,a\n4,5,6,b\n"), drop="id")
    assert features(from_csv, file("1 1:7\n")) == [(7, 0)]


def test_a_model_fitted_on_arrays(file):
    data = as_dataset([[1, 2], [3, 4]], [0, 1])
    assert again(data, file("p,q,class\n1,2,0\n3,4,1\n")).rows() == data.rows()
    for content in ("5,6\n", "p,q\n5,6\n", "x1,x2\n5,6\n", "p,q,y\n5,6,1\n", ",p,q\n0,5,6\n"):
        assert features(data, file(content)) == [(5, 6)]
    with pytest.raises(InputError, match="another order"):  # `check` would go by position
        features(data, file("x2,x1\n6,5\n"))
    for content in ("id,p,q\n1,5,6\n", "1,5,6\n"):
        with pytest.raises(InputError, match="--drop"):
            features(data, file(content))
        assert features(data, file(content), drop=[1]) == [(5, 6)]


def test_remembered_columns_cannot_lift_the_limits(file):
    data = load(file("1 1:1\n0 1:2\n"))
    wide = replace(data.spec, columns=range(1, 100))
    with pytest.raises(InputError, match="limit"):
        load_again(file("1 1:1\n0 1:2\n"), wide, max_cells=50)
