"""The claim that all weights err on at least so many rows, shown by a tree of cases.

Any weights fall into one leaf. They err on some row of each witness, and that row is not one
assumed right. So the loads of their wrong rows add up to at least the total of the counts, which
the leaf's inequality makes impossible with fewer than `need` more errors.
"""

from collections import Counter
from typing import TypeAlias

from certron.verified.claims.oracle import Ints, IntVectors, Oracle
from certron.verified.claims.separability import Combination, inseparable
from certron.verified.guards import typed

Uses: TypeAlias = tuple[tuple[int, int], ...]  # (index of a witness, count)
Node: TypeAlias = tuple[int | None, Uses]  # (row, ()) is a branch and (None, uses) a leaf
Assumed: TypeAlias = tuple[Ints, Ints]  # the rows assumed wrong, and those assumed right


def has_size(sizes: Ints, i: int) -> bool:
    return 0 <= i < len(sizes) and sizes[i] > 0


def leaf_holds(errors: int, sizes: Ints, members: IntVectors, case: Assumed, uses: Uses) -> bool:
    """`members` lists the rows of each witness."""
    wrong, right = case
    need = errors - sum(sizes[i] for i in wrong)
    if need <= 0:
        return True
    if not all(0 <= k < len(members) and count > 0 for k, count in uses):
        return False
    loads: Counter[int] = Counter()
    for k, count in uses:
        for i in members[k]:
            loads[i] += count
    total = sum(count for _, count in uses)
    held = frozenset(i for k, _ in uses for i in members[k])
    return (
        total > 0
        and all(i not in held for i in wrong)
        and all(loads[i] * (need - 1) < total * sizes[i] or i in right for i in held)
    )


def tree_holds(errors: int, sizes: Ints, members: IntVectors, tree: tuple[Node, ...]) -> bool:
    """Each node takes the first of the pending cases, and either splits it or closes it."""
    pending: tuple[Assumed, ...] = (((), ()),)
    for row, uses in tree:
        if len(pending) == 0:
            return False
        (wrong, right), pending = pending[0], pending[1:]
        if row is None:
            if not leaf_holds(errors, sizes, members, (wrong, right), uses):
                return False
        elif has_size(sizes, row) and row not in wrong and row not in right:
            pending = (((row, *wrong), right), (wrong, (row, *right)), *pending)
        else:
            return False
    return len(pending) == 0


@typed
def lower_bound(
    Z: Oracle, errors: int, witnesses: tuple[Combination, ...], tree: tuple[Node, ...]
) -> bool:
    """All weights err on at least `errors` rows. `tree` is in preorder, the wrong case first."""
    if not all(inseparable(Z, witness) for witness in witnesses):
        return False
    members = tuple(tuple(i for i, _ in witness) for witness in witnesses)
    held = frozenset(i for rows in members for i in rows)
    sizes = Z.sizes()
    return all(has_size(sizes, i) for i in held) and tree_holds(errors, sizes, members, tree)
