"""Random separable data, as in section 7.2 of Murphy, Gray and Stewart (2017)."""

import numpy as np

from certron._support import InputError, mpq
from certron._support.arguments import require_count
from certron.data._limits import check_size
from certron.data.dataset import Dataset
from certron.data.matrix import Matrix
from certron.data.reading import made_up_names
from certron.data.rows import DenseRows


def separable(rows: int, features: int, *, bound: int = 1000, seed: int = 0) -> Dataset:
    """Random rows of integers in [-bound, bound], labelled ±1 by a random hyperplane.

    The hyperplane's weights come from the same range. Rows that lie on it are drawn again, and so
    is the whole set if it has only one class. The same seed gives the same data.

    >>> len(separable(100, 5, seed=1))
    100
    """
    rows, features = require_count("rows", rows, 2), require_count("features", features, 1)
    bound, seed = require_count("bound", bound, 1), require_count("seed", seed)
    if bound >= 2**53:
        raise InputError("bound is too large: give an integer below 2**53")
    check_size(rows, features)
    random = np.random.default_rng(seed)
    while True:
        weights = [mpq(int(w)) for w in random.integers(-bound, bound + 1, features + 1)]
        if not any(weights[1:]):
            continue
        cells, signs = np.empty((rows, features)), np.zeros(rows, dtype=np.int8)
        while len(todo := np.flatnonzero(signs == 0)):
            drawn = random.integers(-bound, bound + 1, (len(todo), features)).astype(np.float64)
            cells[todo] = drawn
            signs[todo] = DenseRows.unlabelled(Matrix(drawn), True).signs(weights)
        if signs.min() < signs.max():
            codes, columns = (signs > 0).astype(np.intp), made_up_names(features)
            return Dataset(Matrix(cells), codes, (-1, 1), positive=1, columns=columns)
