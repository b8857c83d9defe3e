"""The exact line search against brute force, and the fast one against the exact one."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from certron.plots._line_search import errors_along
from certron.verified import qvec
from certron.verified.boundary.contracts import UnmetPrecondition
from certron.verified.gmp import mpq
from certron.verified.line_search import (
    error_at,
    error_never_rises,
    line_search,
    no_step_does_better,
)
from certron.zero_one._lines import NOISE, descend, sweep
from certron.zero_one.distinct_rows import normalised
from tests.zero_one.small import examples, tables


@st.composite
def lines(draw, most_rows=12):
    """Weighted rows, w and d. Entries this small make ties and orthogonal rows common."""
    vectors = st.lists(st.integers(-2, 2), min_size=(n := draw(st.integers(1, 3))), max_size=n)
    rows = draw(st.lists(st.tuples(vectors, st.integers(0, 3)), min_size=1, max_size=most_rows))
    return rows, draw(vectors), draw(vectors)


def exactly(rows, w, d):
    return tuple((qvec(z), mpq(cost)) for z, cost in rows), qvec(w), qvec(d)


def least_error(rows, w, d):
    line = exactly(rows, w, d)
    return error_at(*line, line_search(*line))


TIE_AND_ORTHOGONAL = (
    [([1, 1], 1), ([-2, -2], 2), ([1, 0], 1), ([-1, 0], 1), ([0, 0], 1)],
    [1, 0],
    [0, 1],
)


@given(lines())
@example(TIE_AND_ORTHOGONAL)
def test_the_reference_matches_brute_force(line):
    rows, w, d = line
    # Crossings are fractions p/q with |p|, |q| ≤ 12, so this grid meets every gap.
    steps = np.arange(-13 * 300, 13 * 300 + 1)
    z, costs = np.array([z for z, _ in rows]), np.array([cost for _, cost in rows])
    errors = costs @ (300 * (z @ w)[:, None] + np.outer(z @ d, steps) <= 0)
    assert least_error(rows, w, d) == int(errors.min())


@given(lines(most_rows=30))
@example(TIE_AND_ORTHOGONAL)
def test_the_fast_search_matches_the_reference(line):
    rows, w, d = line
    z, sizes = (np.array(part, dtype=float) for part in zip(*rows, strict=True))
    point, direction = normalised(np.array(w, dtype=float)), normalised(np.array(d, dtype=float))
    scores = z @ point
    descend.function(
        point, scores, direction[None], (z @ direction)[None], sizes, sizes @ (scores <= NOISE)
    )
    assert int(sizes @ (z @ point <= NOISE)) == least_error(rows, w, d)


@pytest.mark.parametrize("seed", range(5))
def test_the_buckets_lose_no_best_point_among_many_rows(seed):
    rng = np.random.default_rng(seed)
    scores, deltas = rng.normal(0.3, 1, 400), rng.normal(size=400)
    sizes, at = rng.integers(1, 9, 400).astype(float), np.empty(400)
    rows, start = sweep(scores, deltas, sizes, 0.0, at)
    steps = np.sort(-scores / deltas)
    gaps = [steps[0] - 1, *(steps[1:] + steps[:-1]) / 2, steps[-1] + 1]
    least = min(sizes @ (scores + t * deltas <= 0) for t in gaps)
    assert np.cumsum([start, *(-np.sign(deltas) * sizes)[rows]]).min() == least
    assert len(rows) < 200


def test_the_contracts_reject_a_poor_step():
    line = exactly([([1, 1], 1), ([3, -1], 1), ([-2, 1], 1)], [1, 0], [0, 1])
    assert line_search(*line) == Fraction(5, 2)
    assert error_never_rises(*line, mpq(0))
    assert not no_step_does_better(*line, mpq(0))
    assert not error_never_rises(*line, mpq(-5))


def test_a_negative_weight_is_refused():
    with pytest.raises(UnmetPrecondition, match="costs_are_nonnegative"):
        line_search(*exactly([([1], -1)], [1], [1]))


@given(tables(most_columns=1), st.lists(st.integers(-2, 2), min_size=4, max_size=4))
def test_the_errors_along_a_line(table, numbers):
    rows, w, d = examples(*table), qvec(numbers[:2]), qvec(numbers[2:])
    crossings, errors = errors_along(rows, w, d)
    ends = [mpq(-99), *crossings, mpq(99)]
    weighted = tuple((rows.z(i), mpq(1)) for i in range(len(rows)))
    middles = [(ends[k] + ends[k + 1]) / 2 for k in range(len(crossings) + 1)]
    assert list(errors) == [error_at(weighted, w, d, t) for t in middles]
