"""Random separable data, as in section 7.2 of Murphy, Gray and Stewart (2017)."""

import numpy as np

from certron.data._arguments import is_count
from certron.data._dataset import Dataset
from certron.data._examples import score_signs
from certron.data._limits import check_size
from certron.data._matrix import Matrix
from certron.data._messages import show
from certron.data._table import made_up_names
from certron.verified.errors import InputError
from certron.verified.gmp import mpq


def separable(rows: int, features: int, *, bound: int = 1000, seed: int = 0) -> Dataset:
    """Random rows of integers in [-bound, bound], labelled ±1 by a random hyperplane.

    The hyperplane's weights come from the same range. Rows that lie on it are drawn again, and so
    is the whole set if it has only one class. The same seed gives the same data.

    >>> len(separable(100, 5, seed=1))
    100
    """
    given = {"rows": (rows, 2), "features": (features, 1), "bound": (bound, 1), "seed": (seed, 0)}
    for name, (value, least) in given.items():
        if not is_count(value, least):
            raise InputError(f"{name} is {show(value)}: give an integer of at least {least}")
    if bound >= 2**53:
        raise InputError("bound is too large: give an integer below 2**53")
    check_size(int(rows), int(features))
    random = np.random.default_rng(seed)
    while True:
        weights = [mpq(int(w)) for w in random.integers(-bound, bound + 1, features + 1)]
        if not any(weights[1:]):
            continue
        cells, signs = np.empty((rows, features)), np.zeros(rows, dtype=np.int8)
        while len(todo := np.flatnonzero(signs == 0)):
            drawn = random.integers(-bound, bound + 1, (len(todo), features)).astype(np.float64)
            cells[todo], signs[todo] = drawn, score_signs(Matrix(drawn), weights, intercept=True)
        if signs.min() < signs.max():
            codes = (signs > 0).astype(np.intp)
            return Dataset(Matrix(cells), codes, (-1, 1), 1, made_up_names(features))
