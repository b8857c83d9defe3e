"""The AdaBoost of `certron.verified` in floating point, with its bound checked on every run."""

from collections.abc import Callable
from math import inf, log, log1p, nextafter

import numpy as np
from icontract import ensure

from certron._kernel.models import Ensemble
from certron._support import Floats, Vector, mpq
from certron._support.rationals import read_binary
from certron.verified.boundary.contracts import explained
from certron.verified.zero_one.boosting import Rounds, normaliser, training_error_bounded
from certron.zero_one.distinct_rows import DistinctRows

VOTE_UNIT = 1000  # the model counts its whole votes in thousandths
BASE = mpq(12_006_001, 11_994_001)  # its 1000th power is e to 14 digits, so those are ½ ln(odds)
LOG_BASE = log1p(BASE - 1)
ROUNDED_UP = 1 + 1e-6  # puts an error that was computed in doubles above the true one


def boost(problem: DistinctRows, rounds: int, learn: Callable[[int, Floats], Vector]) -> Ensemble:
    """`learn(round, factors)` fits the rows with their sizes multiplied by the factors."""
    voters, votes, _ = zip(*_run(problem, rounds, learn), strict=True)
    return Ensemble(voters, tuple(mpq(vote, VOTE_UNIT) for vote in votes))


def _is_bounded(problem: DistinctRows, result: Rounds) -> bool:
    """The share of errors is at most the product of the rounds' normalisers, each rounded up."""
    net_votes = sum(np.where(problem.rows.signs(voter) > 0, k, -k) for voter, k, _ in result)
    share = read_binary(problem.sizes[net_votes <= 0].sum()) / read_binary(problem.sizes.sum())
    factors = (nextafter(normaliser(BASE, votes, error), inf) for _, votes, error in result)
    return share == 0 or training_error_bounded(share, tuple(map(read_binary, factors)))


@explained
@ensure(_is_bounded, "training_error_bounded")
def _run(problem: DistinctRows, rounds: int, learn: Callable[[int, Floats], Vector]) -> Rounds:
    done: Rounds = ()
    net_votes = np.zeros(len(problem.sizes), dtype=np.int64)
    for round_ in range(rounds):
        factors = np.exp(np.maximum((net_votes.min() - net_votes) * LOG_BASE, -200))
        voter = learn(round_, factors / (factors @ (problem.sizes / problem.sizes.sum())))
        wrong = problem.rows.signs(voter) <= 0
        logs = np.log(problem.sizes) - net_votes * LOG_BASE  # the bound allows no floor on these
        weights = np.exp(logs - logs.max())
        right, error = (max(weights @ mask / weights.sum(), 1e-300) for mask in (~wrong, wrong))
        votes = round((log(right) - log(error)) / (2 * LOG_BASE))
        if not wrong.any() or (votes <= 0 and not done):
            return ((voter, VOTE_UNIT, read_binary(error * ROUNDED_UP)),)
        if votes <= 0:
            break
        done += ((voter, votes, read_binary(error * ROUNDED_UP)),)
        net_votes += np.where(wrong, -votes, votes)
    return done
