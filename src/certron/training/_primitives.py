"""All that the compiled loop takes on trust. Importing this loads numba.

Each function promises the value of its namesake in `verified.learners.integer_rows`, in two's
complement, for one way of storing a matrix. A `plus_row` writes its answer over the state, whose
old value the loop never reads again.
"""

from collections.abc import Callable
from typing import TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from certron._support import Floats, Integers

Shorts: TypeAlias = NDArray[np.int16]
Dense: TypeAlias = tuple[Floats, Floats, int]  # row i is factors[i] times (1,) * lead + cells[i]
Sparse: TypeAlias = tuple[Integers, Integers, Integers]  # the starts, columns and entries of CSR

_uncounted = register_jitable(_nrt=False)  # it makes no array, so need not count references
_INT128, _WIDE = types.Integer("int128"), ir.IntType(128)


def _plus_product(_: object, total: types.Type, a: object, b: object) -> object:
    """total + a b in 128 bits."""

    def emit(_: object, build: ir.IRBuilder, __: object, values: list[ir.Value]) -> ir.Value:
        total, a, b = (build.sext(value, _WIDE) for value in values)
        return build.add(total, build.mul(a, b))

    return _INT128(total, types.int64, types.int64), emit


def _shifted_up(_: object, total: object, shift: object) -> object:
    """total / 2**shift, rounded up, in 64 bits."""

    def emit(_: object, build: ir.IRBuilder, __: object, values: list[ir.Value]) -> ir.Value:
        below = build.ashr(build.neg(values[0]), build.sext(values[1], _WIDE))
        return build.trunc(build.neg(below), ir.IntType(64))

    return types.int64(_INT128, types.int64), emit


plus_product = cast("Callable[[int, int, int], int]", intrinsic(_plus_product))
shifted_up = cast("Callable[[int, int], int]", intrinsic(_shifted_up))


@_uncounted
def nearest(x: float) -> int:
    """The integer nearest to x, if |x| < 2**51. The sum has it in its last bits."""
    return int(np.float64(x + 1.5 * 2.0**52).view(np.int64) - 0x4338_0000_0000_0000)


@_uncounted
def dense_row_score(A: Dense, i: int, state: Integers, shift: int) -> int:
    cells, factors, lead = A
    row, factor, rest = cells[i], factors[i], state[lead:]
    total = plus_product(0, nearest(factor), state[0] if lead else 0)
    for j in range(len(row)):
        total = plus_product(total, nearest(row[j] * factor), rest[j])
    return shifted_up(total, shift)


@register_jitable(inline="always")
def dense_plus_row(B: Dense, i: int, state: Integers) -> Integers:
    cells, factors, lead = B
    row, factor, rest = cells[i], factors[i], state[lead:]
    if lead:
        state[0] += nearest(factor)
    for j in range(len(row)):
        rest[j] += nearest(row[j] * factor)
    return state


@_uncounted
def sparse_row_score(A: Sparse, i: int, state: Integers, shift: int) -> int:
    starts, columns, entries = A
    total = plus_product(0, 0, 0)
    for k in range(starts[i], starts[i + 1]):
        total = plus_product(total, entries[k], state[columns[k]])
    return shifted_up(total, shift)


@register_jitable(inline="always")
def sparse_plus_row(B: Sparse, i: int, state: Integers) -> Integers:
    starts, columns, entries = B
    for k in range(starts[i], starts[i + 1]):
        state[columns[k]] += entries[k]
    return state


@_uncounted
def gram_row_score(A: None, i: int, state: Integers, shift: int) -> int:
    """For the identity matrix and a shift of 0."""
    return int(state[np.uint64(i)])  # unsigned, so that numba does not test for a negative index


@register_jitable(inline="always")
def gram_plus_row(B: Integers, i: int, state: Integers) -> Integers:
    for j in range(len(state)):
        state[j] += B[np.uint64(i), j]
    return state


@register_jitable
def leading_bits(v: Integers, shift: int) -> Shorts:
    """In 16 bits, and padded with zeros to a multiple of 16 entries, as the screen's rows are."""
    short = np.zeros(len(v) + -len(v) % 16, np.int16)
    for j in range(len(v)):
        short[j] = v[j] >> shift
    return short


@_uncounted
def row_dot(C: Shorts, i: int, v: Shorts) -> int:
    """In 32 bits."""
    total = np.int32(0)
    for j in range(len(v)):
        total = np.int32(total + np.int32(C[np.uint64(i), j]) * np.int32(v[j]))
    return int(total)


@_uncounted
def _no_row_dot(C: tuple[()], i: int, v: Shorts) -> int:
    """For an empty tuple, which has no row i. With that for a screen, numba drops the test."""
    return 0


STORAGES = {
    "dense": (dense_row_score, dense_plus_row, row_dot),
    "sparse": (sparse_row_score, sparse_plus_row, _no_row_dot),
    "gram": (gram_row_score, gram_plus_row, _no_row_dot),
}
