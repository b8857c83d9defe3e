"""What `train` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from certron._support import Vector, mpq, public
from certron.certificates.result import Result

Status: TypeAlias = Literal["converged", "out-of-fuel", "inseparable", "finished"]


@public("certron.training")
@dataclass(frozen=True, repr=False)
class Training(Result):
    """A trained classifier, with its exact errors certified.

    Attributes:
        status: How the run ended. Pocket, RCD, the linear SVM and AdaBoost are always "finished".
        weights: The model's weights, bias first. A model that votes has many: this is then the
            voted perceptron's last voter or AdaBoost's strongest, and `predict` uses them all.
            A multiclass model has a vector for each of `classes`, end to end, and a kernel model
            one weight for each of `support_rows`.
        epochs: The epochs run, a final clean one included.
        mistakes: The updates made, or None for an algorithm that makes none.
        errors: How many training rows the model gets wrong. A score of 0 is wrong.
        mistake_bound: The most mistakes that the convergence theorem allows, by the best
            separator that the run came across. None if it came across none.
        witness: For "inseparable", multipliers λ > 0 by row, with Σ λ z = 0. With many classes,
            each is the sum of those that the certificate has for the row's rivals.
        separator: For "out-of-fuel" without `epochs`, weights that do separate the data.
        reason: Why the run stopped short of convergence.
        classes: For a multiclass model, the classes in the order of their weights.
        support_rows: For "kernel", the rows v whose (1 + x·v)^degree the weights multiply.
        last_weights: For an average, the perceptron's own last weights, from which it can go on.
    """

    status: Status
    weights: Vector
    epochs: int
    mistakes: int | None
    errors: int
    mistake_bound: int | None = None
    witness: Mapping[int, mpq] | None = None
    separator: Vector | None = None
    reason: str | None = None
    classes: tuple[object, ...] | None = None
    support_rows: tuple[int, ...] | None = None
    last_weights: Vector | None = None
