"""The decision procedure, each coefficient's fate, the widest margin, and the certifier."""

from certron.separation._certify import Certification, certify
from certron.separation._margin import MaxMargin, max_margin
from certron.separation._oracle import FloatRun, float_perceptron
from certron.separation._separate import Separation, separate

__all__ = [
    "Certification",
    "FloatRun",
    "MaxMargin",
    "Separation",
    "certify",
    "float_perceptron",
    "max_margin",
    "separate",
]
