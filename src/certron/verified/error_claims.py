"""The claim that a model errs on exactly these rows, for each kind of model.

A voter at a score of 0 votes for the positive class, so voting models need the labels as well as
the signed rows. A score or a tally of 0 is an error.
"""

from typing import TypeAlias

from certron.verified.claims import Rows, has_width
from certron.verified.definitions import class_of, correct_class, mult_class
from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import dot

Labelled: TypeAlias = tuple[tuple[Vector, bool], ...]  # (z, label)
Voters: TypeAlias = tuple[tuple[Vector, mpq], ...]  # (weights, votes)
Steps: TypeAlias = tuple[tuple[int, int], ...]  # (index of an update, votes of the voter it makes)


@typed
def linear_errors(Z: Rows, w: Vector, rows: tuple[int, ...]) -> bool:
    """w errs on exactly `rows`, which increase."""
    return has_width(len(w), Z) and rows == tuple(i for i, z in enumerate(Z) if dot(w, z) <= 0)


def ballot(score: mpq, votes: mpq) -> mpq:
    return votes if class_of(score) else -votes


def ensemble_tally(voters: Voters, x: Vector) -> mpq:
    return sum((ballot(dot(w, x), votes) for w, votes in voters), mpq(0))


@typed
def ensemble_errors(n: int, labelled: Labelled, voters: Voters, rows: tuple[int, ...]) -> bool:
    """The voters' tally errs on exactly `rows`, which increase."""
    if not (all(len(z) == n for z, _ in labelled) and all(len(w) == n for w, _ in voters)):
        return False
    return rows == tuple(
        i
        for i, (z, label) in enumerate(labelled)
        if not correct_class(ensemble_tally(voters, mult_class(label, z)), label)
    )


def running_tally(initial: Vector, votes: int, updates: Rows, steps: Steps, x: Vector) -> mpq:
    """Each voter's score is the one before plus an update's, so no voter is ever built."""
    gains = tuple(dot(update, x) for update in updates)
    score = dot(initial, x)
    tally = ballot(score, mpq(votes))
    for k, count in steps:
        score += gains[k]
        tally += ballot(score, mpq(count))
    return tally


@typed
def voted_errors(
    labelled: Labelled,
    initial: Vector,
    votes: int,
    updates: Rows,
    steps: Steps,
    rows: tuple[int, ...],
) -> bool:
    """The voted perceptron errs on exactly `rows`, which increase. `initial` has `votes` votes."""
    if not (
        all(len(z) == len(initial) for z, _ in labelled)
        and has_width(len(initial), updates)
        and votes >= 0
        and all(0 <= k < len(updates) and count >= 0 for k, count in steps)
    ):
        return False
    return rows == tuple(
        i
        for i, (z, label) in enumerate(labelled)
        if not correct_class(
            running_tally(initial, votes, updates, steps, mult_class(label, z)), label
        )
    )
