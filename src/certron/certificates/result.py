"""What every result has in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from numpy.typing import NDArray

from certron._support import public
from certron.certificates._display import TABLE_ROWS, Shown, table
from certron.certificates.certificate import Certificate


@public("certron.certificates")
@dataclass(frozen=True, repr=False)
class Result(Shown):
    """An answer whose certificate has passed the checker."""

    certificate: Certificate = field(repr=False)

    def __post_init__(self) -> None:
        if not self.certificate.checked:
            raise TypeError("a result needs a certificate whose claims the kernel has just checked")

    def predict(self, X: object) -> NDArray[Any]:
        """The label of each row of X, exactly. A score of 0 gives the positive class."""
        return self.certificate.predict(X)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate as JSON, atomically."""
        self.certificate.save(path)

    def _tables(self) -> list[str]:
        shown, subject = self._shown(), self.certificate.subject
        by_column = {
            title: values
            for title, name in (("weight", "weights"), ("coefficient", "coefficients"))
            if isinstance(values := shown.pop(name, None), tuple)
        }
        witness = shown.pop("witness", None)
        facts = [*shown.items(), ("positive class", str(subject.positive))]
        tables = [table((type(self).__name__, ""), facts)]
        if by_column:
            rows = list(zip(subject.terms, *by_column.values(), strict=True))
            if len(rows) > TABLE_ROWS:  # the cut should fall on the columns that play no part
                rows.sort(key=lambda row: all(value in (0, "finite") for value in row[1:]))
            tables.append(table(("column", *by_column), rows))
        if isinstance(witness, Mapping):
            tables.append(table(("witness row", "multiplier"), list(witness.items())))
        return tables
