"""The verified perceptron of Murphy, Gray and Stewart (2017), with its lemmas as contracts.

>>> T = training_set([[2], [1]], [True, False])
>>> perceptron(9, T, qvec([0, 0]))
(mpq(-3,1), mpq(2,1))

The paper is `vectors`, `definitions`, `layers`, `bounds`, `lemmas` and `variants`, in that order.
Beyond it are more `learners`, Li and Lin's `line_search` and `zero_one`, the `claims` of
certificates, `new_rows` and `model_rows`. All are translated to Coq, and every contract is proved.
`boundary`, `guards`, `gmp` and `errors` are not translated.
"""

from certron.verified.boundary.contracts import LemmaViolation, invariant
from certron.verified.boundary.inputs import fueled_perceptron, qvec, training_set
from certron.verified.bounds import (
    ABC,
    lower_constant,
    mistake_bound,
    sufficient_fuel,
    upper_constant,
)
from certron.verified.definitions import (
    class_of,
    consb,
    correct_class,
    correctly_classified,
    misclassified,
    perceptron_criterion,
    sum_class,
)
from certron.verified.gmp import mpq
from certron.verified.layers import (
    MCE,
    certifier,
    inner_perceptron,
    inner_perceptron_MCE,
    perceptron,
    perceptron_MCE,
)
from certron.verified.learners.decision import decide, total_perceptron
from certron.verified.learners.dual import dual_perceptron, kernel_perceptron
from certron.verified.learners.filtered import filtered_MCE
from certron.verified.learners.float_bound import float_mistake_bound
from certron.verified.learners.margin import margin_perceptron
from certron.verified.learners.mira import MIRA
from certron.verified.learners.multiclass import multiclass_perceptron
from certron.verified.learners.rounded import rounded_perceptron
from certron.verified.shapes import Example, Run, TrainingSet, Vector, Votes
from certron.verified.variants import averaged_perceptron, voted_perceptron, voted_tally
from certron.verified.vectors import add, dot, normsq, scale, zero
from certron.verified.zero_one.boosting import AdaBoost
from certron.verified.zero_one.descent import RCD
from certron.verified.zero_one.pocket import pocket

__all__ = [
    "ABC",
    "MCE",
    "MIRA",
    "RCD",
    "AdaBoost",
    "Example",
    "LemmaViolation",
    "Run",
    "TrainingSet",
    "Vector",
    "Votes",
    "add",
    "averaged_perceptron",
    "certifier",
    "class_of",
    "consb",
    "correct_class",
    "correctly_classified",
    "decide",
    "dot",
    "dual_perceptron",
    "filtered_MCE",
    "float_mistake_bound",
    "fueled_perceptron",
    "inner_perceptron",
    "inner_perceptron_MCE",
    "invariant",
    "kernel_perceptron",
    "lower_constant",
    "margin_perceptron",
    "misclassified",
    "mistake_bound",
    "mpq",
    "multiclass_perceptron",
    "normsq",
    "perceptron",
    "perceptron_MCE",
    "perceptron_criterion",
    "pocket",
    "qvec",
    "rounded_perceptron",
    "scale",
    "sufficient_fuel",
    "sum_class",
    "total_perceptron",
    "training_set",
    "upper_constant",
    "voted_perceptron",
    "voted_tally",
    "zero",
]
