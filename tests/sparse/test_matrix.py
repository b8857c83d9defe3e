"""A sparse matrix holds the cells of its dense sibling, however it is cut up or joined."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from certron._support import mpq, to_float
from certron._tables.matrix import DenseMatrix
from certron._tables.sparse_matrix import SparseMatrix, side_by_side, stacked

CELLS = [mpq(0), mpq(0), mpq(1), mpq(-3, 10), mpq(1, 3), -(mpq(10) ** -400), mpq(10) ** 400]


@st.composite
def tables(draw, height=3, width=3):
    """Exact rows, and a matrix of either kind that holds them."""
    cell = st.sampled_from(CELLS[: draw(st.sampled_from([4, 7]))])
    rows = [tuple(draw(cell) for _ in range(width)) for _ in range(height)]
    floats = np.array([[to_float(x) for x in row] for row in rows]).reshape(height, width)
    columns = {j: np.array([row[j] for row in rows], object) for j in range(width)}
    exact = {j: cells for j, cells in columns.items() if set(cells) - set(CELLS[:4])}
    dense = DenseMatrix(floats, exact)
    return rows, SparseMatrix.of(dense) if draw(st.booleans()) else dense


def assert_holds(matrix, rows):
    for each in (matrix, matrix.dense()):
        assert [each.row(i) for i in range(each.shape[0])] == rows
    if isinstance(matrix, SparseMatrix):
        assert matrix.csr.nnz == sum(x != 0 for row in rows for x in row)
        assert all(np.all(np.diff(matrix.row_entries(i)[0]) > 0) for i in range(len(rows)))


@given(tables(), st.lists(st.integers(0, 2)), st.lists(st.integers(0, 2)))
def test_rows_and_columns_are_taken_in_any_order(table, chosen, columns):
    rows, matrix = table
    expected = [tuple(rows[i][j] for j in columns) for i in chosen]
    assert_holds(matrix.take(np.array(chosen, np.intp)).select(columns), expected)
    assert_holds(matrix.take(slice(1, 3)), rows[1:3])
    assert matrix.column(1) == tuple(row[1] for row in rows)
    assert matrix.product(2, (mpq(1),) * 3) == sum(rows[2])


@given(st.lists(st.integers(0, 3).flatmap(lambda width: tables(width=width)), max_size=3))
def test_matrices_side_by_side(parts):
    expected = [tuple(x for rows, _ in parts for x in rows[i]) for i in range(3)]
    assert_holds(side_by_side(3, [matrix for _, matrix in parts]), expected)


@given(st.lists(st.integers(0, 3).flatmap(tables), min_size=1, max_size=3))
def test_stacked_matrices_are_sparse_if_any_part_is(parts):
    matrices = [matrix for _, matrix in parts]
    joined = stacked(matrices)
    assert_holds(joined, [row for rows, _ in parts for row in rows])
    assert isinstance(joined, SparseMatrix) == any(type(m) is SparseMatrix for m in matrices)
