"""Inseparable data: learners for the 0/1 loss, and certified bounds on the fewest errors."""

from certron.zero_one.bracket import Minimum, minimize_errors
from certron.zero_one.bracket import Moment as Moment  # pickles name it here
from certron.zero_one.learners.settings import RCD, AdaBoost, LinearSVM, Pocket

__all__ = ["RCD", "AdaBoost", "LinearSVM", "Minimum", "Pocket", "minimize_errors"]
