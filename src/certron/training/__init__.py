"""`train`: the three exact perceptrons, and the way in to the other learners."""

from certron.training._result import Training
from certron.training._train import train

__all__ = ["Training", "train"]
