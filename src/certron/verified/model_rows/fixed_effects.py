"""The rows of a model with a fixed effect for each group, from which those effects are taken out.

A row is `up` if it asks for a score of at least 0, and `down` if for one of at most 0. So a count
above 0 is both. An effect only moves its group's threshold, and a threshold exists exactly when no
row that is down outscores one that is up.
"""

from icontract import require

from certron.verified.claims.oracle import Ints, Vectors
from certron.verified.claims.separability import unit
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.model_rows import Flags, Pairs, difference_rows, is_rectangular


def members_with(flags: Flags, group: int, groups: Ints) -> Ints:
    return tuple(k for k in range(len(flags)) if flags[k] and groups[k] == group)


def group_links(i: int, up: Flags, down: Flags, groups: Ints) -> Pairs:
    """A row that is both up and down fixes the threshold, so the first such stands for all."""
    anchors = tuple(k for k in members_with(up, groups[i], groups) if down[k])
    if len(anchors) == 0:
        return tuple((i, j) for j in members_with(down, groups[i], groups) if up[i])
    above: Pairs = ((i, anchors[0]),) if up[i] else ()
    return (*above, (anchors[0], i)) if down[i] and i != anchors[0] else above


@exact
@require(lambda up, down, groups: len(up) == len(down) == len(groups), enabled=True)
def group_pairs(up: Flags, down: Flags, groups: Ints) -> Pairs:
    """Pairs that hold exactly when each group has a threshold."""
    return tuple(pair for i in range(len(up)) for pair in group_links(i, up, down, groups))


def is_unopposed(i: int, up: Flags, down: Flags, groups: Ints) -> bool:
    """Whether all that its group asks is one-sided, so that the effect alone separates the row."""
    if up[i]:
        return len(members_with(down, groups[i], groups)) == 0
    return down[i] and len(members_with(up, groups[i], groups)) == 0


@exact
@require(is_rectangular, enabled=True)
@require(lambda X, up, down, groups: len(X) == len(up) == len(down) == len(groups), enabled=True)
def absorbed_rows(X: Vectors, up: Flags, down: Flags, groups: Ints) -> Vectors:
    """(0, x_i - x_j) for each pair, and then (1, 0) for each row that is unopposed."""
    paired = tuple((mpq(0), *z) for z in difference_rows(X, group_pairs(up, down, groups)))
    alone = tuple(i for i in range(len(up)) if is_unopposed(i, up, down, groups))
    return (*paired, *(unit(1 + len(X[i]), 0) for i in alone))
