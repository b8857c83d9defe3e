"""Separability and the separated rows of a sparse table, at about the cost of its entries.

Peeling leaves a core, in which opposite rows are tied at sight. A descent either separates the
others, or points at rows that seem tied. A dense search shows which of a sample of those are, and
so is every row in their span. The descent goes on among the weights that score 0 there.
Where it makes no headway, the dense search takes the whole core.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from certron._cone.algebra import Sparse, dense
from certron._cone.decide import Separator, Witness, decide
from certron._cone.rows import SearchRows
from certron._cone.sparse.descent import Descent, descend
from certron._cone.sparse.opposites import likely_opposites, opposite_groups
from certron._cone.sparse.parts import MAX_TIED_COLUMNS, Part, require_narrow
from certron._cone.sparse.peeling import lift, peel
from certron._cone.sparse.ties import Span, completed, lifted_evidence
from certron._cone.split import Split, split_rows
from certron._kernel.claims import Overlap, SeparatedRows, TieClaim
from certron._support import Indices, Vector, mpq
from certron._support.csr import entry_rows

DenseSearch = Callable[[SearchRows], Separator | Split]

NARROW, NARROW_CELLS = 150, 20_000_000  # a core within both goes straight to the dense search
_ROUNDS = 6


def split_sparse(rows: SearchRows, search: DenseSearch = split_rows) -> Separator | Split:
    """A separator, or the claim that says which rows are separated. `search` takes dense parts."""
    peeling = peel(rows)
    core = Part(rows, peeling.core, range(rows.width))
    found = _split_core(rows.take(peeling.core), search)
    if isinstance(found, Separator):
        return Separator(lift(rows, peeling.layers, found.weights))
    tied = np.delete(peeling.core, list(found.claim.rows))
    direction = lift(rows, peeling.layers, found.claim.direction)
    separated = np.delete(np.arange(len(rows)), tied)
    claim = completed(rows, lifted_evidence(core, found.claim), separated, direction)
    return Split(claim, _lifted(core, found.witness))


def decide_sparse(rows: SearchRows) -> Separator | Witness:
    """A separator or a witness, without finding out which of the other rows are tied."""
    peeling = peel(rows)
    core = rows.take(peeling.core)
    found = _witness_at_sight(core) or _decide_core(core)
    if isinstance(found, Separator):
        return Separator(lift(rows, peeling.layers, found.weights))
    return Part(rows, peeling.core, ()).lift_witness(found)


def decide_without_solving(rows: SearchRows) -> Separator | Witness | Overlap:
    """A separator or a witness, or an overlap where a witness would need an exact solve."""
    found = _witness_at_sight(rows) or split_sparse(rows)
    if not isinstance(found, Split):
        return found
    return found.witness or (
        found.claim if isinstance(found.claim, Overlap) else decide_sparse(rows)
    )


def _witness_at_sight(rows: SearchRows) -> Witness | None:
    return _pair(groups[0]) if (groups := opposite_groups(rows)) else None


def _decide_core(core: SearchRows) -> Separator | Witness:
    every = np.arange(len(core))
    if not _is_narrow(core):
        if (guess := _descend(core, Span(every[:0], {}))).weights:
            return Separator(guess.weights)
        suspects = np.flatnonzero(guess.shortfalls > 0)
        for depth in (2, 8):
            part = Part.of(core, _sample(core, suspects, depth))
            if isinstance(found := decide(part.rows), Witness):
                return part.lift_witness(found)
    part = Part.of(core, every)
    if isinstance(found := decide(part.rows), Witness):
        return found
    return Separator(part.lift_weights(found.weights))


def _split_core(core: SearchRows, search: DenseSearch) -> Separator | Split:
    """Split what peeling has left. The balance of the answer may not list every tied row."""
    if not _is_narrow(core) and (found := _from_many_opposites(core, search)):
        return found
    groups = opposite_groups(core)
    paired = SeparatedRows((), (), {i: share for group in groups for i, share in group.items()})
    witness = _pair(groups[0]) if groups else None
    chosen = np.array(sorted(paired.balance), np.intp)
    outside = np.delete(np.arange(len(core)), chosen)
    if not len(outside):
        return _answer(paired, outside, dense({}, core.width), witness)
    if not _is_narrow(core):
        # The normals of opposite rows are dear, and weights that leave their columns alone may do.
        barred = Span(np.array(core.take(chosen).filled_columns(), np.intp), {})
        if groups and (weights := _descend(core.take(outside), barred).weights):
            return _answer(paired, outside, weights, witness)
        if found := _widen_span(core, chosen, paired, witness, search):
            return found
    part = Part.of(core, np.arange(len(core)))
    if isinstance(whole := search(part.rows), Separator):
        return Separator(part.lift_weights(whole.weights))
    separated, direction = np.array(whole.claim.rows, np.intp), whole.claim.direction
    evidence = lifted_evidence(part, whole.claim)
    return _answer(evidence, separated, part.lift_weights(direction), witness or whole.witness)


def _from_many_opposites(core: SearchRows, search: DenseSearch) -> Separator | Split | None:
    """Start from a sample of the opposite rows, if they outnumber their columns, as counts do."""
    names, matched = likely_opposites(core)
    if len(matched) <= 2 * len(core.take(matched).filled_columns()):
        return None
    sample = _sample(core, matched[names[matched] > 0], 1)
    chosen = matched[np.isin(np.abs(names[matched]), names[sample])]
    part = Part.of(core, chosen)
    if not isinstance(found := search(part.rows), Split):
        return None
    evidence = lifted_evidence(part, found.claim)
    return _widen_span(core, chosen, evidence, _lifted(part, found.witness), search)


def _widen_span(
    core: SearchRows,
    chosen: Indices,
    evidence: TieClaim,
    witness: Witness | None,
    search: DenseSearch,
) -> Separator | Split | None:
    """Widen the span of the tied rows, until the descent separates those outside it."""
    span = Span.of(core, evidence)
    for attempt in range(_ROUNDS):
        if not len(outside := span.outside(core)):
            return _answer(evidence, outside, dense({}, core.width), witness)
        guess = _descend(core.take(outside), span)
        if guess.weights:
            return _answer(evidence, outside, guess.weights, witness)
        sample = _sample(core, outside[guess.shortfalls > 0], 2 << attempt)
        wider = np.union1d(chosen, sample)
        if len(wider) in (len(chosen), len(core)):  # nothing is new, or nothing is left out
            break
        chosen = wider
        part = Part.of(core, chosen)
        if isinstance(found := search(part.rows), Split):
            evidence = lifted_evidence(part, found.claim)
            witness = witness or _lifted(part, found.witness)
            span = Span.of(core, evidence)
    return None


def _answer(
    evidence: TieClaim, separated: Indices, direction: Vector, witness: Witness | None
) -> Separator | Split:
    if isinstance(evidence, SeparatedRows) and not evidence.balance:
        return Separator(direction)
    return Split(replace(evidence, rows=tuple(separated.tolist()), direction=direction), witness)


def _is_narrow(core: SearchRows) -> bool:
    columns = len(core.filled_columns())
    return not columns or (columns <= NARROW and len(core) * columns <= NARROW_CELLS)


def _descend(rows: SearchRows, span: Span) -> Descent:
    """Run the descent, for longer where the dense search could not take over."""
    steps = 500 if len(rows.filled_columns()) <= MAX_TIED_COLUMNS // 5 else 10_000
    return descend(rows, span, steps)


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


def _pair(group: Sparse) -> Witness:
    return Witness(dict.fromkeys(sorted([*group][:2]), mpq(1)))


def _lifted(part: Part, witness: Witness | None) -> Witness | None:
    return None if witness is None else part.lift_witness(witness)
