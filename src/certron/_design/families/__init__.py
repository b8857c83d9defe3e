"""Each kind of model makes its own rows z from a table. Two classes give label · (1, x)."""

from certron._design.families._family import Binary, Family, Variables, all_but, is_all_but
from certron._design.families._inequalities import Inequalities
from certron._design.families._multiclass import Multiclass
from certron._design.families._polynomial import MAX_DEGREE, Polynomial
from certron._design.families._regression import (
    FAMILIES,
    MANY_CLASSES,
    SIGNED,
    TWO_CLASSES,
    WITHOUT_INTERCEPT,
    FamilyName,
    Regression,
    require_sides,
)

__all__ = ["Binary", "Family", "Inequalities", "Multiclass", "Polynomial", "Regression"]
__all__ += ["FamilyName", "Variables", "all_but", "is_all_but", "require_sides"]
__all__ += ["FAMILIES", "MANY_CLASSES", "MAX_DEGREE", "SIGNED", "TWO_CLASSES", "WITHOUT_INTERCEPT"]
