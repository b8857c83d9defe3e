"""Rows that are tied at sight: equal features with opposite labels, and rows of zeros."""

import numpy as np

from certron._cone.algebra import Sparse
from certron._cone.rows import SearchRows
from certron._support import Floats, Indices, mpq


def likely_opposites(rows: SearchRows) -> tuple[Floats, Indices]:
    """A name for each row that changes sign with it, and the rows whose opposite name occurs.

    The name is a sum with random factors, so different rows may happen to share one.
    """
    factors = 1 + np.random.default_rng(0).random(min(rows.width, 1 << 16))
    names = rows.csr() @ np.resize(factors, rows.width)
    return names, np.flatnonzero(np.isin(-names, names) & (names != 0) & np.isfinite(names))


def opposite_groups(rows: SearchRows) -> list[Sparse]:
    """Balances Σ λ z = 0, each over all the rows that equal one z or its opposite.

    If two different rows share a name, no group is given, and the searches find those ties.
    """
    names, matched = likely_opposites(rows)
    matched = matched[np.argsort(np.abs(names[matched]), kind="stable")]
    runs = np.split(matched, np.flatnonzero(np.diff(np.abs(names[matched]))) + 1)
    groups = [_balance(run[names[run] > 0], run[names[run] < 0]) for run in runs if len(run)]
    if groups and any(rows.combine({i: a for group in groups for i, a in group.items()})):
        groups = []
    empty = np.flatnonzero(np.diff(rows.csr().indptr) == 0)
    return [{i: mpq(1)} for i in empty.tolist()] + groups


def _balance(ups: Indices, downs: Indices) -> Sparse:
    """The first row of each sign comes first."""
    amounts = dict.fromkeys(ups.tolist(), mpq(len(downs)))
    amounts |= dict.fromkeys(downs.tolist(), mpq(len(ups)))
    return {i: amounts[i] for i in (int(ups[0]), int(downs[0]))} | amounts
