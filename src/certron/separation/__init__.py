"""The decision procedure, each coefficient's fate, the widest margin, and judges of models."""

from importlib import import_module
from typing import TYPE_CHECKING

from certron.separation._certify import Certification, certify
from certron.separation._evaluate import Evaluation, evaluate
from certron.separation._foreign import FloatRun
from certron.separation._margin import MaxMargin, max_margin
from certron.separation.result import Separation
from certron.separation.verdict import separate

if TYPE_CHECKING:
    from certron.training.floating import float_perceptron, float_perceptron_bound
else:

    def __getattr__(name: str) -> object:
        """The float perceptron is public here, beside `certify`, and lives with the other loops."""
        if name not in ("float_perceptron", "float_perceptron_bound"):
            raise AttributeError(f"module 'certron.separation' has no attribute {name!r}")
        return getattr(import_module("certron.training.floating"), name)


__all__ = [
    "Certification",
    "Evaluation",
    "FloatRun",
    "MaxMargin",
    "Separation",
    "certify",
    "evaluate",
    "float_perceptron",
    "float_perceptron_bound",
    "max_margin",
    "separate",
]
