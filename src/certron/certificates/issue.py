"""The one way from a search to its caller: through the kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

from certron._kernel.claims import AboutModel, Claim, Inseparable
from certron._kernel.gate import Checked, Question, Rejected
from certron._kernel.models import Model
from certron._kernel.row_lists import bare
from certron._support import Vector, mpq
from certron._support.rationals import bounded_denominator
from certron.certificates._explain import explain
from certron.certificates._families import digest_of
from certron.certificates.certificate import Certificate, Subject
from certron.data.dataset import Dataset
from certron.data.families import Family, Polynomial, question_of
from certron.data.reading import TableSpec
from certron.verified.errors import CertronError


def issue(
    data: Dataset,
    intercept: bool,
    model: Model | None,
    claims: Sequence[Claim | Checked],
    reported: Mapping[str, str | int] | None = None,
    family: Family | None = None,
) -> Certificate:
    """A certificate of claims that the kernel accepts. Otherwise `CheckFailed` is raised."""
    checked = check_claims(question_of(data, intercept, family), model, claims)
    held, digest = tuple(c.claim for c in checked), partial(digest_of, data, family)
    require_covered_witness(data.matrix.row, family, held)
    subject = subject_of(data, len(data), intercept, family)
    certificate = Certificate(subject, model, held, dict(reported or {}), digest)
    object.__setattr__(certificate, "checked", checked)
    return certificate


def subject_of(data: Dataset, rows: int, intercept: bool, family: Family | None) -> Subject:
    spec = {each.name: getattr(data, each.name) for each in fields(TableSpec)}
    spec |= {"rows": rows, "intercept": bool(intercept), "negative": data.negative}
    return Subject(**spec, family=family)


def require_covered_witness(
    row: Callable[[int], Vector], family: Family | None, claims: Sequence[Claim]
) -> None:
    """A witness rules out every polynomial, and not just the supports', if its rows are supports.

    For then Σ λ z, taken over the tensor powers, is orthogonal to its own terms, and so is 0.
    """
    if isinstance(family, Polynomial):
        supports, fault = set(family.supports), "of the witness is not a support"
        for i in (i for claim in claims if isinstance(claim, Inseparable) for i in claim.witness):
            if row(i) not in supports:
                raise CheckFailed(f"claim 'inseparable' fails: row {i} {fault}")


def check_claims(
    question: Question,
    model: Model | None,
    claims: Sequence[Claim | Checked],
    reference: bool = False,
) -> tuple[Checked, ...]:
    """Every claim holds, and some claim vouches for the model. None is checked twice."""
    checked = tuple(_checked(question, model, claim, reference) for claim in claims)
    require_claim_on_model(model, [c.claim for c in checked])
    return checked


def require_claim_on_model(model: Model | None, claims: Sequence[Claim]) -> None:
    if not claims:
        raise CheckFailed("there is no claim")
    if model is not None and not any(isinstance(bare(claim), AboutModel) for claim in claims):
        raise CheckFailed("no claim is about the model")


def _checked(
    question: Question, model: Model | None, claim: Claim | Checked, reference: bool
) -> Checked:
    if isinstance(claim, Checked):
        same_model = claim.model is model or not isinstance(bare(claim.claim), AboutModel)
        if claim.question is question and same_model:
            return claim
        claim = claim.claim
    try:
        return Checked(question, model, claim, reference)
    except Rejected as rejection:
        reason, row = explain(question, model, claim)
        raise CheckFailed(f"{rejection}: {reason}", row) from None


class CheckFailed(CertronError):
    """A certificate is false. `row` is the row to blame, if there is one."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason)
        self.row = row


def refuse_huge(evidence: Any) -> None:
    """The predicates put each vector and each set of multipliers over one denominator."""
    parts = vars(evidence) if is_dataclass(evidence) else evidence
    parts = tuple(parts.values()) if isinstance(parts, Mapping) else parts
    if isinstance(parts, tuple) and set(map(type, parts)) == {mpq}:
        bounded_denominator([*filter(None, parts)])
    elif isinstance(parts, tuple) and set(map(type, parts)) != {int}:
        for part in {id(part): part for part in parts}.values():
            refuse_huge(part)
