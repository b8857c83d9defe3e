"""LIBSVM, sparse ARFF and categories are read as they would be into a dense table."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import certron
from certron._design.reading import as_dataset
from certron._tables.sparse_matrix import SparseMatrix
from certron.verified.errors import InputError
from tests.data.helpers import load_features
from tests.sparse.forcing import as_if_large

NUMBERS = ["1", "-2.5", "0", "1/3", "1e-400", "0.10000000000000001", "0.30000000000000004", "-999"]
numbers = st.sampled_from(NUMBERS * 4 + ["?", "nan", "1e400"])
options = st.fixed_dictionaries(
    {},
    optional={
        "drop": st.sampled_from([[1], [2, 3]]),
        "categorical": st.sampled_from([[2], [1, 4]]),
        "drop_missing": st.just(True),
        "missing": st.sampled_from([["-999"], ["0"], ["?", "b"]]),
        "positive": st.just(1),
    },
)


def outcome(read):
    """All that a reading gives, or its error."""
    try:
        data = pickle.loads(pickle.dumps(read()))
    except InputError as error:
        return str(error)
    digest = data.digest()
    return data.rows(), tuple(data.columns), data.labels(), data.notes, data.left_out_lines, digest


def read_alike(path, given_options):
    expected = outcome(lambda: certron.load(path, **given_options))
    with as_if_large():
        assert outcome(lambda: certron.load(path, **given_options)) == expected
        if isinstance(expected, str) or given_options.get("drop_missing"):
            return
        data = certron.load(path, **given_options)
        has_only_full_columns = path.suffix == ".csv" and not data.spec.levels
        assert isinstance(data.matrix, SparseMatrix) != has_only_full_columns
        again = load_features(path, data).matrix
        assert list(map(again.row, range(len(data)))) == expected[0]


def listed(cells):
    return st.lists(st.fixed_dictionaries({}, optional=cells), min_size=2, max_size=6)


@settings(max_examples=25)
@given(listed(dict.fromkeys([0, 1, 2, 4, 7], numbers)), options)
def test_libsvm(tmp_path_factory, rows, given_options):
    lines = (
        " ".join([str(i % 2), *(f"{j}:{x}" for j, x in r.items())]) for i, r in enumerate(rows)
    )
    (path := tmp_path_factory.getbasetemp() / "data.svm").write_text("\n".join(lines))
    read_alike(path, given_options | {"format": "libsvm"})


HEAD = "@relation r\n" + "".join(
    f"@attribute c{j} {kind}\n"
    for j, kind in enumerate(["real", "{c,a,b}", "numeric", "{2,1}", "string", "real", "{0,1}"])
)
CELLS = {
    0: numbers,
    1: st.sampled_from("abcAaa?"),
    2: numbers,
    3: st.just("1"),
    4: st.just("'u v'"),
}


@settings(max_examples=25)
@given(listed(CELLS), options)
def test_sparse_arff(tmp_path_factory, rows, given_options):
    rows = [row | {6: 1} if i % 2 else row for i, row in enumerate(rows)]
    lines = ("{" + ", ".join(f"{j} {x}" for j, x in row.items()) + "}\n" for row in rows)
    (path := tmp_path_factory.getbasetemp() / "data.arff").write_text(
        f"{HEAD}@data\n" + "".join(lines)
    )
    read_alike(path, given_options)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(numbers, st.sampled_from("abcd"), numbers), min_size=6, max_size=9), options
)
def test_categories(tmp_path_factory, rows, given_options):
    lines = (f"{a},{level},{b},{i % 3},{i % 2}\n" for i, (a, level, b) in enumerate(rows))
    (path := tmp_path_factory.getbasetemp() / "data.csv").write_text("a,g,b,k,y\n" + "".join(lines))
    read_alike(path, given_options)


def test_a_matrix_with_its_labels_among_the_columns():
    X = sparse.csr_array([[0, 2, 1], [np.nan, 0, 0], [3, 0, 0], [0, 0.5, 1]])
    for given_options in ({}, {"drop_missing": True}, {"drop": [1], "categorical": [2]}):
        expected = outcome(lambda: certron.load(X.toarray(), **given_options))  # noqa: B023
        with as_if_large():
            assert outcome(lambda: certron.load(X, **given_options)) == expected  # noqa: B023


def test_a_data_set_is_put_in_the_terms_of_a_model_with_more_levels():
    trained = pd.DataFrame({"x": [1, 0, 2.5, 0], "g": pd.Categorical([*"abcd"]), "u": [0, 0, 0, 7]})
    spec, new = as_dataset(trained, [0, 1, 0, 1]), trained.iloc[[3, 1, 3], ::-1]
    with as_if_large():
        matrix = load_features(as_dataset(new, [0, 1, 0]), spec).matrix
        assert isinstance(matrix, SparseMatrix)
    assert list(map(matrix.row, range(3))) == [spec.rows()[i] for i in (3, 1, 3)]


def test_a_cell_that_is_no_number_is_named():
    X = sparse.lil_array((300, 300))
    X[7, 9] = X[200, 1] = np.inf
    with pytest.raises(InputError, match=r"row 7, column 9 of X: inf .*\(2 such cells in 2 rows\)"):
        certron.separate(X, np.arange(300) % 2)
