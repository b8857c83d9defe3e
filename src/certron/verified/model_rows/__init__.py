"""The rows z of each family of regression. Its cone is the weights with w·z ≥ 0 on all of them.

X already holds the leading 1 if the model has an intercept, and no row of example weight 0.
A class is a position, counted from 0.
"""

from typing import TypeAlias

from icontract import require

from certron.verified.claims.oracle import Ints, Vectors
from certron.verified.claims.separability import unit
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.shapes import Vector
from certron.verified.vectors import add, scale

Flags: TypeAlias = tuple[bool, ...]
Pairs: TypeAlias = tuple[tuple[int, int], ...]  # (i, j) asks that w·x_i ≥ w·x_j


def is_rectangular(X: Vectors) -> bool:
    return all(len(x) == len(X[0]) for x in X)


def are_counts_of(X: Vectors, counts: Vector) -> bool:
    """One for each row, and none below 0. They need not be whole."""
    return len(X) == len(counts) and all(count >= 0 for count in counts)


def are_labels_of(X: Vectors, labels: Ints, classes: int) -> bool:
    """One for each row, and each of them a class."""
    return len(X) == len(labels) and all(0 <= label < classes for label in labels)


def negated(x: Vector) -> Vector:
    return scale(mpq(-1), x)


def row_if(wanted: bool, z: Vector) -> Vectors:
    return (z,) if wanted else ()


@exact
@require(is_rectangular, enabled=True)
@require(lambda X, successes: are_counts_of(X, successes), enabled=True)
@require(lambda X, failures: are_counts_of(X, failures), enabled=True)
def binomial_rows(X: Vectors, successes: Vector, failures: Vector) -> Vectors:
    """For each row in turn, x if it has a success, and then -x if it has a failure."""
    return tuple(
        z
        for x, (won, lost) in zip(X, zip(successes, failures, strict=True), strict=True)
        for z in (*row_if(won > 0, x), *row_if(lost > 0, negated(x)))
    )


@exact
@require(is_rectangular, enabled=True)
@require(are_counts_of, enabled=True)
def poisson_rows(X: Vectors, counts: Vector) -> Vectors:
    """For each row in turn, x if its count is above 0, and then -x."""
    return tuple(
        z for x, count in zip(X, counts, strict=True) for z in (*row_if(count > 0, x), negated(x))
    )


def rival_row(x: Vector, label: int, rival: int, classes: int) -> Vector:
    """x in the label's block and -x in the rival's. Class c + 1 has block c, and class 0 none."""
    signs = tuple(1 if c + 1 == label else -1 if c + 1 == rival else 0 for c in range(classes - 1))
    return tuple(a for sign in signs for a in scale(mpq(sign), x))


@exact
@require(is_rectangular, enabled=True)
@require(are_labels_of, enabled=True)
def multinomial_rows(X: Vectors, labels: Ints, classes: int) -> Vectors:
    """Kesler's rows without the first class's block: for each row in turn, each rival in turn."""
    return tuple(
        rival_row(x, label, rival, classes)
        for x, label in zip(X, labels, strict=True)
        for rival in range(classes)
        if rival != label
    )


def below_cut(x: Vector, k: int, cuts: int) -> Vector:
    """(e_k, -x), on which the cuts and then b score cut_k - b·x."""
    return (*unit(cuts, k), *negated(x))


@exact
@require(is_rectangular, enabled=True)
@require(are_labels_of, enabled=True)
def ordinal_rows(X: Vectors, labels: Ints, classes: int) -> Vectors:
    """For each row in turn, that b·x is below its class's cut, and then above the one before."""
    cuts = classes - 1
    return tuple(
        z
        for x, k in zip(X, labels, strict=True)
        for z in (
            *row_if(k < cuts, below_cut(x, k, cuts)),
            *row_if(k > 0, negated(below_cut(x, k - 1, cuts))),
        )
    )


@exact
@require(is_rectangular, enabled=True)
@require(lambda X, pairs: all(0 <= i < len(X) and 0 <= j < len(X) for i, j in pairs), enabled=True)
def difference_rows(X: Vectors, pairs: Pairs) -> Vectors:
    return tuple(add(X[i], negated(X[j])) for i, j in pairs)


@exact
@require(lambda is_case, strata: len(is_case) == len(strata), enabled=True)
def conditional_pairs(is_case: Flags, strata: Ints) -> Pairs:
    """For each case in turn, each control of its stratum in turn."""
    return tuple(
        (i, j)
        for i in range(len(is_case))
        if is_case[i]
        for j in range(len(is_case))
        if not is_case[j] and strata[j] == strata[i]
    )


def latest(rows: Ints, time: Vector) -> int | None:
    """The first of these rows that has their latest time."""
    if len(rows) == 0:
        return None
    best = rows[0]
    for i in rows:
        if time[i] > time[best]:
            best = i
    return best


def chain_links(j: int, is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """Row j hangs from its leader: the latest event of its stratum that is no later than j.

    Tied events are at risk at each other's time, so they are linked both ways. A leader hangs from
    the leader before it.
    """
    events = tuple(i for i in range(len(is_event)) if is_event[i] and strata[i] == strata[j])
    leader = latest(tuple(i for i in events if time[i] <= time[j]), time)
    if leader is None:
        return ()
    if leader != j:
        return ((leader, j), (j, leader)) if is_event[j] else ((leader, j),)
    previous = latest(tuple(i for i in events if time[i] < time[j]), time)
    return () if previous is None else ((previous, j),)


@exact
@require(lambda is_event, time, strata: len(is_event) == len(time) == len(strata), enabled=True)
def cox_pairs(is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """At most two pairs for each row, which imply those of each event with all then at risk."""
    return tuple(
        pair for j in range(len(is_event)) for pair in chain_links(j, is_event, time, strata)
    )


def is_at_risk(i: int, j: int, entry: Vector, time: Vector, strata: Ints) -> bool:
    """Whether row j is of row i's stratum, and has entered and not yet left at row i's time."""
    return strata[j] == strata[i] and entry[j] < time[i] <= time[j]


def unlinked_leaders(j: int, leaders: Ints, entry: Vector, time: Vector, strata: Ints) -> Ints:
    """The leaders at whose time row j is at risk, and no later one of those is."""
    faced = tuple(i for i in leaders if i != j and is_at_risk(i, j, entry, time, strata))
    return tuple(
        i
        for i in faced
        if not any(time[i] < time[k] and is_at_risk(i, k, entry, time, strata) for k in faced)
    )


@exact
@require(lambda is_event, time, strata: len(is_event) == len(time) == len(strata), enabled=True)
@require(lambda entry, time: len(entry) == len(time), enabled=True)
def late_entry_pairs(is_event: Flags, entry: Vector, time: Vector, strata: Ints) -> Pairs:
    """Pairs that imply those of each event with all then at risk, where rows may enter late.

    The first event at each time of a stratum leads. Row j hangs from each leader at whose time it
    is at risk, unless a later one of those is at risk then too, and so already links the two.
    """
    events = tuple(i for i in range(len(is_event)) if is_event[i])
    leaders = tuple(
        i
        for i in events
        if not any(k < i and strata[k] == strata[i] and time[k] == time[i] for k in events)
    )
    return tuple(
        pair
        for j in range(len(is_event))
        for i in unlinked_leaders(j, leaders, entry, time, strata)
        for pair in (((i, j), (j, i)) if is_event[j] and time[i] == time[j] else ((i, j),))
    )
