"""Three loops that numba does not vectorise well by itself, written as portable LLVM vectors.

Rows are whole groups of LANES entries. Nothing checks bounds: the caller pads its arrays.
"""

from collections.abc import Callable, Sequence
from typing import ParamSpec, Protocol, TypeAlias, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import Signature
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

LANES = 16
WINDOW = 32

P = ParamSpec("P")
R = TypeVar("R")
Shorts: TypeAlias = NDArray[np.int16]
Words: TypeAlias = NDArray[np.int32]


class ArrayStruct(Protocol):
    data: ir.Value
    shape: ir.Value


class Context(Protocol):
    """What is used of numba's target context."""

    def get_data_type(self, kind: object, /) -> ir.Type: ...
    def make_array(
        self, kind: types.Array, /
    ) -> Callable[[object, object, ir.Value], ArrayStruct]: ...


Emitter: TypeAlias = Callable[
    [Context, ir.IRBuilder, Signature, Sequence[ir.Value]], ir.Value | None
]

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """A part of a compiled loop. To vectorise, its sums go in any order: bounds must allow that."""
    return register_jitable(fastmath={"reassoc", "contract"}, error_model="numpy")(function)


def _groups(
    context: Context, build: ir.IRBuilder, kind: types.Array, array: ir.Value, row: ir.Value
) -> tuple[ir.Value, ir.Value]:
    """A pointer to the first group of a row of a C-ordered table, and the row's count of groups."""
    table = context.make_array(kind)(context, build, array)
    count = build.udiv(build.extract_value(table.shape, 1), _INT64(LANES))
    group = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return build.gep(build.bitcast(table.data, group.as_pointer()), [build.mul(row, count)]), count


def _lanes(build: ir.IRBuilder, vector: ir.Value, lanes: Sequence[int]) -> ir.Value:
    order = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return build.shuffle_vector(vector, vector, order)


def _dot_row(
    _: object, table: types.Array, row: object, vector: types.Array
) -> tuple[Signature, Emitter]:
    def emit(
        context: Context, build: ir.IRBuilder, _: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        left, count = _groups(context, build, table, values[0], values[1])
        right = _groups(context, build, vector, values[2], _INT64(0))[0]
        wide, half = ir.VectorType(_INT32, LANES), LANES // 2
        with build.goto_entry_block():
            total = build.alloca(ir.VectorType(_INT32, half))
        build.store(ir.Constant(ir.VectorType(_INT32, half), None), total)
        with cgutils.for_range(build, count) as loop:
            a, b = (build.load(build.gep(p, [loop.index]), align=2) for p in (left, right))
            products = build.mul(build.sext(a, wide), build.sext(b, wide))
            even, odd = (_lanes(build, products, range(k, LANES, 2)) for k in (0, 1))
            build.store(build.add(build.load(total), build.add(even, odd)), total)
        sums = build.load(total)
        while half := half // 2:
            low, high = (_lanes(build, sums, range(k, k + half)) for k in (0, half))
            sums = build.add(low, high)
        return build.extract_element(sums, _INT32(0))

    return types.int32(table, types.int64, vector), emit


def _add_row(
    _: object, vector: types.Array, table: types.Array, row: object
) -> tuple[Signature, Emitter]:
    def emit(
        context: Context, build: ir.IRBuilder, _: Signature, values: Sequence[ir.Value]
    ) -> None:
        target = _groups(context, build, vector, values[0], _INT64(0))[0]
        source, count = _groups(context, build, table, values[1], values[2])
        with cgutils.for_range(build, count) as loop:
            into, other = (build.gep(p, [loop.index]) for p in (target, source))
            total = build.add(build.load(into, align=4), build.load(other, align=4))
            build.store(total, into, align=4)

    return types.void(vector, table, types.int64), emit


def _low_sums(
    _: object, vector: types.Array, table: types.Array, row: object, start: object, limit: object
) -> tuple[Signature, Emitter]:
    def emit(
        context: Context, build: ir.IRBuilder, _: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        def window(kind: types.Array, array: ir.Value, row: ir.Value) -> ir.Value:
            first = build.bitcast(_groups(context, build, kind, array, row)[0], _INT32.as_pointer())
            pointer = ir.VectorType(_INT32, WINDOW).as_pointer()
            return build.load(build.bitcast(build.gep(first, [values[3]]), pointer), align=4)

        sums = build.add(window(vector, values[0], _INT64(0)), window(table, values[1], values[2]))
        limits = _lanes(build, build.insert_element(sums, values[4], _INT32(0)), [0] * WINDOW)
        low = build.icmp_signed("<", sums, limits)
        return build.zext(build.bitcast(low, ir.IntType(WINDOW)), _INT64)

    return types.int64(vector, table, types.int64, types.int64, types.int32), emit


# A vector is a table of one row.
dot_row = cast("Callable[[Shorts, int, Shorts], int]", intrinsic(_dot_row))
"""table[row] · vector, in 32 bits."""
add_row = cast("Callable[[Words, Words, int], None]", intrinsic(_add_row))
"""vector += table[row]."""
low_sums = cast("Callable[[Words, Words, int, int, int], int]", intrinsic(_low_sums))
"""For k < WINDOW, bit k is set if entry `start` + k of vector + table[row] is below `limit`."""
lowest_bit = cast("Callable[[int], int]", trailing_zeros)
