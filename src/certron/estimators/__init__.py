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
    MaxMarginClassifier,
    VotedPerceptron,
)

__all__ = [
    "AdaBoostRCD",
    "AveragedPerceptron",
    "CertifiedPerceptron",
    "InseparableWarning",
    "MaxMarginClassifier",
    "MinimumErrorClassifier",
    "PocketPerceptron",
    "RCDClassifier",
    "VotedPerceptron",
]
