"""`train`: the exact perceptrons, and the way in to the other learners."""

from certron.training._margin import Margin
from certron.training._polynomial import Kernel
from certron.training._result import Training
from certron.training._train import MANY_CLASSES as MANY_CLASSES
from certron.training._train import Algorithm as Algorithm
from certron.training._train import train

__all__ = ["Kernel", "Margin", "Training", "train"]
