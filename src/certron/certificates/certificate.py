"""A model and its claims, with a description of the data that they are about."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from certron._design.rows import DenseRows
from certron._design.sparse_rows import table_rows
from certron._kernel import claims
from certron._kernel.claims import NAMES, Claim, Errors, bare
from certron._kernel.gate import Checked, Question
from certron._kernel.models import Linear, Model
from certron._support import InputError, public, write_atomically
from certron._support.records import OnDemand
from certron._tables.matrix import Matrix
from certron.certificates._schema import SavedClaim, SavedModel
from certron.certificates.codec import from_json, from_record, to_json, to_record
from certron.certificates.decisions import decisions, widths
from certron.data import families
from certron.data.convert import as_features
from certron.data.families import Family, Multiclass, Polynomial, Regression
from certron.data.reading import TableSpec
from certron.data.table.roles import NO_ROLES, Roles

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Subject(TableSpec):
    """The data that a certificate is about."""

    rows: int
    intercept: bool
    negative: object
    family: Family | None = None  # None for the rows label · (1, x)

    @property
    def terms(self) -> tuple[str, ...]:
        """A name for each weight."""
        columns = ("(intercept)",) * self.intercept + tuple(self.columns)
        return tuple(self.family.terms(columns, self.intercept)) if self.family else columns

    def terms_at(self, places: Iterable[int]) -> list[str]:
        """Some of `terms`, without spelling out a name for every column."""
        if self.family:
            return list(map(self.terms.__getitem__, places))
        lead = self.intercept
        return [self.columns[j - lead] if j >= lead else "(intercept)" for j in places]

    @property
    def roles(self) -> Roles:
        """What the certificate asks of a table. A category of one level has no term to show it."""
        roles = self.family.roles if isinstance(self.family, Regression) else NO_ROLES
        levels = self.reading.levels
        single = (
            name for name, known in levels if len(known) == 1 and name in (roles.features or ())
        )
        return replace(roles, categories=(*roles.categories, *single))

    @property
    def classes(self) -> tuple[object, ...]:
        """What the model chooses from."""
        many = self.family.classes if isinstance(self.family, Multiclass) else None
        return many or (self.negative, self.positive)

    def count_examples(self, rows: Iterable[int]) -> int:
        """From how many of the table's rows these rows z come, as each has one for each rival."""
        rivals = len(self.classes) - 1
        return len({i // rivals for i in rows})

    def __getstate__(self) -> dict[str, Any]:
        family = self.family and (type(self.family).__name__, vars(self.family))
        return super().__getstate__() | {"family": family}

    def __setstate__(self, state: dict[str, Any]) -> None:
        kind, facts = state.get("family") or (None, {})
        super().__setstate__(state | {"family": kind and getattr(families, kind)(**facts)})


@public("certron.certificates")
@dataclass(frozen=True, repr=False)
class Certificate:
    """Claims with their evidence. Holding one shows nothing until `certron.check` accepts it."""

    subject: Subject
    model: Model | None
    claims: tuple[Claim, ...]
    reported: Mapping[str, str | int]  # facts about the run that no claim covers
    digest: OnDemand[str] = field(default=OnDemand(), compare=False)
    checked: tuple[Checked, ...] = field(default=(), init=False, compare=False)  # set by `issue`

    def __getstate__(self) -> dict[str, Any]:
        """The model and the claims as the file holds them, so that no private class is named."""
        saved = to_record(self.model), to_record(self.claims)
        facts = {"subject": self.subject.__getstate__(), "reported": self.reported}
        return facts | {"digest": self.digest, "json": json.dumps(to_json(saved))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if text := vars(self).pop("json", None):  # the first release pickled the fields themselves
            model, claims = from_json(json.loads(text), tuple[SavedModel, tuple[SavedClaim, ...]])
            (subject := Subject.__new__(Subject)).__setstate__(state["subject"])
            vars(self).update(subject=subject, model=from_record(model), claims=from_record(claims))

    def __repr__(self) -> str:
        claims = ", ".join(NAMES[type(bare(claim))] for claim in self.claims)
        shape = f"{self.subject.rows:,} x {len(self.subject.columns):,}"
        return f"<Certificate about {shape} data: {claims}>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate as JSON. The file is replaced whole or not at all."""
        from certron.certificates.file import certificate_text  # which imports this module

        write_atomically(path, certificate_text(self).encode())

    def predict(self, X: object) -> NDArray[Any]:
        """The model's label for each row of X. A score of exactly 0 gives the positive class."""
        return predict_rows(self, as_features(X, self.subject))


def classifier(certificate: Certificate) -> Model:
    """The certificate's model, if it has one that fits its columns."""
    if isinstance(certificate.subject.family, Regression):
        raise InputError(
            "this result says whether a regression's estimate exists, and holds no classifier: "
            "fit the model, or use train"
        )
    if certificate.model is None:
        raise InputError(
            "this result holds no classifier, only evidence that none separates the data: "
            "minimize_errors (certron minimize) finds one with the fewest errors"
        )
    subject = certificate.subject
    needed = len(subject.terms) if subject.family else len(subject.columns) + subject.intercept
    if wrong := widths(certificate.model) - {needed}:
        raise InputError(
            f"the model has {min(wrong)} weights where its columns need {needed}: "
            "the certificate is damaged, so save it again"
        )
    return certificate.model


def predict_rows(certificate: Certificate, matrix: Matrix) -> NDArray[Any]:
    subject, model = certificate.subject, classifier(certificate)
    classes = list(subject.classes)
    alike = len(set(map(type, classes))) == 1 and isinstance(classes[0], str | int | float)
    if not alike or (labels := np.array(classes)).tolist() != classes:
        labels = np.fromiter(classes, object)  # or NumPy would change them
    rows, family = table_rows(matrix, subject.intercept), subject.family
    if isinstance(family, Multiclass) and isinstance(model, Linear):
        return labels[family.winners(model.weights, rows)]
    if isinstance(family, Polynomial):
        rows = family.rows(DenseRows.unlabelled(matrix, subject.intercept))
    return labels[(decisions(model, rows, np.ones(len(rows), np.bool_)) >= 0).astype(np.intp)]


def question_in(certificate: Certificate) -> Question:
    """The rows on which a certificate was issued, which must have been in memory."""
    question = certificate.checked[0].parts
    assert isinstance(question, Question)
    return question


def claims_of(certificate: Certificate, kind: type[T]) -> list[T]:
    return [claim for claim in certificate.claims if isinstance(claim, kind)]


def listed_errors(certificate: Certificate) -> int:
    """On how many of the table's rows the model is said to err. One that separates lists none."""
    listed = (i for claim in claims_of(certificate, Errors) for i in claim.rows)
    return certificate.subject.count_examples(listed)


def is_about_new_rows(certificate: Certificate) -> bool:
    """Such rows are put in the model's terms, which changes no claim about that model alone."""
    return all(isinstance(bare(claim), claims.ErrorBound) for claim in certificate.claims)
