"""What every family has, and what rows that are made from other rows share."""

from abc import ABC, abstractmethod

import numpy as np

from certron._kernel.gate import Question
from certron._kernel.rows import Rows
from certron._support import Indices, Vector
from certron.data.dataset import Dataset


class Family(ABC):
    """A model that is linear in other rows than label · (1, x). A certificate holds it as data."""

    @abstractmethod
    def question(self, data: Dataset, intercept: bool) -> Question: ...

    @abstractmethod
    def terms(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        """A name for each weight, given one for each entry of (1, x)."""

    @abstractmethod
    def rivals(self, intercept: bool) -> str:
        """What a claim about all weights ranges over, as in "no ... separates the classes"."""


def question_of(data: Dataset, intercept: bool, family: Family | None) -> Question:
    return family.question(data, bool(intercept)) if family else data.question(intercept)


class DerivedRows(Rows):
    """Rows that are computed when asked for, and so have no faster way to find equal ones."""

    def groups(self) -> tuple[Indices, Indices]:
        first: dict[Vector, int] = {}
        leaders = [first.setdefault(self.z(i), i) for i in range(len(self))]
        return np.unique(np.array(leaders, np.intp), return_inverse=True)
