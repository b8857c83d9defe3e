"""The decision procedure, each coefficient's fate, the widest margin, and the certifier."""

from certron.separation._margin import MaxMargin, max_margin
from certron.separation._separate import Separation, separate

__all__ = ["MaxMargin", "Separation", "max_margin", "separate"]
