"""All the arithmetic that a check takes on trust. Each promise is tested against plain rationals.

A double *stands for* a number if it is off by at most 2**-50 of its size, plus 2**-1000. That
allows for a few roundings in any mode, and for underflow that is flushed to zero.
"""

from math import frexp, inf

import numpy as np

from certron._support import Floats, Indices, Integers, Signs
from certron._support.arrays import largest_integer


def round_in_place(values: Floats, bits: int, size: float = 0.0) -> int | None:
    """Overwrite doubles with integers, each within 2 of 2**k times the number that it stood for.

    Gives k, or None if a double is not finite. With `bits` up to 49, no integer reaches 2**bits in
    size, and nor does `size` times 2**k.
    """
    high, low = values.max(initial=size), values.min(initial=0)
    if not (high < inf and low > -inf):
        return None
    k = min(bits - frexp(max(high, -low))[1], 900)
    values *= 2.0**k
    np.trunc(values, out=values)
    return k


def rounded_sums(terms: Floats, constant: float) -> tuple[Floats, int] | None:
    """Each row's exact sum with the constant, once all are rounded by `round_in_place`, and k."""
    count = terms.shape[1] + 1
    k = round_in_place(terms, min(49, 52 - count.bit_length()), abs(constant))
    return None if k is None else (terms @ np.ones(count - 1) + int(constant * 2.0**k), k)


def rounded_entry_sums(terms: Floats, starts: Integers) -> tuple[Floats, int] | None:
    """Each row's exact sum of rounded terms, and k. Row i has terms[starts[i] : starts[i + 1]]."""
    counts = np.diff(starts)
    k = round_in_place(terms, min(49, 52 - int(counts.max(initial=0)).bit_length()))
    if k is None:
        return None
    sums = np.zeros(len(counts))
    sums[counts > 0] = np.add.reduceat(terms, starts[:-1][counts > 0])
    return sums, k


def beyond(integers: Floats, low: int, high: int) -> Signs:
    """1 for each integer above `high`, -1 below `low`, and else 0. They are below 2**53 in size."""
    low, high = (max(-(2**53), min(limit, 2**53)) for limit in (low, high))
    return (integers > high).view(np.int8) - (integers < low).view(np.int8)


def products(us: Integers, vs: Integers) -> Integers:
    """u·v for each u and each v, exactly: in a type that no partial sum can outgrow."""
    reach = largest_integer(us) * largest_integer(vs) * max(1, us.shape[1])
    if reach < 2**53:
        return np.asarray(us.astype(np.float64) @ vs.astype(np.float64).T, dtype=np.int64)
    kind = np.int64 if reach < 2**63 else object
    return np.asarray(us.astype(kind) @ vs.astype(kind).T)


def grouped_products(us: Integers, vs: Integers, groups: Integers, count: int) -> Integers:
    """For each of `count` groups, the exact sum of us[k] · vs[k] over the k that are in it."""
    sums = np.zeros(
        count, np.int64 if largest_integer(us) * largest_integer(vs) * len(us) < 2**63 else object
    )
    np.add.at(sums, groups, us.astype(sums.dtype) * vs.astype(sums.dtype))
    return sums


def running_sums(start: Integers, steps: Integers) -> Integers:
    """`start` plus the first step, plus the first two steps, and so on, exactly."""
    kind = (
        np.int64 if largest_integer(start) + largest_integer(steps) * len(steps) < 2**63 else object
    )
    return np.asarray(start.astype(kind) + np.cumsum(steps.astype(kind, copy=False), axis=0))


def short_decimals(doubles: Floats) -> tuple[Integers, int] | None:
    """(N, k) such that N / 10**k is each double's shortest decimal, if N can stay below 10**15.

    Two decimals of at most 15 digits never share a double. So one that rounds to it is the one.
    """
    first = short_decimals(doubles.ravel()[:100]) if doubles.size > 100 else (doubles, 0)
    for k in range(first[1], 23) if first else ():  # 10**22 is a double
        with np.errstate(over="ignore"):
            whole = np.rint(doubles * 10.0**k)
        if not max(whole.max(initial=0), -whole.min(initial=0)) < 1e15:
            break
        if np.array_equal(whole / 10.0**k, doubles):
            return whole.astype(np.int64), k
    return None


def equal_rows(keys: Floats) -> tuple[Indices, Indices]:
    """The first of each group of equal rows, and each row's group, in an order set by the keys."""
    keys = np.add(keys, 0.0, order="C")  # without -0.0, equal doubles have equal bytes
    as_bytes = keys.view(np.dtype((np.void, keys.itemsize * keys.shape[1]))).ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True)[1:]
