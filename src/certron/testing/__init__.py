"""Tests of any function by its contracts, and of anybody's perceptron by the paper's lemmas.

>>> def gives_up(E, T, w):
...     return None
>>> list(check_learner(gives_up).broken)
['perceptron_converges']
"""

from certron.testing._check import check_bounds, check_learner
from certron.testing._report import BrokenContract, ContractReport, Counterexample, Report
from certron.testing._strategies import (
    Problem,
    inseparable_problems,
    problems,
    rationals,
    separable_problems,
    vectors,
)
from certron.testing.contracts import check_contracts

__all__ = [
    "BrokenContract",
    "ContractReport",
    "Counterexample",
    "Problem",
    "Report",
    "check_bounds",
    "check_contracts",
    "check_learner",
    "inseparable_problems",
    "problems",
    "rationals",
    "separable_problems",
    "vectors",
]
