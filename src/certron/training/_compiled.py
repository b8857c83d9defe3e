"""`filtered_loop` under numba: its own code object, with the primitives of one storage."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from inspect import unwrap
from types import FunctionType
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from certron._cone.compilation import compiled
from certron._support import Indices, Integers
from certron._support.progress import run_interruptibly
from certron.verified.learners.filtered import filtered_loop
from certron.verified.learners.integer_rows import (
    largest_entry,
    leading_bits,
    negative_part,
    plus_row,
    row_score,
)

Storage: TypeAlias = Literal["dense", "sparse", "gram"]


class Code(NamedTuple):
    loop: Callable[..., tuple[Integers, Integers, int, bool]]
    scores: Callable[[Any, Indices, Integers, int], Integers]
    gram: Callable[[Any, Any, int, int, int], Integers]
    screen: Callable[[Any, Integers, int, int], tuple[int, int]]


def rebound(function: Callable[..., Any], **names: object) -> Callable[..., Any]:
    """A function's own code, without its contracts, and with these values for its global names."""
    return FunctionType(unwrap(function).__code__, {"__name__": __name__, **names})


@cache
def code_for(storage: Storage) -> Code:
    """numba has no tuple of unknown length, so an array stands in for one."""
    primitives = run_interruptibly(partial(import_module, "certron.training._primitives"))
    score, plus, dot = primitives.STORAGES[storage]
    names = {"row_score": score, "plus_row": plus, "row_dot": dot}
    names |= {"leading_bits": primitives.leading_bits, "tuple": np.asarray, "np": np}
    helpers = {"largest_entry": largest_entry, "negative_part": negative_part}
    functions = (rebound(f, **names, **helpers) for f in (filtered_loop, _scores, _gram, _screen))
    return Code(*(compiled(function, *helpers.values()) for function in functions))


def _scores(A: Any, rows: Indices, state: Any, shift: int) -> Integers:
    scores = np.empty(len(rows), np.int64)
    for k in range(len(rows)):
        scores[k] = row_score(A, rows[k], state, shift)
    return scores


def _gram(A: Any, B: Any, n: int, width: int, shift: int) -> Integers:
    """Row i has the scores of the state B[i], and then zeros up to a whole vector of four."""
    G = np.zeros((n, n + -n % 4), np.int64)
    for i in range(n):
        zeros: Any = np.zeros(width, np.int64)
        state = plus_row(B, i, zeros)
        for j in range(n):
            G[i, j] = row_score(A, j, state, shift)
    return G


def _screen(A: Any, C: Integers, width: int, dropped: int) -> tuple[int, int]:
    """Fill C with A's leading bits. Gives a row's greatest sum of sizes, and `negative_part`."""
    reach = negative = 0
    for i in range(len(C)):
        zeros: Any = np.zeros(width, np.int64)
        short, size = leading_bits(plus_row(A, i, zeros), dropped), 0
        for j in range(len(short)):
            C[i, j] = short[j]
            size += max(short[j], -short[j])
        reach, negative = max(reach, size), max(negative, negative_part(short))
    return reach, negative
