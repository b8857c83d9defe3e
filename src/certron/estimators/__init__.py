"""scikit-learn classifiers whose fits come with certificates."""

from certron.estimators._inseparable import (
    AdaBoostRCD,
    MinimumErrorClassifier,
    PocketPerceptron,
    RCDClassifier,
)
from certron.estimators._separable import (
    AveragedPerceptron,
    CertifiedPerceptron,
    InseparableWarning,
    KernelPerceptron,
    MaxMarginClassifier,
    MulticlassPerceptron,
    VotedPerceptron,
)

__all__ = [
    "AdaBoostRCD",
    "AveragedPerceptron",
    "CertifiedPerceptron",
    "InseparableWarning",
    "KernelPerceptron",
    "MaxMarginClassifier",
    "MinimumErrorClassifier",
    "MulticlassPerceptron",
    "PocketPerceptron",
    "RCDClassifier",
    "VotedPerceptron",
]
