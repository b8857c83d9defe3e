"""Other models are other rows: ways to make `Rows` from a table, beside label · (1, x)."""

from certron.data.families._family import Family, question_of
from certron.data.families._multiclass import Multiclass
from certron.data.families._polynomial import MAX_DEGREE, Polynomial

__all__ = ["MAX_DEGREE", "Family", "Multiclass", "Polynomial", "question_of"]
