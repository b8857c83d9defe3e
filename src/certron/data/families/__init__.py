"""Other models are other rows: ways to make `Rows` from a table, beside label · (1, x)."""

from certron.data.families._design import Factor, Term
from certron.data.families._family import Family, question_of
from certron.data.families._inequalities import Inequalities
from certron.data.families._multiclass import Multiclass
from certron.data.families._polynomial import MAX_DEGREE, Polynomial
from certron.data.families._regression import (
    MANY_CLASSES,
    TWO_CLASSES,
    WITHOUT_INTERCEPT,
    FamilyName,
    Regression,
    require_sides,
)

__all__ = ["Family", "Inequalities", "Multiclass", "Polynomial", "Regression", "question_of"]
__all__ += ["Factor", "FamilyName", "Term", "require_sides"]
__all__ += ["MANY_CLASSES", "MAX_DEGREE", "TWO_CLASSES", "WITHOUT_INTERCEPT"]
