"""The arithmetic of the filtered perceptron: its four primitives, and the bounds on its integers.

Compiled code replaces each primitive by one that reads a dense, sparse or Gram matrix as it is
stored, and that promises the value defined here, in 16, 32 or 64 bits.
"""

from typing import TypeAlias

from icontract import require

from certron.verified.claims.oracle import Ints, IntVectors
from certron.verified.gmp import mpq

Cutoffs: TypeAlias = tuple[int, int, int]  # the highest score that is wrong, in doubt, screened
Shifts: TypeAlias = tuple[int, int]  # the bits dropped from a score, and from the screened state


def row_dot(C: IntVectors, i: int, v: Ints) -> int:
    return sum(a * b for a, b in zip(C[i], v, strict=True))


def row_score(A: IntVectors, i: int, state: Ints, shift: int) -> int:
    """A[i]·state / 2**shift. Rounding it up leaves `score <= 0` as it is."""
    return -(-row_dot(A, i, state) // int(2**shift))


def plus_row(B: IntVectors, i: int, state: Ints) -> Ints:
    return tuple(a + b for a, b in zip(state, B[i], strict=True))


def leading_bits(v: Ints, shift: int) -> Ints:
    return tuple(a // 2**shift for a in v)


def largest_entry(v: Ints) -> int:
    """The greatest absolute value, or 0 if there is none."""
    largest = 0
    for a in v:
        largest = max(largest, max(a, -a))
    return largest


def negative_part(v: Ints) -> int:
    """The sum of the sizes of the entries below 0."""
    total = 0
    for a in v:
        total -= min(0, a)
    return total


def rounding_error(terms: int, largest: int, step: int) -> int:
    """The most that a dot product moves when each entry of both vectors is rounded by at most 1.

    The first then has entries of size at most `largest`. The second has at most `terms` that are
    not 0, each of size at most `step`, and its zeros stay 0.
    """
    return terms * (largest + step + 1)


@require(lambda shift: shift >= 0)
def shifted_error(error: int, shift: int) -> int:
    """The error of a `row_score`, if the dot product in it is off by at most `error`."""
    return error if shift == 0 else error // int(2**shift) + 2


def cutoffs(level: mpq, error: int, shifts: Shifts, dropped: int, negative: int) -> Cutoffs:
    """Where to cut scores that are off by at most `error`, so as to compare them with `level`.

    The screen's rows have lost `dropped` bits, and none has a `negative_part` above `negative`.
    """
    shift, cut = shifts
    below, above = int((level - error) // 1), int((level + error) // 1)
    return below // 2**shift, -(-above // 2**shift), above // 2 ** (cut + dropped) + negative


@require(lambda shifts: min(shifts[0], shifts[1]) >= 0)
def fits_machine(
    visits: int, size: int, limit: int, reach: tuple[int, int], shifts: Shifts, cuts: Cutoffs
) -> bool:
    """Whether no integer of `filtered_loop` outgrows its type.

    No entry of the state passes `size`, nor `limit` while it is screened. `reach` bounds the sum
    of the sizes of a row's entries, in A and in C.
    """
    (shift, cut), (low, high, clear) = shifts, cuts
    short = limit // 2**cut + 1
    return (
        max(visits, size, limit, abs(low), abs(high), abs(clear)) < 2**62
        and max(shift, cut) < 64
        and reach[0] * size < 2**62 * 2**shift
        and short < 2**15
        and reach[1] * short < 2**31
    )
