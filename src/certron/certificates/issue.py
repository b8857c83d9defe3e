"""The one way from a search to its caller: through the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial

from certron._kernel.claims import AboutModel, Claim
from certron._kernel.gate import Checked, Question, Rejected
from certron._kernel.models import Model
from certron.certificates._explain import explain
from certron.certificates._families import digest_of, uncovered_witness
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
    if reason := uncovered_witness(data, family, [c.claim for c in checked]):
        raise CheckFailed(reason)
    spec = {each.name: getattr(data, each.name) for each in fields(TableSpec)}
    spec |= {"rows": len(data), "intercept": bool(intercept), "negative": data.negative}
    held, digest = tuple(c.claim for c in checked), partial(digest_of, data, family)
    certificate = Certificate(
        Subject(**spec, family=family), model, held, dict(reported or {}), digest
    )
    object.__setattr__(certificate, "checked", checked)
    return certificate


def check_claims(
    question: Question,
    model: Model | None,
    claims: Sequence[Claim | Checked],
    reference: bool = False,
) -> tuple[Checked, ...]:
    """Every claim holds, and some claim vouches for the model. None is checked twice."""
    checked = tuple(_checked(question, model, claim, reference) for claim in claims)
    if not checked:
        raise CheckFailed("there is no claim")
    if model is not None and not any(isinstance(c.claim, AboutModel) for c in checked):
        raise CheckFailed("no claim is about the model")
    return checked


def _checked(
    question: Question, model: Model | None, claim: Claim | Checked, reference: bool
) -> Checked:
    if isinstance(claim, Checked):
        same_model = claim.model is model or not isinstance(claim.claim, AboutModel)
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
