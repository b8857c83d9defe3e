"""The checker's rule for a lower bound on the number of errors.

Any weights fall into exactly one leaf of the tree. They err on some row of each witness, and that
row is not one assumed right. So the loads of their other wrong rows add up to at least `total`,
which the leaf's inequality makes impossible with fewer than `need` more errors.
"""

from collections import Counter
from collections.abc import Sequence
from operator import mul

import numpy as np

from certron.certificates._claims import Branch, Leaf, LowerBound, Multipliers
from certron.certificates._clauses import CheckFailed, require_row, require_witness
from certron.data._examples import Examples
from certron.data._matrix import Vector, over_one_denominator
from certron.verified.gmp import mpz


def check_lower_bound(claim: LowerBound, rows: Examples) -> None:
    named = {node.row for node in claim.tree if isinstance(node, Branch)}.union(*claim.witnesses)
    for i in named:
        require_row("it", i, rows)
    _witnesses(claim.witnesses, sorted(named), rows)
    sizes = _sizes(named, rows)
    path: dict[int, bool] = {}  # from the root down: each row branched on, and whether it is wrong
    for position, node in enumerate(claim.tree):
        if position and not path:
            raise CheckFailed(f"the tree is complete before node {position}")
        if isinstance(node, Branch):
            if node.row in path:
                raise CheckFailed(f"node {position} branches on row {node.row} again", node.row)
            path[node.row] = True
        else:
            _leaf(f"node {position}", node, claim, path, sizes)
            _next_case(path)
    if path or not claim.tree:
        raise CheckFailed("the tree ends before every case is covered")


def _witnesses(witnesses: Sequence[Multipliers], named: list[int], rows: Examples) -> None:
    """`require_witness` for each, with the rows turned into integers only once."""
    cells = dict(
        zip(named, rows.take(np.array(named, dtype=np.intp)).integers()[0].tolist(), strict=True)
    )
    for k, witness in enumerate(witnesses):
        factors = list(map(mpz, over_one_denominator(witness.values())[0]))
        columns = zip(*(cells[i] for i in witness), strict=True)
        if min(factors, default=0) <= 0 or any(sum(map(mul, factors, c)) for c in columns):
            require_witness(f"witness {k}", witness, rows)  # raises, naming the values


def _next_case(path: dict[int, bool]) -> None:
    """Climb to the deepest row still assumed wrong, and assume it right."""
    while path:
        row, wrong = path.popitem()
        if wrong:
            path[row] = False
            return


def _leaf(
    what: str, leaf: Leaf, claim: LowerBound, path: dict[int, bool], sizes: dict[int, int]
) -> None:
    need = claim.errors - sum(sizes[i] for i, wrong in path.items() if wrong)
    if need <= 0:
        return
    if not leaf.uses:
        raise CheckFailed(f"{what} uses no witness, and needs {need} more errors")
    loads: Counter[int] = Counter()
    for k, count in leaf.uses.items():
        if not 0 <= k < len(claim.witnesses) or count <= 0:
            raise CheckFailed(f"{what} uses witness {k} of {len(claim.witnesses)}, {count} times")
        for i in claim.witnesses[k]:
            loads[i] += count
    total = sum(leaf.uses.values())
    for i, load in loads.items():
        if path.get(i):
            raise CheckFailed(f"{what} uses a witness with row {i}, which it assumes wrong", i)
        if i not in path and load * (need - 1) >= total * sizes[i]:
            raise CheckFailed(
                f"{what} does not show {need} more errors: row {i}, of size {sizes[i]}, "
                f"carries {load} of its {total} uses of witnesses",
                i,
            )


def _sizes(named: set[int], rows: Examples) -> dict[int, int]:
    """How many rows equal each named row, which must be the first of them."""
    # Equal rows have equal doubles in the plain columns (adding 0.0 turns -0.0 into 0.0).
    doubles = rows.matrix.floats[:, rows.matrix.plain_columns] * rows.labels[:, None] + 0.0
    wanted = {doubles[i].tobytes() for i in named}
    groups: dict[Vector, list[int]] = {}
    for i, row in enumerate(doubles):
        if row.tobytes() in wanted:
            groups.setdefault(rows.z(i), []).append(i)
    for first, *copies in groups.values():
        if later := named.intersection(copies):
            i = min(later)
            raise CheckFailed(f"row {i} is named in the place of the equal row {first}", i)
    return {group[0]: len(group) for group in groups.values()}
