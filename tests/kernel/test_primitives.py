"""Each trusted primitive keeps its promise, by plain rational arithmetic."""

from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from certron._design.rows import DenseRows
from certron._kernel import primitives
from certron._support import mpq
from certron._tables.matrix import DenseMatrix

doubles = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-10, 10)
tables = arrays(np.float64, st.tuples(st.integers(0, 4), st.integers(0, 40)), elements=doubles)
integers = st.sampled_from([2, 26, 31, 52, 62, 90]).flatmap(
    lambda bits: st.lists(
        st.lists(st.integers(-(2**bits), 2**bits) | st.just(2**bits - 1), min_size=3, max_size=3),
        min_size=1,
        max_size=3,
    )
)


def as_array(table):
    return np.array(table, np.int64 if np.abs(np.array(table, object)).max() < 2**63 else object)


def extremes(double):
    """The least and the greatest number that a double may stand for."""
    reach = abs(Fraction(double)) / 2**50 + Fraction(1, 2**1000)
    return Fraction(double) - reach, Fraction(double) + reach


@given(tables, st.integers(1, 49))
def test_round_in_place(table, bits):
    rounded = table.copy()
    k = primitives.round_in_place(rounded, bits)
    for q, double in zip(rounded.flat, table.flat, strict=True):
        assert q.is_integer()
        assert abs(q) < 2**bits
        assert all(abs(int(q) - x * Fraction(2) ** k) <= 2 for x in extremes(double))


@pytest.mark.parametrize("bad", [np.inf, -np.inf, np.nan])
def test_what_is_not_finite_is_not_rounded(bad):
    assert primitives.round_in_place(np.array([[1.0, bad]]), 20) is None
    assert primitives.rounded_sums(np.array([[bad, 1.0]]), 1.0) is None


@given(tables, doubles)
def test_rounded_sums(table, constant):
    terms = table.copy()
    sums, k = primitives.rounded_sums(terms, constant)
    rounded_constant = int(Fraction(constant) * Fraction(2) ** k)
    assert list(map(int, sums)) == [sum(map(int, row)) + rounded_constant for row in terms]
    assert all(abs(rounded_constant - x * Fraction(2) ** k) <= 2 for x in extremes(constant))


@given(
    st.lists(st.integers(1 - 2**53, 2**53 - 1)), st.integers(-2, 2), st.sampled_from([0, 2**2000])
)
def test_beyond(values, step, far):
    low = (values or [0])[0] + step - far
    high = low + 1 + far * abs(step)
    found = primitives.beyond(np.array(values, np.float64), low, high)
    assert found.tolist() == [(x > high) - (x < low) for x in values]


@given(integers, integers)
def test_products(us, vs):
    expected = [[sum(a * b for a, b in zip(u, v, strict=True)) for v in vs] for u in us]
    assert primitives.products(as_array(us), as_array(vs)).tolist() == expected


@given(integers, integers)
def test_running_sums(starts, steps):
    found = primitives.running_sums(as_array(starts)[0], as_array(steps))
    columns = zip(starts[0], *steps, strict=True)
    assert found.T.tolist() == [list(accumulate(column))[1:] for column in columns]


@given(
    st.lists(doubles | st.decimals(-(10**9), 10**9, places=5).map(float), max_size=4), st.booleans()
)
def test_short_decimals(values, late):
    values = [1.0] * 200 * late + values
    exact = [Fraction(repr(x)) for x in values]
    if found := primitives.short_decimals(np.array(values)):
        assert [Fraction(n, 10 ** found[1]) for n in found[0].tolist()] == exact
    else:
        assert not all(abs(x) <= 10**9 and (x * 10**5).denominator == 1 for x in exact)


@given(arrays(np.float64, (6, 2), elements=st.sampled_from([0.0, -0.0, 1.0, 5e-324])))
def test_equal_rows(keys):
    first, group = primitives.equal_rows(keys)
    assert first[group].tolist() == [keys.tolist().index(row) for row in keys.tolist()]


def test_many_long_decimals_are_read_in_bulk_as_they_are_one_by_one():
    random = np.random.default_rng(0)
    cells = random.integers(2**64, size=(300, 70), dtype=np.uint64).view(np.float64)
    cells[:100] = random.normal(size=(100, 70)) * 10.0 ** random.integers(-9, 25, (100, 70))
    cells[0, :8] = 0, -0.0, 5e-324, 1e22, 1e23, 2.0**63, 1e-7, 100
    rows = DenseRows(DenseMatrix(np.nan_to_num(cells)), random.random(300) < 0.5, True)
    for i, (numerators, below) in enumerate(rows.named(range(300))):
        assert tuple(mpq(a, below) for a in numerators) == rows.z(i)
