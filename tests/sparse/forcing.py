"""Ways to send small tables down the routes of large ones, and tables to send."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from certron._cone.sparse import fates, reduction
from certron._tables import limits
from certron.certificates import _short_forms

FORMATS = ("csr", "csc", "coo", "lil", "dok", "bsr", "dia")
VALUES = {
    "float64": [1, 1, -1, 2, 0.1, -0.3, 1 / 3, 1e-320, 1e300, 2**0.5],
    "float32": [1, -1, 0.1, 0.3, -0.2, 1e8, 1e-42],
    "int64": [1, 1, -1, 2, 3, 2**53 + 1, -(2**60) - 1],
    "uint8": [1, 2, 200],
    "bool": [1],
    "longdouble": [1, -2, np.longdouble(1) / 3],
}


@contextmanager
def as_if_large(descends=True):
    """Any table is stored sparse, and has short forms. Its core may skip the narrow route."""
    changes = [
        (limits, "SMALL_CELLS", -1),
        (limits, "CELLS_PER_ENTRY", 0),
        (_short_forms, "LONGEST_LISTED", 0),
        *[(reduction, "NARROW", -1), (fates, "SPARE_COLUMNS", 0)] * descends,
    ]
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield


@st.composite
def untidy_matrices(draw, most_rows=10, most_columns=7):
    """A SciPy matrix or array with duplicates, stored zeros and unsorted indices, and labels."""
    n, d = draw(st.integers(2, most_rows)), draw(st.integers(1, most_columns))
    kind = draw(st.sampled_from(sorted(VALUES)) | st.just("float64"))
    pool = VALUES[kind][: draw(st.integers(1, 10))]
    cell = st.tuples(st.integers(0, n - 1), st.integers(0, d - 1), st.sampled_from([*pool, 0]))
    cells = draw(st.lists(cell, min_size=draw(st.sampled_from([0, n, 2 * n])), max_size=3 * n))
    if draw(st.booleans()):  # the last row repeats the first
        cells = [c for c in cells if c[0] < n - 1] + [(n - 1, j, x) for i, j, x in cells if not i]
    cells.sort(key=lambda cell: cell[0])
    rows, columns, values = ([cell[k] for cell in cells] for k in range(3))
    starts = np.searchsorted(np.array(rows, int), range(n + 1))
    make = draw(st.sampled_from([sparse.csr_array, sparse.csr_matrix]))
    X = make((np.array(values, kind), np.array(columns, np.int32), starts), (n, d))
    y = [0, 1, *draw(st.lists(st.integers(0, 1), min_size=n - 2, max_size=n - 2))]
    return X.asformat(draw(st.sampled_from(FORMATS))), np.array(y)
