"""AdaBoost (Freund and Schapire, 1997) over RCD, with whole votes and a rational base for e.

A row weighs base ** -(its net votes), so one that the vote gets wrong weighs at least 1. The errors
are then at most the total weight, which each round multiplies by its normaliser.
"""

from typing import TypeAlias

from icontract import ensure, require

from certron.verified.boundary.contracts import invariant
from certron.verified.claims.oracle import Vectors
from certron.verified.claims.separability import has_width
from certron.verified.definitions import fits, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.line_search import WeightedRows, weighted_error
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import dot
from certron.verified.zero_one.descent import weighted_RCD

Rounds: TypeAlias = tuple[tuple[Vector, int, mpq], ...]  # each voter, its votes and its error ε


def net_votes(rounds: Rounds, z: Vector) -> int:
    """The votes of the voters that are right on z, less those of the others."""
    return sum(votes if dot(voter, z) > 0 else -votes for voter, votes, _ in rounds)


def share_wrong(T: TrainingSet, rounds: Rounds) -> mpq:
    """The training error of the vote. A tie counts as wrong."""
    return mpq(sum(net_votes(rounds, signed(x, label)) <= 0 for x, label in T), len(T))


def reweighted(T: TrainingSet, base: mpq, rounds: Rounds) -> WeightedRows:
    return tuple((signed(x, y), base ** -net_votes(rounds, signed(x, y))) for x, y in T)


def normaliser(base: mpq, votes: int, error: mpq) -> mpq:
    """The factor by which a round changes the total weight."""
    return error * base**votes + (1 - error) * base**-votes


def training_error_bounded(share: mpq, factors: Vector) -> bool:
    """The share of errors is at most the product of the rounds' normalisers."""
    bound = mpq(1)
    for factor in factors:
        bound *= factor
    return share <= bound


def error_falls_exponentially(T: TrainingSet, base: mpq, result: Rounds) -> bool:
    """Each round with ε ≤ 1/2 - edge scales the bound by 1 - 2 edge², where base = 1 + 2 edge."""
    edge = (base - 1) / 2
    good_rounds = sum(error <= mpq(1, 2) - edge for _, _, error in result)
    return share_wrong(T, result) <= (1 - 2 * edge * edge) ** good_rounds


@exact
@require(fits)
@require(lambda w, directions: all(has_width(len(w), drawn) for drawn in directions), enabled=True)
@require(lambda T, base, most_votes: len(T) > 0 and base > 1 and most_votes > 0, enabled=True)
@ensure(error_falls_exponentially)
@ensure(
    lambda T, base, result: training_error_bounded(
        share_wrong(T, result), tuple(normaliser(base, k, error) for _, k, error in result)
    )
)
def AdaBoost(
    T: TrainingSet, w: Vector, directions: tuple[Vectors, ...], base: mpq, most_votes: int = 20
) -> Rounds:
    """One round for each tuple of directions, along which RCD searches from w for the voter."""
    rounds: Rounds = ()
    total = mpq(len(T))
    for drawn in directions:
        invariant(total == sum(cost for _, cost in reweighted(T, base, rounds)), "total_weight")
        rows = reweighted(T, base, rounds)
        voter = weighted_RCD(rows, w, drawn)
        error = weighted_error(rows, voter) / total
        votes = min(range(most_votes + 1), key=lambda k: normaliser(base, k, error))
        rounds = (*rounds, (voter, votes, error))
        total *= normaliser(base, votes, error)
    return rounds
