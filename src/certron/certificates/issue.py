"""The one way from a search to its caller: through the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

from certron._kernel.claims import AboutModel, Claim, bare
from certron._kernel.gate import Checked, Question, Rejected
from certron._kernel.models import Model
from certron._support import mpq
from certron._support.rationals import bounded_denominator
from certron.certificates._explain import explain, table_rows_of
from certron.certificates._families import digest_of
from certron.certificates.certificate import Certificate, Subject
from certron.data.dataset import Dataset
from certron.data.families import Family, question_of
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
    held, digest = _claims_in(checked), partial(digest_of, data, family)
    subject = subject_of(data, len(data), intercept, family)
    certificate = Certificate(subject, model, held, dict(reported or {}), digest)
    object.__setattr__(certificate, "checked", checked)
    return certificate


def subject_of(data: Dataset, rows: int, intercept: bool, family: Family | None) -> Subject:
    spec = {each.name: getattr(data, each.name) for each in fields(TableSpec)}
    spec |= {"rows": rows, "intercept": bool(intercept), "negative": data.negative}
    return Subject(**spec, family=family)


def check_claims(
    question: Question,
    model: Model | None,
    claims: Sequence[Claim | Checked],
    reference: bool = False,
) -> tuple[Checked, ...]:
    """Every claim holds, and some claim vouches for the model. None is checked twice."""
    checked = tuple(_checked(question, model, claim, reference) for claim in claims)
    require_claim_on_model(model, _claims_in(checked))
    return checked


def _claims_in(checked: Sequence[Checked]) -> tuple[Claim, ...]:
    return tuple(claim for each in checked for claim in each.claims)


def require_claim_on_model(model: Model | None, claims: Sequence[Claim]) -> None:
    if not claims:
        raise CheckFailed("there is no claim")
    if model is not None and not any(isinstance(bare(claim), AboutModel) for claim in claims):
        raise CheckFailed("no claim is about the model")


def _checked(
    question: Question, model: Model | None, claim: Claim | Checked, reference: bool
) -> Checked:
    held = claim.claims if isinstance(claim, Checked) else (claim,)
    if isinstance(claim, Checked) and claim.parts is question:
        is_about_model = any(isinstance(bare(each), AboutModel) for each in held)
        if claim.model is model or not is_about_model:
            return claim
    try:
        return Checked(question, model, held, reference)
    except Rejected as rejection:
        reason, row = explain(rejection, table_rows_of(question))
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
