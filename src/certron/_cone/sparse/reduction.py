"""Separability and the separated rows of a sparse table, at about the cost of its entries.

Peeling leaves a core, in which opposite rows are tied at sight. A descent either separates the
others, or points at rows that seem tied. A dense search shows which of a sample of those are, and
so is every row in their span. The descent goes on among the weights that score 0 there.
Rows that are nearly independent are eliminated instead, if a short descent fails.
Where it makes no headway, the dense search takes the whole core.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from certron._cone.algebra import dense
from certron._cone.decide import Separator
from certron._cone.evidence import renumbered
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import Split, covering
from certron._cone.sparse.descent import Span, descend
from certron._cone.sparse.elimination import split_by_elimination
from certron._cone.sparse.opposites import likely_opposites, opposite_balance, opposite_pair
from certron._cone.sparse.parts import Part, require_narrow
from certron._cone.sparse.peeling import lift, peel
from certron._kernel.claims import SeparatedRows
from certron._support import Indices, Vector
from certron._support.csr import entry_rows

DenseSearch = Callable[[SearchRows], Separator | Split]

NARROW, NARROW_CELLS = 150, 20_000_000  # a core within both goes straight to the dense search
_ROUNDS = 6
_SHORT_DESCENT = 300  # steps


def split_sparse(rows: SearchRows, search: DenseSearch) -> Separator | Split:
    """A separator, or the claim that says which rows are separated. `search` takes dense parts.

    A balance lists every tied row, as normals would be wide vectors.
    """
    peeling = peel(rows)
    found = _split_core(rows.take(peeling.core), search)
    if isinstance(found, Separator):
        return Separator(lift(rows, peeling.layers, found.weights))
    separated = np.delete(np.arange(len(rows)), np.delete(peeling.core, list(found.claim.rows)))
    claim = renumbered(found.claim, peeling.core.item)
    if isinstance(claim, SeparatedRows):
        claim = replace(claim, balance=covering(rows, dict(claim.balance), separated))
    witness = found.witness and Part(rows, peeling.core, ()).lift_witness(found.witness)
    return _separating(
        Split(claim, witness), separated, lift(rows, peeling.layers, claim.direction)
    )


def _split_core(core: SearchRows, search: DenseSearch) -> Separator | Split:
    """Split what peeling has left. The balance of the answer may not list every tied row."""
    if not len(core):
        return Separator(dense({}, core.width))
    found = None if _is_narrow(core) else _split_wide(core, search)
    return found or _split_part(core, np.arange(len(core)), search)


def _split_part(core: SearchRows, chosen: Indices, search: DenseSearch) -> Separator | Split:
    """The dense search's answer for some rows, in the core's terms."""
    part = Part.of(core, chosen)
    if isinstance(found := search(part.rows), Separator):
        return Separator(part.lift_weights(found.weights))
    return Split(part.lift_claim(found.claim), found.witness and part.lift_witness(found.witness))


def _split_wide(core: SearchRows, search: DenseSearch) -> Separator | Split | None:
    """Start from the opposite rows, or a sample if they outnumber their columns, as counts do."""
    matched, hashes = likely_opposites(core)
    columns = np.array(core.take(matched).filled_columns(), np.intp)
    if len(matched) > 2 * len(columns) > 0:
        is_sampled = np.isin(matched, _sample(core, matched[hashes >= 0], 1))
        is_partner = np.isin(np.abs(hashes), hashes[is_sampled]) & (hashes != 0)  # a 0 needs none
        chosen = matched[is_sampled | is_partner]
        return _widen_span(core, chosen, _split_part(core, chosen, search), search)
    pair, ties = opposite_pair(core, matched, hashes), None
    if pair and (balance := opposite_balance(core, matched, hashes)):
        ties = Split(SeparatedRows((), (), balance), pair)
        # The normals of opposite rows are dear, and weights that leave their columns alone may do.
        outside = np.delete(np.arange(len(core)), matched)
        if weights := descend(core.take(outside), Span(columns, {})).weights:
            return _separating(ties, outside, weights)
    if len(core) <= 2 * len(core.filled_columns()):
        # Elimination costs as much as some hundreds of steps, and most separators take fewer.
        if not ties and (weights := descend(core, Span(columns[:0], {}), _SHORT_DESCENT).weights):
            return Separator(weights)
        if found := split_by_elimination(core):
            return found
    return _widen_span(core, matched if ties else matched[:0], ties, search)


def _widen_span(
    core: SearchRows, chosen: Indices, found: Separator | Split | None, search: DenseSearch
) -> Separator | Split | None:
    """Widen the span of the tied rows, until the descent separates those outside it.

    `found` is the answer for the `chosen` rows, which grow in number.
    """
    for attempt in range(_ROUNDS):
        ties = found if isinstance(found, Split) else None
        span = Span.of(core, ties.claim) if ties else Span(chosen[:0], {})
        outside = span.outside(core) if ties else np.arange(len(core))
        weights, shortfalls = descend(core.take(outside), span)
        if weights:
            return _separating(ties, outside, weights) if ties else Separator(weights)
        wider = np.union1d(chosen, _sample(core, outside[shortfalls > 0], 2 << attempt))
        if len(wider) in (len(chosen), len(core)):  # nothing is new, or nothing is left out
            break
        chosen, found = wider, _split_part(core, wider, search)
    return None


def _separating(ties: Split, rows: Indices, direction: Vector) -> Split:
    """The same evidence of ties, with these as the separated rows."""
    return replace(ties, claim=replace(ties.claim, rows=tuple(rows.tolist()), direction=direction))


def _is_narrow(core: SearchRows) -> bool:
    columns = len(core.filled_columns())
    return columns <= NARROW and len(core) * columns <= NARROW_CELLS


def _sample(core: SearchRows, suspects: Indices, depth: int) -> Indices:
    """Enough suspects to be tied among themselves: at least `depth` for each sign of a column."""
    part = core.take(suspects)
    columns = len(part.filled_columns())
    require_narrow(len(suspects), columns)
    order = np.random.default_rng(depth).permutation(len(suspects))
    csr = part.csr()[order]
    kinds = 2 * csr.indices + np.signbit(csr.data)
    by_kind = np.argsort(kinds, kind="stable")
    ranks = np.arange(len(kinds)) - np.searchsorted(kinds[by_kind], kinds[by_kind])
    covering = np.zeros(len(suspects), np.bool_)
    covering[entry_rows(csr)[by_kind[ranks < depth]]] = True
    count = max(np.count_nonzero(covering), 2 * depth * columns + 100)
    return np.sort(suspects[order[np.argsort(~covering, kind="stable")[:count]]])
