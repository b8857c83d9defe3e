"""The search along a line, in floating point. `certron.verified.line_search` is its reference.

A point of a line is (1 - |u|) w + u d with -1 < u < 1. That is a positive multiple of w + t d with
t = u / (1 - |u|), so it makes the same errors, and the two unbounded gaps get a middle too.
"""

from math import sqrt

import numpy as np

from certron._cone.compilation import Loop
from certron._support import Floats, Indices
from certron.zero_one._vectors import dot, move

NOISE = 2.0**-43  # scores of unit vectors, and gaps, below this are taken for rounding errors


def sweep(
    scores: Floats, deltas: Floats, sizes: Floats, slack: float, at: Floats
) -> tuple[Indices, float]:
    """The crossings around all points within `slack` of the best, sorted, and the error before.

    `at` receives each row's crossing u. A row turns wrong there if its delta is negative, and
    right otherwise. A histogram gives the error at the ends of each bucket and a bound inside it,
    so only the stretch of buckets that can hold the best point is sorted.
    """
    n = len(scores)
    half = min(n // 8 + 1, 2048)
    shift = half + 0.3183  # keeps the ends of buckets off the simple fractions, where rows tie
    slots = np.empty(n, dtype=np.uint32)  # twice the bucket, plus 1 for a row that turns wrong
    for i in range(n):
        falls, reach = deltas[i] < 0, abs(scores[i]) + abs(deltas[i])
        u = -scores[i] / reach if NOISE < reach < np.inf else 1.0  # a NaN would index nowhere
        at[i] = -u if falls else u
        slots[i] = 2 * np.int32(at[i] * half + shift) + falls
    turns = np.zeros(4 * half + 2)
    for i in range(n):
        turns[slots[i]] += sizes[i]
    start, level, best = 0.0, 0.0, np.inf  # levels are errors less the error at the far left
    for bucket in range(2 * half):
        start += turns[2 * bucket]
        level += turns[2 * bucket + 1] - turns[2 * bucket]
        best = min(best, level)
    start += turns[4 * half]
    level, first, last = 0.0, -1, -1
    for bucket in range(2 * half + 1):
        if level - turns[2 * bucket] <= best + slack:
            if first < 0:
                first, start = bucket, start + level
            last = bucket
        level += turns[2 * bucket + 1] - turns[2 * bucket]
    rows, count = np.empty(n, dtype=np.intp), 0
    for i in range(n):
        rows[np.uint64(count)] = i
        count += int(slots[i] >= 2 * first) & int(slots[i] <= 2 * last + 1)
    return merge_sort(rows[:count], at), start


def merge_sort(rows: Indices, keys: Floats) -> Indices:
    """`rows` in the order of their keys. numba's own sort takes seconds to compile."""
    count, run = len(rows), 1
    merged = np.empty(count, dtype=np.intp)
    while run < count:
        for begin in range(0, count, 2 * run):
            left, right = begin, min(begin + run, count)
            middle, end = right, min(right + run, count)
            for k in range(begin, end):
                a, b = rows[np.uint64(left)], rows[np.uint64(min(right, end - 1))]
                in_order = keys[np.uint64(a)] <= keys[np.uint64(b)]
                from_left = int((right == end) | ((left < middle) & in_order))
                merged[np.uint64(k)] = b + (a - b) * from_left
                left, right = left + from_left, right + 1 - from_left
        rows, merged, run = merged, rows, 2 * run
    return rows


def _descend(
    w: Floats, scores: Floats, directions: Floats, deltas: Floats, sizes: Floats, error: float
) -> int:
    """Step along each unit direction in turn, and return the number of steps taken.

    w has length 1 or 0, and `error` is its error. Of the best gaps the widest is taken. It returns
    early at error 0, and when cancellation has cost `scores` too many digits.
    """
    at = np.empty(len(scores))
    drift = 1.0
    for k in range(len(directions)):
        delta = deltas[k]
        rows, level = sweep(scores, delta, sizes, 0.0, at)
        low, widest, u = -1.0, 0.0, 0.0
        for position in range(len(rows) + 1):
            high = at[rows[position]] if position < len(rows) else 1.0
            gap = high - low
            if gap > NOISE and (level < error or (level == error and gap > widest)):
                error, widest, u = level, gap, (low + high) / 2
            if position < len(rows):
                i = rows[position]
                low, level = high, level + (sizes[i] if delta[i] < 0 else -sizes[i])
        move(w, directions[k], 1 - abs(u), u)
        length = sqrt(dot(w, w))
        if length > 0:
            move(w, w, 1 / length, 0.0)
            move(scores, delta, (1 - abs(u)) / length, u / length)
            drift = max(1.0, drift * (1 - abs(u)) / length)
        if error == 0 or drift > 16:
            return k + 1
    return len(directions)


descend = Loop(_descend, sweep, merge_sort, dot, move)
