"""What every result has in common, and how a search reports on its way there."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from numpy.typing import NDArray

from certron.certificates._certificate import Certificate
from certron.certificates._display import Shown, table
from certron.certificates._file import save_certificate


@dataclass(frozen=True)
class Progress:
    """A long search's state: `done` of `total` units of work, and a few words more."""

    done: int
    total: int | None
    unit: str
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """An answer whose certificate has passed the checker."""

    certificate: Certificate = field(repr=False)

    def predict(self, X: object) -> NDArray[Any]:
        """The label of each row of X, exactly. A score of 0 gives the positive class."""
        return self.certificate.predict(X)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate as JSON, atomically."""
        save_certificate(self.certificate, path)

    def _tables(self) -> list[str]:
        shown, subject = self._shown(), self.certificate.subject
        weights = shown.pop("weights", None)
        facts = [*shown.items(), ("positive class", str(subject.positive))]
        tables = [table((type(self).__name__, ""), facts)]
        if isinstance(weights, tuple):
            rows = list(zip(subject.terms, weights, strict=True))
            tables.append(table(("column", "weight"), rows))
        return tables
