"""Strict separability, decided: a separator or a witness (Gordan), and never "unknown"."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Vector
from certron.separation._algebra import Sparse, dependence
from certron.separation._search import Guess, exact_search, float_search, least_squares
from certron.separation._short import on_few_columns, round_exact, round_floats
from certron.separation._view import View
from certron.verified.gmp import mpq

Evidence = TypeVar("Evidence")


def decide(rows: Examples) -> Vector | Sparse:
    """Integer weights with every w·z > 0 (a tuple), or a witness (a dict of row: λ).

    A witness has Σ λ z = 0 with positive integers λ, on at most `rows.width + 1` rows.
    """
    if not len(rows):
        return (mpq(0),) * rows.width
    with np.errstate(all="ignore"):
        return settle(View.of(rows), lambda support: witness_on(rows, support), sparse=False)


def witness_on(rows: Examples, support: Sequence[int]) -> Sparse | None:
    """Exact multipliers for the rows of a floating-point witness, by one linear solve.

    List the heaviest rows first. None means only that the first dependence among them is no
    witness: `decide(rows.take(...))` settles whether they hold another.
    """
    found = dependence(rows, support) if len(support) else None
    return found if found and min(found.values()) > 0 else None


def settle(
    view: View, confirm: Callable[[list[int]], Evidence | None], *, sparse: bool
) -> Vector | Evidence:
    """Weights that separate the view, or what `confirm` makes of the rows of a witness.

    `confirm` may refuse rows that floats suggest, but not those of a true, minimal witness.
    """
    guess = _guess(view)
    if guess.u is not None:
        weights = on_few_columns(view, guess.u, guess.pool) if sparse else None
        if weights := weights or round_floats(view, guess.u):
            return weights
    if guess.support and (evidence := confirm(guess.support)):
        return evidence
    found = exact_search(view, None, guess.support)
    if isinstance(found, tuple):
        return round_exact(view, found)
    evidence = confirm(found)
    assert evidence is not None
    return evidence


def _guess(view: View) -> Guess:
    if 20 < len(view) <= view.width and (u := least_squares(view)) is not None:
        return Guess(u, [], np.arange(len(view)))
    return float_search(view, None)
