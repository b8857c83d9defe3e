"""The compiled loops. They act on a sign only when a rigorous bound leaves no doubt about it.

With u = 2**-53, a cell's double is within 2u |x| + 2**-1074 of the cell, and `drift[j]` bounds the
distance of `weights[j]` from the exact weight. The rows are `Packed`, with the weight of the
leading entry last. Its cell is `lead`: 1, or 0 if there is none. While that weight has no drift it
is a small integer, and so never gains any. Overflow gives an infinite bound or a NaN, and so doubt.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from certron._cone.compilation import compiled
from certron._support import Floats, Signs
from certron.training._ledger import Counts
from certron.training._simd import Shorts, dot_row, helper

RIGHT, DOUBT, WRONG = 1, 0, -1

CODE_LENGTH = 32_000.0  # of a row or the weights as 16-bit integers

Pause: TypeAlias = tuple[int, int, int, bool]  # next visit, mistakes, looks, stopped in doubt


class LoopState(NamedTuple):
    """What the loops read and write. A score smaller in size than `tie_below` is exactly 0."""

    cells: Floats
    flips: Signs
    lead: float
    tie_below: float
    weights: Floats
    drift: Floats
    counts: Counts
    log: Counts


@helper
def judge_row(state: LoopState, i: int) -> int:
    """Row i's verdict in doubles.

    Rounding the cells and the sum of m terms moves the score by less than (m + 2) u Σ|w||x|, and
    drift by Σ drift |x|. The bound has twice that or more, which covers its own rounding. The two
    tiny terms cover cells and products that underflow.
    """
    cells, weights, drift = state.cells, state.weights, state.drift
    d = cells.shape[1]
    slack = (d + 4) * 2.0**-51
    score = weights[d] * state.lead
    bound = (2 * drift[d] + slack * abs(weights[d])) * state.lead + 2.0**-900
    for j in range(d):
        score += weights[j] * cells[i, j]
        bound += (2 * drift[j] + slack * abs(weights[j])) * (abs(cells[i, j]) + 2.0**-500)
    score *= state.flips[i]
    if bound < abs(score) < np.inf:
        return RIGHT if score > 0 else WRONG
    return WRONG if abs(score) + bound < state.tie_below else DOUBT


@helper
def _update(state: LoopState, i: int) -> None:
    """Add row i. That errs by less than 2u |step| + u |sum|, and drift gains 8u."""
    cells, weights, drift = state.cells, state.weights, state.drift
    d = cells.shape[1]
    signed = float(state.flips[i])
    for j in range(d):
        step = signed * cells[i, j]
        weights[j] += step
        drift[j] += 2.0**-50 * (abs(step) + abs(weights[j])) + 2.0**-500
    weights[d] += signed * state.lead
    if drift[d]:
        drift[d] += 2.0**-50 * abs(weights[d])
    state.counts[i] += 1


@helper
def _encode_weights(state: LoopState, code: Shorts) -> float:
    """Round the weights to `code`. A row whose product with it passes the result is right.

    Both vectors were scaled to length at most L and then moved by at most r in rounding, and drift
    moves the weights by e more. By Cauchy-Schwarz, that changes their product by less than
    (L + r)(2r + e), and no partial sum passes (L + r)² < 2**31.
    """
    weights, drift = state.weights, state.drift
    square = drifted = 0.0
    for j in range(len(weights)):
        square += weights[j] * weights[j]
        drifted += drift[j]
    if not 2.0**-400 < square < 2.0**400:
        return np.inf
    scale = CODE_LENGTH / np.sqrt(square)
    for j in range(len(weights)):
        code[0, j] = np.int32(np.rint(weights[j] * scale))
    r = 0.51 * np.sqrt(len(weights))
    return float((CODE_LENGTH + r) * (2 * r + 2 * drifted * scale))


@compiled
def encode_rows(state: LoopState, codes: Shorts, start: int, stop: int) -> None:
    """Round rows z, scaled to CODE_LENGTH. One of extreme length stays 0, which passes nothing."""
    cells = state.cells
    d = cells.shape[1]
    for i in range(start, stop):
        square = _square(cells, i) + state.lead
        if 2.0**-400 < square < 2.0**400:
            scale = state.flips[i] * CODE_LENGTH / np.sqrt(square)
            for j in range(d):
                codes[i, j] = np.int32(np.rint(cells[i, j] * scale))
            codes[i, d] = np.int32(np.rint(state.lead * scale))


@helper
def _square(cells: Floats, i: int) -> float:
    total = 0.0
    for j in range(cells.shape[1]):
        total += cells[i, j] * cells[i, j]
    return total


@compiled
def stream(
    state: LoopState, codes: Shorts, code: Shorts, visit: int, last: int, stop: int, allowed: int
) -> Pause:
    """Visit rows in turn, and look at those that their codes, if there are any, do not clear."""
    n = len(state.flips)
    i, end = visit % n, min(stop, last + 1 + n)
    mistakes = looks = 0
    coded = len(codes) > 0
    threshold = _encode_weights(state, code) if coded else np.inf
    while visit < end and looks < allowed:
        if not (coded and dot_row(codes, i, code) > threshold):
            looks += 1
            verdict = judge_row(state, i)
            if verdict == DOUBT:
                return visit, mistakes, looks, True
            if verdict == WRONG:
                _update(state, i)
                state.log[mistakes] = visit
                mistakes += 1
                end = min(stop, visit + 1 + n)
                if coded:
                    threshold = _encode_weights(state, code)
        visit += 1
        i = i + 1 if i + 1 < n else 0
    return visit, mistakes, looks, False
