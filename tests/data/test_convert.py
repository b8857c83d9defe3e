"""Lists, arrays, sparse matrices and frames, with no value rounded."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from certron._design.reading import as_dataset
from certron.verified.boundary.inputs import training_set
from certron.verified.errors import InputError
from tests.data.helpers import as_matrix, load_features, matrix_rows

BIG = 2**53 + 1
TENTH = Fraction(1, 10)
FRAMES = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


def features(data, X):
    return matrix_rows(load_features(X, data).matrix)


def test_doubles_are_not_copied():
    X = np.array([[0.1, 1e308], [-1e308, 2.0]])
    assert as_dataset(X, [0, 1]).matrix.floats is X
    assert as_matrix(X.T).floats.flags.c_contiguous


@pytest.mark.parametrize(
    ("X", "row"),
    [
        ([[0.1, 2, True]], (TENTH, 2, 1)),
        ([[0.5, BIG]], (0.5, BIG)),
        ([[0.5, 10**400]], (0.5, 10**400)),
        ([(np.float32(0.1), np.int64(BIG), np.True_)], (TENTH, BIG, 1)),
        ([[Fraction(1, 3), Decimal("0.1"), "-3 % 7"]], (Fraction(1, 3), TENTH, Fraction(-3, 7))),
        ([np.array([0.1], "f4"), np.array([0.1], "f8")], (TENTH,)),
        (iter([range(2)]), (0, 1)),
        (np.array([[1, BIG, -(2**63)]]), (1, BIG, -(2**63))),
        (np.array([[2**64 - 1]], "u8"), (2**64 - 1,)),
        (np.array([[True, False]]), (1, 0)),
        (np.array([["0.1", "1/3"]]), (TENTH, Fraction(1, 3))),
        (np.array([[b"0.1"]]), (TENTH,)),
        *((np.array([["0.1"]]).astype(kind), (TENTH,)) for kind in ("f2", "f4", ">f4", ">f8", "g")),
        (sparse.csr_array(np.array([[0, 0.1]], "f4")), (0, TENTH)),
        (sparse.coo_matrix([[BIG, 0]]), (BIG, 0)),
    ],
)
def test_exact_cells(X, row):
    matrix = as_matrix(X)
    assert matrix.row(0) == row
    assert matrix.floats[0].tolist() == [np.inf if x > 1e308 else float(x) for x in row]


def test_equal_objects_may_mean_different_numbers():
    assert as_matrix([[0.1], [Fraction(0.1)]]).column(0) == (TENTH, Fraction(0.1))


def test_float32_means_what_numpy_prints():
    random = np.random.default_rng(0)
    powers = np.array([b**k for b in (2.0, 10.0) for k in range(-30, 30)], "f4")
    cells = np.concatenate(
        [
            random.integers(0x29000000, 0x4C000000, 200_000, "u4").view("f4"),
            random.integers(0, 0x7F800000, 10_000, "u4").view("f4"),
            -random.normal(size=10_000).round(3).astype("f4"),
            np.arange(2**21, 2**21 + 100, 0.25).astype("f4"),
            *(np.nextafter(powers, powers * np.float32(side)) for side in (0, 1, 2)),
        ]
    )
    assert as_matrix(cells[:, None]).floats[:, 0].tolist() == [float(str(x)) for x in cells]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.array([[1, 2], [np.nan, np.inf]]), [0, 1], "row 1, column 0.*2 such cells"),
        (np.array([[1], [np.inf]], "f4"), [0, 1], "row 1, column 0"),
        ([[1, None], [2, None]], [0, 1], "row 0, column 1.*2 such cells"),
        ([[1], [Decimal("NaN")]], [0, 1], "row 1, column 0.*missing"),
        ([[1], ["red"]], [0, 1], "row 1, column 0.*'red'.*categorical"),
        ([[1], [[2]]], [0, 1], "row 1, column 0.*not a number"),
        ([[1], ["1e99999"]], [0, 1], "row 1, column 0.*exponent"),
        ([[1], [2, 3]], [0, 1], "row 1 of X has 2 values"),
        ([1, 2], [0, 1], "Reshape"),
        (["12", "34"], [0, 1], "Reshape"),
        ("iris", [0, 1], "certron.load"),
        (np.ones((2, 1), complex), [0, 1], "complex"),
        (np.ma.masked_equal([[1], [2]], 2), [0, 1], "masked"),
        (sparse.coo_array((2, 10**9)), [0, 1], "limit of 20,000,000 for a sparse table"),
        (sparse.coo_array((10**9, 2)), [0, 1], "limit of 500,000,000 of either"),
        ([], [], "no rows"),
        ([[1], [2]], None, "y is missing"),
        ([[1], [2]], [0], "2 rows and y has 1 label"),
        ([[1], [2]], "ab", "no column 'ab'"),
        ([[1], [2]], np.eye(2), "shape"),
        ([[1], [2]], [1, 1.0], "one class"),
        ([[1], [2]], np.array([1, np.nan]), "row 1 of y"),
        ([[1], [2]], ["a", None], "row 1 of y"),
        ([[1], [2]], pd.Series(["a", None], dtype="string"), "row 1 of y"),
        ([[1], [2], [3]], [0, 1, 2], "3 classes"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), [0, 1], "different name"),
        (pl.LazyFrame({"a": [1, 2]}), [0, 1], "in memory"),
    ],
)
def test_bad_input(X, y, message):
    with pytest.raises(InputError, match=message):
        as_dataset(X, y)


@pytest.mark.parametrize(
    ("y", "positive", "classes", "labels"),
    [
        ([10, 9, 10], None, (9, 10), [1, -1, 1]),
        (["10", "9", "10"], None, ("9", "10"), [1, -1, 1]),
        (np.array(["b", "a", "B "]), "b", ("B ", "a", "b"), [1, -1, -1]),
        (np.array([True, False, True]), "False", (False, True), [-1, 1, -1]),
        (np.array([[2.0], [0.5], [1.0]]), "1", (0.5, 1.0, 2.0), [-1, -1, 1]),
        ([BIG, BIG - 1, 0.5], BIG, (0.5, BIG - 1, BIG), [1, -1, -1]),
        (["NA", 1, "NA"], None, (1, "NA"), [1, -1, 1]),
        (pl.Series(["a", "b", "c"]), "b", ("a", "b", "c"), [-1, 1, -1]),
        (pd.Categorical(["z", "a", "a"]), None, ("a", "z"), [1, -1, -1]),
    ],
)
def test_labels(y, positive, classes, labels):
    data = as_dataset([[1], [2], [3]], y, positive)
    assert (data.classes, data.labels()) == (classes, labels)
    assert as_dataset([[1], [2], [3]], y, str(data.positive)).labels() == labels


def test_a_dataset_stands_in_for_both():
    data = as_dataset([[1], [2]], ["a", "b"])
    assert as_dataset(data) is data
    assert as_dataset(data, positive="a").labels() == [1, -1]
    assert repr(data) == "<Dataset: 2 rows, 1 feature; 1 positive ('b'), 1 negative ('a')>"
    with pytest.raises(InputError, match="own labels"):
        as_dataset(data, [0, 1])


@FRAMES
def test_frames_keep_names_and_exact_values(frame):
    columns = {
        "x": [0.1, 2.0, 3.0],
        "single": np.array([0.1, 1, 1], "f4"),
        "big": [BIG, 1, 2],
        "flag": [True, False, True],
        "money": [Decimal("0.10"), Decimal(1), Decimal(2)],
        "colour": ["red", "blue", "red"],
    }
    data = as_dataset(frame(columns), [0, 1, 1])
    assert data.columns == (*list(columns)[:-1], "colour=red")
    assert data.rows()[0] == (TENTH, TENTH, BIG, 1, TENTH, 1)
    assert features(data, frame({"extra": [0, 0, 0]} | dict(reversed(columns.items())))) == (
        data.rows()
    )


@FRAMES
def test_new_frames(frame):
    data = as_dataset(frame({"x": [1, 2, 3, 4], "c": ["p", "q", "r", "p"]}), [0, 1, 0, 1])
    new = frame({"c": ["r", "q"], "x": [5, 6]})
    assert features(data, new) == [(5, 0, 1), (6, 1, 0)]
    assert features(data, as_dataset(new, [0, 1])) == [(5, 0, 1), (6, 1, 0)]
    assert features(data, [[5, 0, 1]]) == [(5, 0, 1)]
    assert features(data, [[5, "r"]]) == [(5, 0, 1)]
    for X, message in [
        (frame({"c": ["s"], "x": [5]}), "row 0, column 'c'.*not seen the category 's'"),
        (frame({"c": ["p"]}), "needs 'x'"),
        (frame({"c": ["p", None], "x": [5, 6]}), "row 1, column 'c'.*missing"),
        (frame({"c": ["p", "p"], "x": [5, None]}), "row 1, column 'x'.*missing"),
        ([[5, 0, 1, 1]], "4 features and the model has 3"),
    ]:
        with pytest.raises(InputError, match=message):
            features(data, X)


def test_pandas_dtypes():
    frame = pd.DataFrame(
        {
            "n": pd.array([BIG, 1, 2], "Int64"),
            "f": pd.array([0.1, 1, 2], "Float32"),
            "grade": pd.Categorical([10, 2, 3]),
            "mixed": [Fraction(1, 3), 0.1, "2"],
            "thin": pd.arrays.SparseArray([0.0, 0.1, 0.0]),
        }
    )
    data = as_dataset(frame, pd.Series([0, 1, 1], name="sick"))
    assert (data.label, data.columns[2:4]) == ("sick", ("grade=3", "grade=10"))
    assert data.rows()[:2] == [(BIG, TENTH, 0, 1, Fraction(1, 3), 0), (1, 1, 0, 0, TENTH, TENTH)]
    assert features(data, frame.astype({"grade": float})) == data.rows()
    with pytest.raises(InputError, match=r"3 different texts.*drop it"):
        as_dataset(pd.DataFrame({"day": pd.date_range("2024", periods=3)}), [0, 1, 1])


def test_frames_without_names_go_by_position():
    data = as_dataset(pd.DataFrame([[1, 2], [3, 4]]), [0, 1])
    assert (data.spec.named, data.columns) == (False, ("x1", "x2"))
    assert features(data, pd.DataFrame({"q": [5], "p": [6]})) == [(5, 6)]


@pytest.mark.parametrize("labels", [["a b", "ab"], ["no stroke", "normal"], ["Yes ", "no"]])
def test_one_rule_says_which_labels_are_one_class(labels):
    y = [*labels, f" {labels[0].upper()}"]
    T = training_set([[1], [2], [3]], y, positive=labels[0])
    assert [label for _, label in T] == [True, False, False]
    assert as_dataset([[1], [2], [3]], y, labels[0]).labels() == [1, -1, -1]


@pytest.mark.parametrize("labels", [["no stroke", "normal"], ["Yes", "no"]])
def test_text_sorts_as_python_sorts_it(labels):
    assert as_dataset([[1], [2]], labels).positive == max(labels)
    assert [label for _, label in training_set([[1], [2]], labels)] == [False, True]
