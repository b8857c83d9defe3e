"""The paper's lemmas as tests of anybody's perceptron, and the strategies that feed them.

>>> def gives_up(E, T, w):
...     return None
>>> list(check_learner(gives_up).broken)
['perceptron_converges']
"""

from certron.testing._check import check_bounds, check_learner
from certron.testing._report import Counterexample, Report
from certron.testing._strategies import (
    Problem,
    inseparable_problems,
    problems,
    rationals,
    separable_problems,
    vectors,
)

__all__ = [
    "Counterexample",
    "Problem",
    "Report",
    "check_bounds",
    "check_learner",
    "inseparable_problems",
    "problems",
    "rationals",
    "separable_problems",
    "vectors",
]
