"""What a model says about each row, exactly: the sign of its score or of its tally."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron.certificates._models import Ensemble, Linear, Model, Voted
from certron.data._examples import score_signs
from certron.data._matrix import Bools, Matrix, Signs, blocks, over_one_denominator
from certron.verified.gmp import mpq


def decisions(model: Model, matrix: Matrix, intercept: bool) -> Signs:
    if isinstance(model, Linear):
        return score_signs(matrix, model.weights, intercept)
    return np.asarray(np.sign(tallies(model, matrix, intercept)[0]), dtype=np.int8)


def tallies(model: Ensemble | Voted, matrix: Matrix, intercept: bool) -> tuple[NDArray[Any], int]:
    """Each row's votes for the positive class less those against, and all votes, as integers."""
    if isinstance(model, Ensemble):
        return _ensemble(model, matrix, intercept)
    return _voted(model, matrix, intercept)


def _ensemble(model: Ensemble, matrix: Matrix, intercept: bool) -> tuple[NDArray[Any], int]:
    votes = over_one_denominator(model.votes)[0]
    total = sum(map(abs, votes))
    kind = np.int64 if total < 2**63 else object
    tally = np.zeros(matrix.shape[0], dtype=kind)
    for voter, vote in zip(model.voters, votes, strict=True):
        tally += np.where(score_signs(matrix, voter, intercept) >= 0, 1, -1).astype(kind) * vote
    return tally, total


def _voted(model: Voted, matrix: Matrix, intercept: bool) -> tuple[NDArray[Any], int]:
    """Votes are whole numbers with a total below 2**53, so doubles add them exactly."""
    in_favour = np.zeros(matrix.shape[0])
    cells, reach = _as_integers(matrix, intercept)
    for voters, votes in _voters(model):
        largest = np.maximum(np.abs(voters).max(axis=1, keepdims=True, initial=0), 1)
        exact = int(largest.max(initial=1)) * reach < 2**53  # no partial sum is ever rounded
        doubles = (voters if exact else voters / largest).astype(np.float64)
        for rows in blocks(matrix.shape[0], len(voters)):
            if exact:
                in_favour[rows] += votes @ (doubles @ cells[rows].T >= 0)
            else:
                in_favour[rows] += votes @ _classes(voters, doubles, matrix.take(rows), intercept)
    total = int(model.survivals.sum())
    return 2 * in_favour.astype(np.int64) - total, total


def _as_integers(matrix: Matrix, intercept: bool) -> tuple[NDArray[np.float64], int]:
    """The rows (1, x) scaled to integers, and the largest Σ|x|: 2**53 or more if that fails."""
    if (decimals := matrix.decimals()) is None:
        return matrix.floats, 2**53
    cells, places = decimals
    if intercept:
        cells = np.column_stack([np.full(len(cells), 10.0**places), cells])
    return cells, int(np.abs(cells).sum(axis=1).max(initial=1))


def _voters(model: Voted) -> Iterator[tuple[NDArray[Any], NDArray[np.float64]]]:
    """Batches of the voters that have votes, all scaled to integers, with their votes."""
    vectors = (*model.updates, model.initial)
    entries, _ = over_one_denominator([x for vector in vectors for x in vector])
    steps = np.array(entries, dtype=object).reshape(len(vectors), len(model.initial))
    if np.abs(steps).max(initial=0) * len(model.survivals) < 2**63:
        steps = steps.astype(np.int64)
    order = np.concatenate([[len(model.updates)], model.sequence]).astype(np.intp)
    last = np.zeros_like(steps[0])
    for start in range(0, len(order), 512):
        voters = last + np.cumsum(steps[order[start : start + 512]], axis=0)
        votes = model.survivals[start : start + 512]
        last = voters[-1]
        yield voters[votes > 0], votes[votes > 0].astype(np.float64)


def _classes(
    voters: NDArray[Any], doubles: NDArray[np.float64], block: Matrix, intercept: bool
) -> Bools:
    """Whether each voter's score on each row is at least 0.

    `doubles` holds the voters scaled to at most 1 in size, each entry within 3 * 2**-53. The
    bound is that of `certron.data._signs`, with 1 in the place of every |w|.
    """
    with np.errstate(all="ignore"):
        scores = doubles[:, intercept:] @ block.floats.T
        if intercept:
            scores += doubles[:, :1]
        sizes = np.abs(block.floats).sum(axis=1) + intercept
        bounds = np.where(sizes < 2.0**1000, sizes, np.inf) * ((doubles.shape[1] + 6) * 2.0**-51)
        bounds += 2.0**-900
        classes = np.asarray(scores > bounds)
        certain = classes | (scores < -bounds)
    for i in np.flatnonzero(~certain.all(axis=0)).tolist():
        row, _ = over_one_denominator((mpq(1),) * intercept + block.row(i))
        doubtful = ~certain[:, i]
        classes[doubtful, i] = voters[doubtful].astype(object) @ np.array(row, dtype=object) >= 0
    return classes
