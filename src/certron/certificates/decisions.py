"""What a model says about each row, exactly: the sign of its score or of its tally.

No check trusts this. It makes predictions and proposes lists of errors, on which the gate rules.
"""

import numpy as np

from certron._kernel.claims import Errors
from certron._kernel.models import Ensemble, Linear, Model, Voted
from certron._kernel.rows import Rows
from certron._kernel.votes import voted_tallies
from certron._support import Bools, Integers, Signs, over_one_denominator


def decisions(model: Model, rows: Rows, ties: Bools) -> Signs:
    """At a score of 0, a voter counts for a row where `ties` is set, and else against it."""
    if isinstance(model, Linear):
        return rows.signs(model.weights)
    return np.asarray(np.sign(tallies(model, rows, ties)[0]), dtype=np.int8)


def tallies(model: Ensemble | Voted, rows: Rows, ties: Bools) -> tuple[Integers, int]:
    """Each row's votes for less those against, and all votes, as integers."""
    if isinstance(model, Voted):
        return voted_tallies(model, rows, ties), int(model.survivals.sum())
    votes = over_one_denominator(model.votes)[0]
    total = sum(map(abs, votes))
    kind = np.int64 if total < 2**63 else object
    tally = np.zeros(len(rows), dtype=kind)
    for voter, vote in zip(model.voters, votes, strict=True):
        tally += np.where(rows.signs(voter) + ties > 0, 1, -1).astype(kind) * vote
    return tally, total


def errors_of(model: Model, rows: Rows, ties: Bools) -> Errors:
    return Errors(tuple(np.flatnonzero(decisions(model, rows, ties) <= 0).tolist()))


def widths(model: Model) -> set[int]:
    """The lengths of the model's vectors: a single one, in a model that makes sense."""
    if isinstance(model, Linear):
        return {len(model.weights)}
    vectors = model.voters if isinstance(model, Ensemble) else (model.initial, *model.updates)
    return {len(vector) for vector in vectors}
