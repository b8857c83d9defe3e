"""AdaBoost (Freund and Schapire, 1997), with short rational votes."""

from collections.abc import Callable
from math import log

import numpy as np

from certron._kernel.models import Ensemble
from certron._support import Floats, Vector, mpq
from certron.zero_one.distinct_rows import DistinctRows

VOTE_UNIT = 1000  # votes are whole thousandths


def boost(problem: DistinctRows, rounds: int, learn: Callable[[int, Floats], Vector]) -> Ensemble:
    """`learn(round, factors)` fits the rows with their sizes multiplied by the factors.

    The factors follow the rounded votes, so the usual bound holds for the model that is returned:
    its error is at most the product of the rounds' normalisers.
    """
    voters: list[Vector] = []
    votes: list[mpq] = []
    tallies = np.zeros(len(problem.sizes), dtype=np.int64)
    total = problem.sizes.sum()
    for round_ in range(rounds):
        factors = np.exp(np.maximum((tallies.min() - tallies) / VOTE_UNIT, -200))
        factors /= factors @ (problem.sizes / total)
        voter = learn(round_, factors)
        wrong = problem.rows.signs(voter) <= 0
        shares = factors * (problem.sizes / total)
        right, error = (max(float(shares @ mask), 1e-300) for mask in (~wrong, wrong))
        vote = round(VOTE_UNIT * (log(right) - log(error)) / 2)
        if not wrong.any() or (vote <= 0 and not voters):
            return Ensemble((voter,), (mpq(1),))
        if vote <= 0:
            break
        voters.append(voter)
        votes.append(mpq(vote, VOTE_UNIT))
        tallies += np.where(wrong, -vote, vote)
    return Ensemble(tuple(voters), tuple(votes))
