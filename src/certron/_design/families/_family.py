"""What every family has, the family of two classes, and what derived rows share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.sparse_rows import table_rows
from certron._support import Floats, Indices, Vector, hyperplane, mpq, to_float
from certron._tables.cells import number_in, text_of
from certron._tables.matrix import Matrix

MAX_COMPARISONS = 50_000_000


class Variables(NamedTuple):
    """What a family reads of a table."""

    x: Matrix  # its features, or its terms
    intercept: bool
    y: Indices  # each row's class as a position, or whether its count is above 0; -1 if weightless
    sides: Mapping[str, Indices]


@dataclass(frozen=True)
class Family(ABC):
    """A model that is linear in some rows z. A certificate holds it as data."""

    classes: tuple[object, ...]  # of two, the negative and the positive one; none for a count
    reads_only_signs: ClassVar[bool] = True  # whether a row's outcome is just ±1

    @abstractmethod
    def question(self, table: Variables) -> SearchQuestion:
        """The rows z of this table."""

    @abstractmethod
    def rivals(self, intercept: bool) -> str:
        """What a claim about all weights ranges over, as in "no ... separates the classes"."""

    def reference_question(self, table: Variables) -> SearchQuestion:
        """The same question, with the rows that `certron.verified` defines, if it does."""
        return self.question(table)

    def width(self, entries: int) -> int:
        """How many weights it has, if (1, x) has so many entries."""
        return entries

    def entry_of(self, j: int, entries: int) -> int:
        """The entry of (1, x) that weight j multiplies. It is negative if there is none."""
        return j

    def weight_name(self, j: int, entries: int, entry_name: Callable[[int], str]) -> str:
        return entry_name(j)


@dataclass(frozen=True)
class Binary(Family):
    """A classifier for two classes. Each row of the table gives label · (1, x)."""

    @classmethod
    def against_rest(cls, labels: Sequence[object], k: int) -> "Binary":
        """Label k against the other one, or against all the others."""
        return cls((labels[1 - k] if len(labels) == 2 else all_but(labels[k]), labels[k]))

    def question(self, table: Variables) -> SearchQuestion:
        positive = table.y == 1
        rows = table_rows(table.x, table.intercept, positive)
        return SearchQuestion(rows, table.intercept, positive)

    def rivals(self, intercept: bool) -> str:
        return hyperplane(intercept)


def all_but(label: object) -> str:
    """The name of the class that holds every other label."""
    return f"not {text_of(label)}"


def is_all_but(name: object, label: object) -> bool:
    """Whether `all_but` gives that name to the label. A file spells the label 1.0 as 1."""
    if not (isinstance(name, str) and name.startswith("not ")):
        return False
    number = number_in(name.removeprefix("not "))
    return name == all_but(label) or (number is not None and number == number_in(label))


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
