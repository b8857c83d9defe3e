import numpy as np
import pytest

from certron._tables.floats import _through_text, widened


def assert_shortest(bits):
    singles = bits.astype(np.uint32).view(np.float32)
    singles = singles[np.isfinite(singles)]
    assert widened(singles).tobytes() == _through_text(singles).tobytes()


def test_floats_of_every_size_and_those_beside_powers_of_two():
    assert_shortest(np.random.default_rng(0).integers(0, 2**32, 200_000))
    assert_shortest((np.arange(512)[:, None] * 2**23 + np.arange(-3, 4)).ravel()[3:])


def test_short_decimals_come_back():
    decimals = np.array([0.1, -2.5, 0, 1e-5, 123456.7, 16777216, 3e38, 1e-45])
    assert widened(decimals.astype(np.float32)).tolist() == decimals.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("exponent", [111, 126, 149])
def test_every_float_of_an_exponent(exponent):
    assert_shortest(exponent * 2**23 + np.arange(2**23))
