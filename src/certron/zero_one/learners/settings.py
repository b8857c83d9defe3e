"""The settings of the learners for inseparable data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from numbers import Real
from typing import Literal, TypeAlias, get_args

from certron._support import Floats, InputError, Signs, public, require_count

Directions: TypeAlias = Literal[
    "adaptive", "rcd-bias", "coordinate", "example", "uniform", "spherical"
]
Start: TypeAlias = Literal["fisher", "zero"]

# (X, labels as +1 and -1, example weights) -> weights, bias first, or a fitted linear model
WeightedLearner: TypeAlias = Callable[[Floats, Signs, Floats], object]


@public("certron.zero_one")
@dataclass(frozen=True, kw_only=True)
class RCD:
    """Random coordinate descent (Li and Lin, 2007). An epoch is one optimal step along a line."""

    directions: Directions = "adaptive"
    start: Start = "fisher"

    def __post_init__(self) -> None:
        _require_choice("directions", self.directions, get_args(Directions))
        _require_choice("start", self.start, get_args(Start))


@public("certron.zero_one")
@dataclass(frozen=True, kw_only=True)
class Pocket:
    """The pocket algorithm with ratchet (Gallant, 1990). An epoch is one random draw per row."""

    start: Start = "zero"

    def __post_init__(self) -> None:
        _require_choice("start", self.start, get_args(Start))


@public("certron.zero_one")
@dataclass(frozen=True, kw_only=True)
class LinearSVM:
    """A soft-margin SVM on columns scaled to [-1, 1]. An epoch is one pass of its solver."""

    C: float = 1.0

    def __post_init__(self) -> None:
        if not (isinstance(self.C, Real) and 0 < self.C < inf):
            raise InputError(f"C is {self.C!r}: give a finite number above 0")


@public("certron.zero_one")
@dataclass(frozen=True, kw_only=True)
class AdaBoost:
    """AdaBoost over a linear learner, for at most `rounds` rounds.

    `learner` may be a function `(X, y, example_weights)`. It gets the features as floats, the
    labels as +1 and -1, and weights with mean 1. It returns a weight vector, bias first, or a
    fitted model with `coef_` and `intercept_`.
    """

    learner: RCD | Pocket | LinearSVM | WeightedLearner = field(default_factory=RCD)
    rounds: int = 50

    def __post_init__(self) -> None:
        require_count("rounds", self.rounds, least=1)
        known = isinstance(self.learner, RCD | Pocket | LinearSVM)
        if not known and (isinstance(self.learner, type) or not callable(self.learner)):
            raise InputError(
                f"learner is {self.learner!r}: give RCD(), Pocket(), LinearSVM() "
                "or a function of (X, y, example_weights)"
            )


Settings: TypeAlias = RCD | Pocket | LinearSVM | AdaBoost


def _require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}: choose from {', '.join(map(repr, choices))}")
