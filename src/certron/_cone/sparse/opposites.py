"""Rows that are tied at sight: equal features with opposite labels, and rows of zeros."""

import numpy as np

from certron._cone.decide import Witness
from certron._cone.rows import SearchRows
from certron._support import Floats, Indices, mpq


def likely_opposites(rows: SearchRows) -> tuple[Indices, Floats]:
    """The rows whose opposite seems to occur, and for each a hash that changes sign with the row.

    The hash is a sum with random factors, so different rows may happen to share one.
    """
    factors = 1 + np.random.default_rng(0).random(min(rows.width, 1 << 16))
    hashes = rows.csr() @ np.resize(factors, rows.width)
    matched = np.flatnonzero(np.isin(-hashes, hashes) & np.isfinite(hashes))
    return matched, hashes[matched]


def opposite_pair(rows: SearchRows, matched: Indices, hashes: Floats) -> Witness | None:
    """The first of the likely opposites and its partner, if they do add up to 0."""
    if not len(matched):
        return None
    pair = dict.fromkeys(matched[[0, int(np.argmax(hashes == -hashes[0]))]].tolist(), mpq(1))
    return None if any(rows.combine(pair)) else Witness(pair)


def opposite_balance(rows: SearchRows, matched: Indices, hashes: Floats) -> dict[int, mpq]:
    """Σ λ z = 0 over all the likely opposites, or over none if a hash has misled.

    Each row counts as often as its opposite occurs.
    """
    distinct, counts = np.unique(hashes, return_counts=True)
    amounts = map(mpq, counts[np.searchsorted(distinct, -hashes)].tolist())
    balance = dict(zip(matched.tolist(), amounts, strict=True))
    return {} if any(rows.combine(balance)) else balance
