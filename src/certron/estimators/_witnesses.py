"""An estimator's `witness_`, which on wide data is found when it is first read."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from certron._cone.decide import Witness
from certron._cone.routes import decide
from certron._cone.rows import SearchQuestion
from certron._kernel.claims import Inseparable, Overlap
from certron._kernel.gate import Checked
from certron._support import mpq
from certron.certificates.certificate import Certificate, claims_of, question_in

FoundWitness: TypeAlias = Mapping[int, mpq] | None


class Witnesses:
    """An attribute that holds what `witness_in` gives, or a tuple with one for each class."""

    def __set__(self, estimator: object, value: object) -> None:
        vars(estimator)["witness_"] = value

    def __delete__(self, estimator: object) -> None:
        del vars(estimator)["witness_"]

    def __get__(self, estimator: object, owner: type) -> Any:
        if estimator is None or "witness_" not in vars(estimator):
            raise AttributeError(f"{owner.__name__} has no witness_ until it is fitted")
        held = vars(estimator)["witness_"]
        self.__set__(estimator, tuple(map(_read, held)) if type(held) is tuple else _read(held))
        return vars(estimator)["witness_"]


def _read(held: FoundWitness | Callable[[], FoundWitness]) -> FoundWitness:
    return held() if callable(held) else held


def witness_in(certificate: Certificate) -> FoundWitness | Callable[[], FoundWitness]:
    """By the table's rows. For an overlap, a function that keeps a copy of the rows it needs."""
    question = question_in(certificate)
    if found := claims_of(certificate, Inseparable):
        return question.by_example(found[0].witness)
    if not (overlaps := claims_of(certificate, Overlap)):
        return None
    listed = np.array(list(overlaps[0].multipliers), np.intp)
    assert isinstance(question, SearchQuestion)
    tied = SearchQuestion(question.rows.take(listed), question.bias, question.ties[listed])

    def solve() -> FoundWitness:
        witness = decide(tied.rows)
        assert isinstance(witness, Witness)
        Checked(tied, None, (Inseparable(witness.multipliers),))
        return {int(listed[i]): weight for i, weight in witness.multipliers.items()}

    return solve
