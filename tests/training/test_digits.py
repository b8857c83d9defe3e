"""The compiled sum reads each double as `rational` does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron._design.rows import DenseRows
from certron._tables.matrix import DenseMatrix
from certron._tables.memory import exact_matrix
from certron.training._digits import sum_dense
from certron.verified import qvec

RANDOM = np.random.default_rng(0)
EDGES = np.concatenate([2.0 ** np.arange(-30, 60), 10.0 ** np.arange(-9, 19)])
DOUBLES = {
    "every size": RANDOM.standard_normal(9000) * 10.0 ** RANDOM.integers(-9, 19, 9000),
    "short": RANDOM.integers(-9999, 9999, 3000) / 10.0 ** RANDOM.integers(0, 12, 3000),
    "16 digits": RANDOM.integers(10**15, 9 * 10**15, 3000) / 1e16,
    "widened float32": RANDOM.standard_normal(3000).astype(np.float32).astype(float),
    "halfway": RANDOM.integers(2**52, 2**53, 3000) / 2.0 ** RANDOM.integers(0, 6, 3000),
    "powers": np.concatenate([EDGES, np.nextafter(EDGES, 0), np.nextafter(EDGES, np.inf)]),
}


def weighted_sum(matrix, used, factors):
    return tuple(sum_dense(DenseRows.unlabelled(matrix, False), used, factors)[1])


@pytest.mark.parametrize("kind", DOUBLES)
def test_each_double_is_its_shortest_decimal(kind):
    doubles = DOUBLES[kind]
    assert weighted_sum(DenseMatrix(doubles[None, :]), np.array([0]), [1]) == qvec(doubles)


@given(
    st.lists(
        st.tuples(
            st.integers(-(2**90), 2**90),
            st.floats(allow_nan=False, allow_infinity=False),
            st.floats(-10, 10),
            st.fractions(),
        ),
        min_size=1,
    )
)
def test_sums_with_long_factors_and_exact_columns(table):
    factors, cells = [row[0] for row in table], [qvec(row[1:]) for row in table]
    expected = tuple(sum(f * x[j] for f, x in zip(factors, cells, strict=True)) for j in range(3))
    assert weighted_sum(exact_matrix(cells), np.arange(len(cells)), factors) == expected


def test_no_bin_overflows_over_several_tiles():
    n, x, factor = 300_000, 1.9999999999999998, 2**40 - 1
    total = weighted_sum(DenseMatrix(np.full((n, 1), x)), np.arange(n), [factor] * n)
    assert total == (qvec([x])[0] * factor * n,)
