from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certron.verified.boundary.number import rational
from certron.verified.errors import InputError
from certron.verified.gmp import mpq, mpz


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("0.1", mpq(1, 10)),
        ("-3/7", mpq(-3, 7)),
        ("-3 % 7", mpq(-3, 7)),
        ("(-3) % 7", mpq(-3, 7)),
        ("+1", mpq(1)),
        ("+1/2", mpq(1, 2)),
        (".5", mpq(1, 2)),
        ("-.5", mpq(-1, 2)),
        ("5.", mpq(5)),
        ("010", mpq(10)),
        (" 1E-9 ", mpq(1, 10**9)),
        ("1e400", mpq(10**400)),
        (0.1, mpq(1, 10)),
        (1e23, mpq(10**23)),
        (5e-324, mpq(5, 10**324)),
        (-0.0, mpq(0)),
        (np.float64(0.1), mpq(1, 10)),
        (np.float32(0.1), mpq(1, 10)),
        (np.int64(2**62), mpq(2**62)),
        (np.uint64(2**64 - 1), mpq(2**64 - 1)),
        (np.True_, mpq(1)),
        (mpz(7), mpq(7)),
        (Decimal("1.10"), mpq(11, 10)),
        (Fraction(0.1), mpq(3602879701896397, 2**55)),
    ],
)
def test_a_number_means_what_it_says(value, expected):
    assert type(rational(value)) is mpq
    assert rational(value) == expected


@pytest.mark.parametrize(
    "value",
    [
        *["", ".", "-", "1 2", "1e3x", "1e", "1_000", "0x10", "1,5", "1/-2", "1.5/2", "\u0661"],
        *["nan", "inf", float("nan"), float("-inf"), np.float32("inf"), Decimal("NaN")],
        *["1/0", None, 1j, [1], b"1"],
    ],
    ids=ascii,
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError):
        rational(value)


def test_the_limits_hold_to_the_digit():
    assert rational("1e-4000") == mpq(1, 10) ** 4000
    assert rational("9" * 4000) == mpq(10) ** 4000 - 1
    for text in "1e4001", "1e-4001", "1e" + "9" * 30, "9" * 4001:
        with pytest.raises(InputError, match="4,000"):
            rational(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_means_its_repr(value):
    assert rational(value) == rational(Fraction(repr(value)))
