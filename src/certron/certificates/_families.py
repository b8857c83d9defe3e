"""What a family adds to the rules for a certificate."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

import numpy as np

from certron._kernel.claims import (
    NAMES,
    Claim,
    Coefficients,
    ErrorBound,
    Errors,
    Inseparable,
    Overlap,
    OverlapFates,
    SeparatedRows,
    Separates,
    bare,
)
from certron._kernel.models import Linear, Model
from certron._support import Bools, InputError, some
from certron._tables.matrix import DenseMatrix, Matrix
from certron.certificates.certificate import Subject
from certron.certificates.digest import digest_of_sum, table_digest
from certron.data.dataset import Dataset
from certron.data.families import Family, Polynomial, Regression
from certron.data.held_out import unseen_positive
from certron.data.table.labels import find_class, in_order

_ABOUT_THE_CONE = Inseparable | SeparatedRows | Overlap | Coefficients | OverlapFates


def require_fit(subject: Subject, model: Model | None, claims: Iterable[Claim]) -> None:
    """A claim that is true of a family's rows, but would not mean what it says, is malformed."""
    if (family := subject.family) is None:
        return
    claims = map(bare, claims)
    if isinstance(family, Regression):
        if model or not all(isinstance(claim, _ABOUT_THE_CONE) for claim in claims):
            raise InputError("a regression has no model, and only claims about all coefficients")
        return
    if not isinstance(model, Linear):
        raise InputError("data.family needs a linear model")
    if isinstance(family, Polynomial) and not (
        subject.intercept and all(len(v) == len(subject.columns) for v in family.supports)
    ):
        raise InputError("a kernel needs an intercept, and supports with an entry for each column")
    rows = subject.rows * (len(subject.classes) - 1)
    for claim in claims:
        is_separator = isinstance(claim, SeparatedRows) and len(claim.rows) == rows
        if not (is_separator or isinstance(claim, Separates | Errors | ErrorBound | Inseparable)):
            raise InputError(f"data.family does not take this claim '{NAMES[type(claim)]}'")


def digested_tables(data: Dataset, family: Family | None) -> list[tuple[Matrix, Bools]]:
    """If a family reads more than the label's sign, the features and the rest go apart."""
    if not (outcomes := family.outcomes(data) if family else []):
        return [(data.matrix, data.is_positive)]
    tables = data.matrix, DenseMatrix(np.column_stack(outcomes).astype(np.float64))
    return [(table, np.ones(len(data), np.bool_)) for table in tables]


def digest_of(data: Dataset, family: Family | None) -> str | None:
    digests = [table_digest(*table) for table in digested_tables(data, family)]
    return _joined([*filter(None, digests)]) if all(digests) else None


def digest_of_sums(rows: int, sums: Sequence[tuple[int, int]]) -> str:
    """The same from each of those tables' width and `sum_of_row_hashes`."""
    return _joined([digest_of_sum(rows, width, total) for width, total in sums])


def _joined(digests: Sequence[str]) -> str:
    return digests[0] if len(digests) == 1 else sha256(",".join(digests).encode()).hexdigest()


def family_departures(data: Dataset, subject: Subject, *, was_loaded: bool) -> tuple[str, ...]:
    """Choices of the certificate's that change the question, and that its reader did not make."""
    found, family = [unseen_positive(data)], subject.family
    if data.left_out_lines and not was_loaded:
        found.append(f"rows with missing values left out: {some(data.left_out_lines)}")
    if isinstance(family, Regression) and family.kind == "ordinal":
        own = in_order(data.classes, data.orders.get(data.label, ()))
        places = [k for label in own if (k := find_class(family.classes, label)) is not None]
        if places != sorted(places):
            found.append(f"grades taken in the order {some(family.classes)}")
    return tuple(filter(None, found))
