"""The fewest errors: a search from above, and a tree of witnesses from below."""

from certron.zero_one.bracket._climb import Moment
from certron.zero_one.bracket._minimize import Minimum, minimize_errors

__all__ = ["Minimum", "Moment", "minimize_errors"]
