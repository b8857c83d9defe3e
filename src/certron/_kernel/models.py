"""The classifiers that a certificate can hold, as plain data. The gate judges their shapes too."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support import Vector, mpq


@dataclass(frozen=True)
class Linear:
    """One weight vector, bias first."""

    weights: Vector


@dataclass(frozen=True)
class Ensemble:
    """Weight vectors that each give their votes to the class that they predict."""

    voters: tuple[Vector, ...]
    votes: tuple[mpq, ...]


@dataclass(frozen=True, eq=False)
class Voted:
    """The voted perceptron: an ensemble stored as the sequence of its updates.

    Voter 0 is `initial`, and voter k is voter k - 1 plus `updates[sequence[k - 1]]`. Voter k has
    `survivals[k]` votes, so there is one more survival than there are steps in the sequence.
    """

    initial: Vector
    updates: tuple[Vector, ...]
    sequence: NDArray[np.int64]
    survivals: NDArray[np.int64]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Voted)
            and (self.initial, self.updates) == (other.initial, other.updates)
            and np.array_equal(self.sequence, other.sequence)
            and np.array_equal(self.survivals, other.survivals)
        )


Model: TypeAlias = Linear | Ensemble | Voted
