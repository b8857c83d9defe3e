"""Strict separability, decided: a separator or a witness (Gordan), and never "unknown"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from certron._cone._basis import preconditioned
from certron._cone._newton import WIDE, near_balance
from certron._cone._search import Guess, exact_search, float_search, some_wrong
from certron._cone.algebra import Sparse, widened
from certron._cone.descent import descent
from certron._cone.rounding import on_few_columns, round_exact, round_floats
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._support import Indices, Vector, mpq, sample_rows


@dataclass(frozen=True)
class Separator:
    """Integer weights with w·z > 0 on every row."""

    weights: Vector


@dataclass(frozen=True)
class Witness:
    """Positive integers λ by row, with Σ λ z = 0."""

    multipliers: Sparse


def decide(rows: SearchRows) -> Separator | Witness:
    """A separator, or a witness of at most `rows.width + 1` rows."""
    if not len(rows):
        return Separator((mpq(0),) * rows.width)
    with np.errstate(all="ignore"):
        return separate_or_confirm(Subspace.of(rows), partial(witness_on, rows), few_columns=False)


def witness_among(rows: SearchRows, tied: Iterable[int]) -> Witness:
    """A witness on some of these rows, which are known to hold one."""
    listed = np.fromiter(tied, np.intp)
    part = rows.take(listed)
    found = decide(part.select(part.filled_columns()).dense())
    assert isinstance(found, Witness)
    return Witness({int(listed[k]): weight for k, weight in found.multipliers.items()})


def witness_on(
    rows: SearchRows, support: Sequence[int], balance: Sparse | None = None
) -> Witness | None:
    """Exact multipliers for the rows of a floating-point witness, by one linear solve.

    List the heaviest rows first. The rows of a `balance` may help, and are then in the answer.
    None means only that this solve gave no witness: `decide(rows.take(...))` settles whether the
    rows hold another.
    """
    if not len(support):
        return None
    guess = dict.fromkeys(support[1:], mpq(0)) | {support[0]: mpq(1)}
    return Witness(found) if (found := widened(rows, balance or {}, guess)) else None


def separate_or_confirm(
    space: Subspace, confirm: Callable[[list[int]], Witness | None], *, few_columns: bool
) -> Separator | Witness:
    """Weights that separate the space, or what `confirm` makes of the rows of a witness.

    `confirm` may refuse rows that floats suggest, but not those of a true, minimal witness.
    """
    guess = float_guess(space)
    if weights := rounded_separator(space, guess, few_columns=few_columns):
        return Separator(weights)
    if guess.support and (witness := confirm(guess.support)):
        return witness
    if found := _along_finer_axes(space, guess.pool, confirm):
        return found
    u, support = exact_search(space, None, guess.support)
    if u is not None:
        return Separator(round_exact(space, u))
    witness = confirm(support)
    assert witness is not None
    return witness


def _along_finer_axes(
    space: Subspace, pool: Indices, confirm: Callable[[list[int]], Witness | None]
) -> Separator | Witness | None:
    """Search in doubles again, where columns that are dependent up to rounding have defeated them.

    Only the pool is read exactly. A separator for it is tried on the other rows, which may join it.
    """
    while space.is_whole and (fine := preconditioned(space, pool)):
        guess = float_search(fine, None)
        if not (weights := rounded_separator(fine, guess, few_columns=False)):
            return confirm(pool[guess.support].tolist()) if guess.support else None
        if not len(wrong := some_wrong(space.rows, weights, least_sign=1)):
            return Separator(weights)
        pool = np.union1d(pool, wrong[sample_rows(len(wrong), len(pool))])
    return None


def float_guess(space: Subspace) -> Guess:
    """A separator, or rows among which there seems to be a witness.

    The active-set method takes a step for each column, so on wide rows a descent is tried first.
    """
    every = np.arange(len(space))
    if 20 < len(space) <= space.width:  # a separator is then usual, and near
        for point, scores in islice(descent(space.floats(every)[0]), 100):
            if scores.min() > 1:
                return Guess(point, [], every)
    suits_newton = WIDE <= space.width < len(space) and space.is_short
    u = near_balance(space.floats(every)[0]).separator if suits_newton else None
    return float_search(space, None) if u is None else Guess(u, [], every)


def rounded_separator(space: Subspace, guess: Guess, *, few_columns: bool) -> Vector | None:
    """Exact weights near the guess that separate the space, if rounding finds any."""
    if guess.u is None:
        return None
    weights = on_few_columns(space, guess.u, guess.pool) if few_columns else None
    return weights or round_floats(space, guess.u)
