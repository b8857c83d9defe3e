"""The types of the paper. Everything is a tuple, so nothing changes after it is made."""

from typing import TypeAlias

from certron.verified.gmp import mpq

Vector: TypeAlias = tuple[mpq, ...]  # the paper's Qvec; weights list the bias first
Example: TypeAlias = tuple[Vector, bool]  # features x, and True for the label +1
TrainingSet: TypeAlias = tuple[Example, ...]
Run: TypeAlias = tuple[TrainingSet, Vector]  # the examples that caused updates; the final weights
Votes: TypeAlias = tuple[TrainingSet, tuple[int, ...]]  # those examples; each voter's votes
