"""A model and its claims, with a description of the data that they are about."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from certron._cone.rows import SearchQuestion
from certron._design.families import Multiclass, Polynomial, Regression
from certron._design.plain_forms import spec_from, spec_state
from certron._design.reading import as_input
from certron._design.rereading import features_of
from certron._design.rows import DenseRows
from certron._design.sparse_rows import table_rows
from certron._design.spec import Spec
from certron._kernel import claims
from certron._kernel.claims import Claim, Errors, bare
from certron._kernel.gate import Checked
from certron._kernel.models import Linear, Model, Voted
from certron._released import upgraded_certificate
from certron._support import InputError, public, write_atomically
from certron._support.files import FileKind, require_replaceable
from certron._support.records import OnDemand
from certron._tables.matrix import Matrix
from certron.certificates._saved_data import saved_data
from certron.certificates._schema import FORMAT, VERSION, SavedClaim, SavedModel
from certron.certificates.codec import (
    claim_name,
    from_json,
    from_record,
    scalar,
    to_json,
    to_record,
)
from certron.certificates.decisions import decisions, widths

T = TypeVar("T")

CERTIFICATE = FileKind("a certificate", rb'\s*\{\s*"format":\s*"%b"' % FORMAT.encode())


@public("certron.certificates")
@dataclass(frozen=True, repr=False)
class Certificate:
    """Claims with their evidence. Holding one shows nothing until `certron.check` accepts it."""

    spec: Spec
    rows: int
    # A file's short forms are spelt out on first use, after its columns have met the data's.
    model: OnDemand[Model | None] = field(default=OnDemand())
    claims: OnDemand[tuple[Claim, ...]] = field(default=OnDemand())
    reported: Mapping[str, str | int] = field(default_factory=dict)  # what no claim covers
    digest: OnDemand[str | None] = field(default=OnDemand(), compare=False)
    checked: tuple[Checked, ...] = field(default=(), init=False, compare=False)  # set by `issue`

    def __getstate__(self) -> dict[str, Any]:
        """The model and the claims as the file holds them, so that no private class is named."""
        saved = to_record(self.model), to_record(self.claims)
        facts = {"spec": spec_state(self.spec), "rows": self.rows, "reported": self.reported}
        return facts | {"digest": self.digest, "json": json.dumps(to_json(saved))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = upgraded_certificate(state)
        vars(self).update(state, spec=spec_from(state["spec"]))
        if text := vars(self).pop("json", None):
            model, claims = from_json(json.loads(text), tuple[SavedModel, tuple[SavedClaim, ...]])
            vars(self).update(model=from_record(model), claims=from_record(claims))

    def __repr__(self) -> str:
        claims = ", ".join(map(claim_name, self.claims))
        return f"<Certificate about {self.rows:,} x {len(self.spec.columns):,} data: {claims}>"

    def save(
        self, path: str | PathLike[str], *, with_rows: bool = False, force: bool = False
    ) -> None:
        """Write the certificate as JSON. The file is replaced whole or not at all.

        A voted or kernel model holds training rows, and is saved only `with_rows`. A file that is
        neither empty nor a certificate is replaced only by `force`.
        """
        require_consent(holds_rows(self), with_rows=with_rows)
        require_replaceable(path, CERTIFICATE, force=force)
        write_atomically(path, certificate_text(self).encode())

    def predict(self, X: object) -> NDArray[Any]:
        """The model's label for each row of X. A score of exactly 0 gives the positive class."""
        require_classifier_family(self)
        rows = features_of(as_input(X), self.spec, may_be_transformed="estimator" in self.reported)
        return predict_rows(self, rows.matrix)


def holds_rows(certificate: Certificate) -> bool:
    """Whether its model is made of training rows: a voted one's updates, or a kernel's supports."""
    return isinstance(certificate.model, Voted) or isinstance(certificate.spec.family, Polynomial)


def require_consent(has_rows: bool, *, with_rows: bool) -> None:
    """Refuse to save a model that has training rows in it, unless the caller has agreed."""
    if has_rows and not with_rows:
        raise InputError(
            "a voted or kernel model holds training rows and their labels exactly, so whoever "
            "gets its file gets that data: to save it all the same, give --with-rows "
            "(with_rows=True)"
        )


def certificate_text(certificate: Certificate) -> str:
    """The JSON, with one line for each top-level field and each claim."""
    head = document_of(certificate, certificate.digest)
    body = ",\n".join(f"    {json.dumps(claim)}" for claim in head.pop("claims"))
    lines = [f'  "{key}": {json.dumps(value)},' for key, value in head.items()]
    return "\n".join(["{", *lines, '  "claims": [', body, "  ]", "}", ""])


def document_of(certificate: Certificate, digest: str | None) -> dict[str, Any]:
    """The certificate as parsed JSON, with this digest."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "data": saved_data(certificate.spec, certificate.rows, digest),
        "model": to_record(certificate.model),
        "reported": {key: scalar(value) for key, value in certificate.reported.items()},
        "claims": to_record(certificate.claims),
    }
    return dict(to_json(document))


def require_classifier_family(certificate: Certificate) -> None:
    if isinstance(certificate.spec.family, Regression):
        raise InputError(
            "this result says whether a regression's estimate exists, and holds no classifier: "
            "fit the model, or use train"
        )


def classifier(certificate: Certificate) -> Model:
    """The certificate's model, if it has one that fits its columns."""
    require_classifier_family(certificate)
    if certificate.model is None:
        raise InputError(
            "this result holds no classifier, only evidence that none separates the data: "
            "minimize_errors (certron minimize) finds one with the fewest errors"
        )
    if wrong := widths(certificate.model) - {needed := certificate.spec.width}:
        raise InputError(
            f"the model has {min(wrong)} weights where its columns need {needed}: "
            "the certificate is damaged, so save it again"
        )
    return certificate.model


def predict_rows(certificate: Certificate, matrix: Matrix) -> NDArray[Any]:
    spec, model = certificate.spec, classifier(certificate)
    classes = list(spec.family.classes)
    alike = len(set(map(type, classes))) == 1 and isinstance(classes[0], str | int | float)
    if not alike or (labels := np.array(classes)).tolist() != classes:
        labels = np.fromiter(classes, object)  # or NumPy would change them
    rows, family = table_rows(matrix, spec.intercept), spec.family
    if isinstance(family, Multiclass) and isinstance(model, Linear):
        return labels[family.winners(model.weights, rows)]
    if isinstance(family, Polynomial):
        rows = family.rows(DenseRows.unlabelled(matrix, spec.intercept))
    return labels[(decisions(model, rows, np.ones(len(rows), np.bool_)) >= 0).astype(np.intp)]


def question_in(certificate: Certificate) -> SearchQuestion:
    """The rows on which a certificate was issued, which must have been in memory."""
    question = certificate.checked[0].parts
    assert isinstance(question, SearchQuestion)
    return question


def claims_of(certificate: Certificate, kind: type[T]) -> list[T]:
    return [claim for claim in certificate.claims if isinstance(claim, kind)]


def count_examples(spec: Spec, rows: Iterable[int]) -> int:
    """From how many of the table's rows a classifier's rows z come: it has one for each rival."""
    rivals = len(spec.family.classes) - 1
    return len({i // rivals for i in rows})


def listed_errors(certificate: Certificate) -> int:
    """On how many of the table's rows the model is said to err. One that separates lists none."""
    listed = (i for claim in claims_of(certificate, Errors) for i in claim.rows)
    return count_examples(certificate.spec, listed)


def is_about_new_rows(certificate: Certificate) -> bool:
    """Such rows are put in the model's terms, which changes no claim about that model alone."""
    return all(isinstance(bare(claim), claims.ErrorBound) for claim in certificate.claims)
