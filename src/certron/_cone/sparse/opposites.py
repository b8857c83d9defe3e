"""Rows that are tied at sight: equal features with opposite labels, and rows of zeros."""

import numpy as np

from certron._cone.algebra import Sparse
from certron._cone.sparse.peeling import entries_of
from certron._kernel.rows import Rows
from certron._support import Floats, Indices, mpq


def likely_opposites(rows: Rows) -> tuple[Floats, Indices]:
    """A name for each row that changes sign with it, and the rows whose opposite name occurs.

    The name is a sum with random factors, so different rows may happen to share one.
    """
    entries = entries_of(rows)
    factors = 1 + np.random.default_rng(0).random(min(entries.width, 1 << 16))
    with np.errstate(all="ignore"):
        names = entries.row_sums(entries.values * factors.take(entries.columns, mode="wrap"))
    return names, np.flatnonzero(np.isin(-names, names) & (names != 0) & np.isfinite(names))


def opposite_groups(rows: Rows) -> list[Sparse]:
    """Balances Σ λ z = 0, each over all the rows that equal one z or its opposite.

    If two different rows share a name, no group is given, and the searches find those ties.
    """
    (names, matched), entries = likely_opposites(rows), entries_of(rows)
    matched = matched[np.argsort(np.abs(names[matched]), kind="stable")]
    runs = np.split(matched, np.flatnonzero(np.diff(np.abs(names[matched]))) + 1)
    groups = [_balance(run[names[run] > 0], run[names[run] < 0]) for run in runs if len(run)]
    if groups and any(rows.combine({i: a for group in groups for i, a in group.items()})):
        groups = []
    return [{i: mpq(1)} for i in np.flatnonzero(entries.counts() == 0).tolist()] + groups


def _balance(ups: Indices, downs: Indices) -> Sparse:
    """The first row of each sign comes first."""
    amounts = dict.fromkeys(ups.tolist(), mpq(len(downs)))
    amounts |= dict.fromkeys(downs.tolist(), mpq(len(ups)))
    return {i: amounts[i] for i in (int(ups[0]), int(downs[0]))} | amounts
