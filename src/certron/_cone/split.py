"""Which rows are separated and which are tied, without an exact solve where that can be avoided.

Newton's method balances a pool of rows. Every row in their span is tied. The others are searched
among the weights that score 0 on that span: either they separate, or some of them join the pool.
What this cannot settle goes the exact way of `separated_rows`.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import sqrt

import numpy as np

from certron._cone._basis import Basis, basis_of
from certron._cone._newton import WIDE, Balance, gram_of, near_balance
from certron._cone._search import Guess
from certron._cone.algebra import Sparse, dense, random_mix, widened
from certron._cone.decide import Separator, float_guess, rounded_separator
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import Split, split_exactly
from certron._cone.subspace import Subspace
from certron._kernel.claims import Overlap, Terms
from certron._support import Floats, Indices, Vector, mpq, rational, sample_rows

SMALL = 1000  # cells. So few have an exact balance as soon, and a reader can check that by hand


def split_rows(rows: SearchRows) -> Separator | Split:
    """A separator on few columns, or the claim that says which rows are separated."""
    is_small = len(rows) * rows.width <= SMALL
    return (None if is_small else split_in_doubles(rows)) or split_exactly(rows)


@np.errstate(all="ignore")
def split_in_doubles(rows: SearchRows) -> Separator | Split | None:
    """Split the rows in doubles, or give None. Only the kernel can tell if the answer is right."""
    if 0 < rows.width < len(rows):
        with suppress(np.linalg.LinAlgError):
            return _split(Subspace.of(rows))
    return None


@dataclass(frozen=True)
class _BalancedRows:
    """Rows that balance, with a multiplier for each once it is divided by its size."""

    rows: Indices
    multipliers: Floats
    sizes: Floats
    basis: Basis


def _split(space: Subspace) -> Separator | Split | None:
    """Each round must find tied rows of a higher rank than the last, so the rounds end."""
    pool, last_rank = _first_pool(space), None
    while True:
        cells, sizes = space.floats(pool)
        balance = near_balance(cells)
        filled_columns = np.count_nonzero(cells[balance.kept[:100]].any(axis=0))
        if 0 < 2 * len(balance.kept) < filled_columns:
            # So few rows have long normals, and a short exact balance.
            exact = widened(space.rows, {}, balance.rounded(pool, sizes))
            return split_exactly(space.rows, exact)
        ties = _ties(space, pool, cells, sizes, balance)
        rank = len(ties.basis.axes) if ties else -1  # rows of zeros are ties of rank 0
        if last_rank is not None and rank <= last_rank:
            return None
        last_rank = rank
        outside, rest = np.arange(len(space)), space
        if ties:
            normals = list(ties.basis.normals.values())
            if not len(outside := _off_span(space.rows, ties.rows, normals)):
                return _claim(ties, outside, dense({}, space.rows.width))
            rest = space.within(outside, normals)
        is_known = balance.separator is not None and len(pool) == len(space) and space.width >= WIDE
        guess = Guess(balance.separator, [], pool) if is_known else float_guess(rest)
        if weights := rounded_separator(rest, guess, few_columns=True):
            return _claim(ties, outside, weights) if ties else Separator(weights)
        pool = np.union1d(pool, outside[guess.pool])


def _first_pool(space: Subspace) -> Indices:
    """A sample, with the rows at both ends of each column: a rare value may be all that ties it."""
    if space.is_short:
        return np.arange(len(space))
    seen = sample_rows(len(space), 100 * space.width)
    cells = space.rows.take(seen).rough_floats()
    ends = seen[np.concatenate([cells.argmin(axis=0), cells.argmax(axis=0)])]
    return np.union1d(sample_rows(len(space), 8 * space.width + 100), ends)


def _ties(
    space: Subspace, pool: Indices, cells: Floats, sizes: Floats, balance: Balance
) -> _BalancedRows | None:
    """The balanced rows with axes for their span, or None if there are none.

    Finer axes may upset the balance, and rows that it then loses may change the axes.
    """
    while len(balance.kept):
        if len(balance.kept) < len(pool):
            pool, cells, sizes = pool[balance.kept], cells[balance.kept], sizes[balance.kept]
        sizes = np.where(cells.any(axis=1), sizes, 1)
        if not (basis := basis_of(space, pool, cells, sizes, balance.multipliers)):
            break
        if basis.refined:
            balance = near_balance(basis.cells, balance.scores)
            if len(balance.kept) < len(pool):
                continue
            basis.gram = gram_of(basis.cells)(balance.multipliers)
        return _BalancedRows(pool, balance.multipliers, sizes, basis)
    return None


def _off_span(rows: SearchRows, inside: Indices, normals: list[Sparse]) -> Indices:
    """The rows on which a random mix of the normals is not 0. The check tries each normal."""
    if not normals or len(inside) == len(rows):
        return np.arange(0)
    return np.flatnonzero(rows.signs(dense(random_mix(normals), rows.width)))


def _claim(ties: _BalancedRows, outside: Indices, direction: Vector) -> Split | None:
    """The overlap claim, with whole multipliers and axes so long that rounding costs little."""
    basis, count, width = ties.basis, len(ties.rows), len(ties.basis.axes)
    lengths = np.sqrt(basis.gram.diagonal())
    cosines = basis.gram / lengths / lengths[:, None]
    least = _least_singular_value(cosines)
    imbalance = np.linalg.norm(ties.multipliers @ basis.cells / lengths)
    if not least > max(8 * imbalance, 1e-7 * sqrt(width)):
        return None
    multipliers = ties.multipliers / ties.sizes
    unit = multipliers.min() * least / 1e3 / sqrt(count * (width + 1))
    scales = max(16 * count * sqrt(width) / least, 8 * width / least**2) * unit / lengths
    if not (np.isfinite(multipliers / unit).all() and np.isfinite(np.log(scales)).all()):
        return None
    rounded = map(mpq, map(round, (multipliers / unit).tolist()))
    whole = dict(zip(ties.rows.tolist(), rounded, strict=True))
    axes = tuple(
        _terms(lead, axis, rational(f"{scale:.2g}"))
        for (lead, axis), scale in zip(basis.axes.items(), scales.tolist(), strict=True)
    )
    normals = tuple(
        _terms(j, normal, mpq(1)) for j, normal in basis.normals.items() if len(normal) > 1
    )
    return Split(Overlap(tuple(outside.tolist()), direction, whole, axes, normals))


def _least_singular_value(cosines: Floats) -> float:
    """A power of 4 that is below it, or 0. Cholesky's method costs less than eigenvalues."""
    for least in 0.25 ** np.arange(1, 12):
        with suppress(np.linalg.LinAlgError):
            np.linalg.cholesky(cosines - least**2 * np.eye(len(cosines)))
            return float(least)
    return 0


def _terms(lead: int, weights: Sparse, scale: mpq) -> Terms:
    return tuple((j, weights[j] * scale) for j in sorted(weights, key=lambda j: (j != lead, j)))
