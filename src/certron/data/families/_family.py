"""What every family has, and what rows that are made from other rows share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._support import Floats, Indices, Vector, mpq, to_float
from certron.data.dataset import Dataset

MAX_COMPARISONS = 50_000_000


class Family(ABC):
    """A model that is linear in other rows than label · (1, x). A certificate holds it as data."""

    @abstractmethod
    def question(self, data: Dataset, intercept: bool) -> SearchQuestion: ...

    @abstractmethod
    def terms(self, columns: Sequence[str], intercept: bool) -> Sequence[str]:
        """A name for each weight, given one for each entry of (1, x)."""

    @abstractmethod
    def rivals(self, intercept: bool) -> str:
        """What a claim about all weights ranges over, as in "no ... separates the classes"."""

    def outcomes(self, data: Dataset) -> list[Indices]:
        """What it reads of each row beside the features, unless that is just the label's sign."""
        return []


def question_of(data: Dataset, intercept: bool, family: Family | None) -> SearchQuestion:
    if family is None:
        return data.question(intercept)
    return data.kept((family, bool(intercept)), lambda: family.question(data, bool(intercept)))


class DerivedRows(SearchRows):
    """Rows that are computed when asked for, from their exact cells."""

    def floats(self) -> Floats:
        cells, denominators = self.whole()
        pairs = cells.astype(object), np.array(denominators, object)[:, None]
        try:
            return np.asarray(np.divide(*pairs), np.float64)  # Python rounds each quotient once
        except OverflowError:
            return np.asarray(np.frompyfunc(lambda a, b: to_float(mpq(a, b)), 2, 1)(*pairs), float)

    def groups(self) -> tuple[Indices, Indices]:
        first: dict[Vector, int] = {}
        leaders = [first.setdefault(self.z(i), i) for i in range(len(self))]
        return np.unique(np.array(leaders, np.intp), return_inverse=True)
