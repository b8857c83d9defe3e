"""The rows on which a model errs, counted part by part."""

from functools import partial
from typing import NamedTuple

import numpy as np

from certron._cone.evidence import with_rows
from certron._design.dataset import Dataset
from certron._design.sharded import Data
from certron._kernel.claims import Claim, Counted, ErrorBound, Errors
from certron._kernel.models import Model
from certron._tables.tally import FirstRows
from certron.certificates.decisions import decisions


class FoundErrors(NamedTuple):
    wrong: FirstRows  # of the table
    tied: FirstRows  # those of them where the model is undecided, and nowhere wrong
    wrong_z: tuple[int, ...] | None  # None for shards, whose claims count their rows

    def followed_by(self, later: "FoundErrors") -> "FoundErrors":
        return FoundErrors(
            self.wrong.followed_by(later.wrong), self.tied.followed_by(later.tied), None
        )

    def claim(self, unlisted: Errors | ErrorBound) -> Claim:
        """The claim, with these errors."""
        if self.wrong_z is None:
            return Counted(len(self.wrong), unlisted)
        return with_rows(unlisted, self.wrong_z)


def errors_in(data: Data, model: Model) -> FoundErrors:
    return data.fold(
        partial(_errors_in_part, model), FoundErrors.followed_by, "counting the errors"
    )


def _errors_in_part(model: Model, part: Dataset) -> FoundErrors:
    question = part.question
    signs = decisions(model, question.rows, question.ties)
    each = question.rows_per_example
    least = np.repeat(signs.reshape(len(part), each).min(axis=1), each)
    wrong_z = None if part.offsets else tuple(np.flatnonzero(signs <= 0).tolist())
    return FoundErrors(part.tally(signs <= 0), part.tally(least == 0), wrong_z)
