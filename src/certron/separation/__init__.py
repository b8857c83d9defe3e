"""The decision procedure, each coefficient's fate, the widest margin, and judges of models."""

from certron.separation._floating import float_perceptron, float_perceptron_bound
from certron.separation._foreign import FloatRun
from certron.separation._margin import MaxMargin, max_margin
from certron.separation.certification import Certification, certify
from certron.separation.evaluation import Evaluation, evaluate
from certron.separation.result import Separation
from certron.separation.verdict import separate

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
