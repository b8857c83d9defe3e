"""The guards take any exact integer, and still no float."""

import numpy as np
import pytest
from gmpy2 import mpz

from certron import InputError
from certron.verified import dot, mpq, perceptron, qvec, scale, training_set
from certron.verified.guards import exact

T, W = training_set([[2], [1]], [1, 0]), qvec([0, 0])


@pytest.mark.parametrize("fuel", [max(mpq(17) // mpq(2), 0) + 1, np.int64(9), np.uint8(9)])
def test_fuel_may_be_any_integer(fuel):
    assert perceptron(fuel, T, W) == perceptron(E=fuel, T=T, w=W) == (-3, 2)


@pytest.mark.parametrize("fuel", [9.0, True, mpq(9), mpz(-1), np.int64(-1)])
def test_and_nothing_else(fuel):
    with pytest.raises(InputError, match=r"^E is"):
        perceptron(fuel, T, W)


@pytest.mark.parametrize("two", [2, mpz(2), np.int64(2)])
def test_an_integer_is_a_rational(two):
    assert scale(two, qvec(["1/4"])) == (mpq(1, 2),)
    assert dot((two, mpq(0)), (two, two)) == 4


def test_an_integer_arrives_as_the_annotated_type_so_that_it_neither_rounds_nor_overflows():
    @exact
    def arithmetic(a: mpq, b: mpq, counts: tuple[int, ...] | None) -> tuple[mpq, int]:
        return a / b, counts[0] * 4

    assert arithmetic(1, 3, (np.int64(2**62),)) == (mpq(1, 3), 2**64)


def test_a_set_is_checked_item_by_item():
    @exact
    def size(rows: frozenset[int]) -> int:
        return len(rows)

    assert size(frozenset({1, mpz(2)})) == 2
    for wrong in (frozenset({0.5}), (1, 2)):
        with pytest.raises(InputError, match=r"^rows.* must be"):
            size(wrong)


@pytest.mark.slow
def test_mypy_knows_rounding_to_places(tmp_path):
    from mypy import api

    program = tmp_path / "program.py"
    program.write_text("from certron.verified import mpq\nq: mpq = round(mpq(1, 3), 2)")
    *printed, status = api.run(["--strict", "--cache-dir", str(tmp_path), str(program)])
    assert status == 0, printed
