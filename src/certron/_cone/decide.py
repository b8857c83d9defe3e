"""Strict separability, decided: a separator or a witness (Gordan), and never "unknown"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from certron._cone._basis import preconditioned
from certron._cone._search import Guess, exact_search, float_search, least_squares, some_wrong
from certron._cone.algebra import Sparse, dependence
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


def witness_on(rows: SearchRows, support: Sequence[int]) -> Witness | None:
    """Exact multipliers for the rows of a floating-point witness, by one linear solve.

    List the heaviest rows first. None means only that the first dependence among them is no
    witness: `decide(rows.take(...))` settles whether they hold another.
    """
    found = dependence(rows, support) if len(support) else None
    return Witness(found) if found and min(found.values()) > 0 else None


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
    wide = least_squares(space) if 20 < len(space) <= space.width else None
    return float_search(space, None) if wide is None else Guess(wide, [], np.arange(len(space)))


def rounded_separator(space: Subspace, guess: Guess, *, few_columns: bool) -> Vector | None:
    """Exact weights near the guess that separate the space, if rounding finds any."""
    if guess.u is None:
        return None
    weights = on_few_columns(space, guess.u, guess.pool) if few_columns else None
    return weights or round_floats(space, guess.u)
