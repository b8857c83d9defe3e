"""`true_error_bound` against the binomial tail, summed plainly."""

from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from certron import InputError
from certron.verified.gmp import mpq
from certron.verified.new_rows import first_count, true_error_bound

RISK, STEP = mpq(1, 20), mpq(1, 10**7)


def tail(errors, rows, chance):
    wrong, right = chance.numerator, chance.denominator - chance.numerator
    ways = sum(comb(rows, j) * wrong**j * right ** (errors - j) for j in range(errors + 1))
    return mpq(ways * right ** (rows - errors), chance.denominator**rows)


def is_least(errors, rows, risk, bound):
    accepted = [true_error_bound(errors, rows, risk, u) for u in (bound - STEP, bound)]
    return accepted == [False, True]


@st.composite
def samples(draw, most):
    rows = draw(st.integers(1, most))
    return draw(st.integers(0, rows - 1)), rows, mpq(draw(st.integers(1, 999)), 1000)


@pytest.mark.parametrize(
    ("rows", "errors", "nearest"),
    [
        (100, 0, "0.0295130"),
        (100, 5, "0.1022534"),
        (2000, 37, "0.0242665"),
        (100_000, 1234, "0.0129298"),
    ],
)
def test_the_least_bound_rounds_to_its_known_value(rows, errors, nearest):
    assert is_least(errors, rows, RISK, mpq(nearest) + STEP / 2)


@pytest.mark.parametrize("risk", ["1e-30", "0.05", "0.999"])
@pytest.mark.parametrize(("rows", "errors"), [(10**5, 40_000), (10**5, 99_000), (10**9, 3000)])
def test_many_rows_agree_with_the_beta_quantile(rows, errors, risk):
    quantile = mpq(beta.isf(float(risk), errors + 1, rows - errors))
    assert is_least(errors, rows, mpq(risk), (quantile // STEP + 1) * STEP)


@given(samples(60))
def test_on_few_rows_a_tail_equal_to_the_risk_is_accepted_and_no_larger_one(sample):
    errors, rows, bound = sample
    risk = tail(errors, rows, bound)
    assert true_error_bound(errors, rows, risk, bound)
    assert not true_error_bound(errors, rows, risk - mpq(1, 10**200), bound)


@given(st.integers(200, 400), st.integers(-30, 40))
def test_rounding_and_skipped_terms_count_against_the_bound_and_cost_little(errors, excess):
    rows, bound = 1000, mpq(errors + excess, 1000) + STEP
    assert first_count(errors, rows, bound) > 0
    exact = tail(errors, rows, bound)
    assert not true_error_bound(errors, rows, mpq(exact * 10**60 // 1, 10**60), bound)
    assert true_error_bound(errors, rows, mpq(exact * 10**16 // 1 + 2, 10**16), bound)


@pytest.mark.parametrize(("errors", "rows"), [(0, 0), (1, 1), (500, 500)])
def test_with_no_row_right_only_1_is_a_bound(errors, rows):
    assert is_least(errors, rows, RISK, mpq(1))


@pytest.mark.parametrize(
    ("errors", "risk", "bound"),
    [(-1, RISK, 1), (11, RISK, 1), (0, 0, 1), (0, 1, 1), (0, RISK, 0), (0, RISK, -1), (0, RISK, 2)],
)
def test_numbers_out_of_range_are_refused(errors, risk, bound):
    assert not true_error_bound(errors, 10, mpq(risk), mpq(bound))


def test_a_float_is_refused():
    with pytest.raises(InputError, match="risk is the float"):
        true_error_bound(0, 10, 0.05, mpq(1))
