"""The fifth layer: the perceptron on rounded integers, which stops where a sign is in doubt.

Row i scores A[i]·state, and a mistake on it adds B[i] to the state. For dense or sparse rows, A and
B are the rounded rows and the state is the rounded weights. For the Gram matrix B, the state is the
scores and A is the identity. C, unless it is empty, is a *screen*: the leading bits of A, from
which most rows are seen to be right. `filtered_loop` is what numba compiles for `certron.train`.
"""

from typing import TypeAlias

from icontract import ensure, require

from certron.verified.claims.oracle import Ints, IntVectors, Vectors
from certron.verified.definitions import fits, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact, typed
from certron.verified.layers import MCE
from certron.verified.learners.integer_rows import (
    Cutoffs,
    Shifts,
    cutoffs,
    largest_entry,
    leading_bits,
    negative_part,
    plus_row,
    rounding_error,
    row_dot,
    row_score,
)
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot

Limits: TypeAlias = tuple[int, int, int]  # on the epochs, the mistakes, and a screened entry's size
Pause: TypeAlias = tuple[Ints, Ints, int, bool]  # mistakes; state; next visit; if it is in doubt


@typed
@require(lambda n, start, shifts: n > 0 and min(start, shifts[0], shifts[1]) >= 0)
@require(lambda n, A, B, C: len(A) == n and len(B) == n and (len(C) == n or len(C) == 0))
@require(lambda A, B, C, state: all(len(row) == len(state) for row in A + B + C))
def filtered_loop(
    n: int,
    A: IntVectors,
    B: IntVectors,
    C: IntVectors,
    state: Ints,
    start: int,
    limits: Limits,
    shifts: Shifts,
    cuts: Cutoffs,
) -> Pause:
    """Go from visit `start` until a doubt, a limit or a clean epoch. Visit t is to row t mod n."""
    (E, allowed, limit), (shift, cut), (low, high, clear) = limits, shifts, cuts
    short = leading_bits(state, cut)
    bar = clear + negative_part(short)
    mistakes: list[int] = []
    for epoch in range(start // n, E):
        before = len(mistakes)
        for i in range(max(0, start - epoch * n), n):
            if len(C) > 0 and row_dot(C, i, short) > bar:
                continue
            score = row_score(A, i, state, shift)
            if score > high:
                continue
            if score > low:
                return tuple(mistakes), state, epoch * n + i, True
            state = plus_row(B, i, state)
            mistakes.append(epoch * n + i)
            if len(mistakes) >= allowed or (len(C) > 0 and largest_entry(state) > limit):
                return tuple(mistakes), state, epoch * n + i + 1, False
            if len(C) > 0:
                short = leading_bits(state, cut)
                bar = clear + negative_part(short)
        if len(mistakes) == before:
            return tuple(mistakes), state, epoch * n + n, False
    return tuple(mistakes), state, E * n, False


def exact_visit(w: Vector, z: Vector, threshold: mpq) -> Vector | None:
    """The new weights if the row z is a mistake, and otherwise None."""
    return add(w, z) if dot(w, z) <= threshold else None


def _scaled(v: Vector, bits: int) -> Ints:
    return tuple(int(a * 2**bits // 1) for a in v)


def _sure_visits(E: int, Z: Vectors, w: Vector, threshold: mpq, bits: int, start: int) -> Pause:
    """Round the rows and the weights to so many bits after the point, and run the loop on them."""
    A, state, shifts = tuple(_scaled(z, bits) for z in Z), _scaled(w, bits), (bits, bits // 2)
    C = tuple(leading_bits(row, bits // 2) for row in A)
    step, largest = largest_entry(tuple(largest_entry(row) for row in A)), largest_entry(state)
    error = rounding_error(len(w), largest, step) + len(Z) * rounding_error(len(w), step, step)
    negative = largest_entry(tuple(negative_part(row) for row in C))
    cuts = cutoffs(threshold * 2**bits * 2**bits, error, shifts, bits // 2, negative)
    return filtered_loop(len(Z), A, A, C, state, start, (E, len(Z), largest + step), shifts, cuts)


def filtered_visits(E: int, Z: Vectors, w: Vector, threshold: mpq, bits: int) -> Ints:
    """The visits of E epochs that are mistakes. Wherever the loop stops, one is made exactly."""
    mistakes: list[int] = []
    visit = 0
    for _ in range(E * len(Z)):
        if visit < E * len(Z):
            found, _, visit, _ = _sure_visits(E, Z, w, threshold, bits, visit)
            for t in found:
                w = add(w, Z[t % len(Z)])
            mistakes.extend(found)
        if visit < E * len(Z):
            updated = exact_visit(w, Z[visit % len(Z)], threshold)
            if updated is not None:
                w = updated
                mistakes.append(visit)
            visit += 1
    return tuple(mistakes)


@exact
@require(lambda E, bits: E >= 0 and bits >= 0)
@require(fits)
@ensure(lambda E, T, w, result: result == MCE(E, T, w), "filtered_MCE_eq_MCE")
def filtered_MCE(E: int, T: TrainingSet, w: Vector, bits: int) -> TrainingSet:
    """The mistakes of the first E epochs, however few `bits` the rounded numbers keep."""
    Z = tuple(signed(x, label) for x, label in T)
    return tuple(T[t % len(T)] for t in filtered_visits(E, Z, w, mpq(0), bits))
