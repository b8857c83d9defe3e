"""A model and its claims, with a description of the data that they are about."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron.certificates._atomic import write_atomically
from certron.certificates._claims import NAMES, Claim
from certron.certificates._decisions import decisions
from certron.certificates._models import Model, widths
from certron.data._convert import as_features
from certron.data._matrix import Matrix
from certron.data._reading import Reading
from certron.verified.errors import InputError


@dataclass(frozen=True)
class Subject:
    """The data that a certificate is about."""

    rows: int
    columns: tuple[str, ...]
    named: bool  # whether the columns came with names
    intercept: bool
    label: str
    positive: object
    negative: object
    reading: Reading

    @property
    def terms(self) -> tuple[str, ...]:
        """A name for each weight."""
        return ("(intercept)",) * self.intercept + self.columns


@dataclass(frozen=True, repr=False)
class Certificate:
    """Claims with their evidence. Holding one shows nothing until `certron.check` accepts it."""

    subject: Subject
    model: Model | None
    claims: tuple[Claim, ...]
    reported: Mapping[str, str | int]  # facts about the run that no claim covers

    def __repr__(self) -> str:
        claims = ", ".join(NAMES[type(claim)] for claim in self.claims)
        shape = f"{self.subject.rows:,} x {len(self.subject.columns):,}"
        return f"<Certificate about {shape} data: {claims}>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate as JSON. The file is replaced whole or not at all."""
        from certron.certificates._file import certificate_text  # which imports this module

        write_atomically(path, certificate_text(self).encode())

    def predict(self, X: object) -> NDArray[Any]:
        """The model's label for each row of X. A score of exactly 0 gives the positive class."""
        subject = self.subject
        return predict_rows(self, as_features(X, subject.columns, subject.named, subject.reading))


def classifier(certificate: Certificate) -> Model:
    """The certificate's model, if it has one that fits its columns."""
    if certificate.model is None:
        raise InputError(
            "this result holds no classifier, only evidence that none separates the data: "
            "minimize_errors (certron minimize) finds one with the fewest errors"
        )
    needed = len(certificate.subject.columns) + certificate.subject.intercept
    if wrong := widths(certificate.model) - {needed}:
        raise InputError(
            f"the model has {min(wrong)} weights where its columns need {needed}: "
            "the certificate is damaged, so save it again"
        )
    return certificate.model


def predict_rows(certificate: Certificate, matrix: Matrix) -> NDArray[Any]:
    subject = certificate.subject
    negative, positive = subject.negative, subject.positive
    alike = type(negative) is type(positive) and isinstance(positive, str | int | float)
    labels = np.array([negative, positive] if alike else [None, None])
    if not alike or labels.tolist() != [negative, positive]:  # NumPy would change them
        labels = np.empty(2, dtype=object)
        labels[0], labels[1] = negative, positive
    signs = decisions(classifier(certificate), matrix, subject.intercept)
    return labels[(signs >= 0).astype(np.intp)]
