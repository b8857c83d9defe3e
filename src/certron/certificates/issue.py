"""The one way from a search to its caller: through the kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

from certron._cone.rows import SearchQuestion
from certron._design.dataset import Dataset
from certron._design.families import Inequalities
from certron._design.sharded import Data
from certron._kernel.claims import AboutModel, Claim, bare
from certron._kernel.gate import Checked, Parts, Question, Rejected
from certron._kernel.models import Model
from certron._support import CertronError, mpq
from certron._support.rationals import bounded_denominator
from certron.certificates._explain import explain
from certron.certificates._shards import ShardedParts
from certron.certificates.certificate import Certificate
from certron.certificates.codec import claim_name


class CheckFailed(CertronError):
    """A certificate is false. `row` is the row to blame, if there is one."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason)
        self.row = row


def issue(
    data: Data,
    model: Model | None,
    claims: Sequence[Claim | Checked],
    reported: Mapping[str, str | int] | None = None,
) -> Certificate:
    """A certificate of claims that the kernel accepts. Otherwise `CheckFailed` is raised."""
    parts, digest = parts_of(data)
    checked = check_claims(parts, model, claims)
    held = tuple(claim for each in checked for claim in each.claims)
    certificate = Certificate(data.spec, len(data), model, held, dict(reported or {}), digest)
    object.__setattr__(certificate, "checked", checked)
    return certificate


def parts_of(data: Data) -> tuple[Parts, Callable[[], str | None]]:
    """The data as the gate takes it, and a way to its digest once the gate has seen it."""
    if isinstance(data, Dataset):
        return data.question, data.digest
    parts = ShardedParts(data)
    return parts, lambda: parts.digest


def check_claims(
    parts: Parts, model: Model | None, claims: Sequence[Claim | Checked], reference: bool = False
) -> tuple[Checked, ...]:
    """Every claim holds, and some claim vouches for the model. None is checked twice."""
    is_in_shards = isinstance(parts, ShardedParts)  # then one pass must serve all the claims
    groups = [claims] if is_in_shards else [[claim] for claim in claims]
    checked = tuple(_checked(parts, model, group, reference) for group in groups)
    held = [bare(claim) for each in checked for claim in each.claims]
    if not held:
        raise CheckFailed("there is no claim")
    if model is not None and not any(isinstance(claim, AboutModel) for claim in held):
        raise CheckFailed("no claim is about the model")
    return checked


def _checked(
    parts: Parts, model: Model | None, group: Sequence[Claim | Checked], reference: bool
) -> Checked:
    held = tuple(
        c for each in group for c in (each.claims if isinstance(each, Checked) else [each])
    )
    if isinstance(known := group[0], Checked) and known.parts is parts and known.claims == held:
        is_about_model = any(isinstance(bare(claim), AboutModel) for claim in held)
        if known.model is model or not is_about_model:
            return known
    try:
        return Checked(parts, model, held, reference)
    except Rejected as rejection:
        reason, row = explain(rejection)
        question = rejection.evidence.question
        if row is not None and (
            isinstance(question, Inequalities) or question.rows_per_example > 1
        ):
            row = parts.table_row(row) if isinstance(parts, ShardedParts) else _owner(question, row)
            reason += f" (that is one of the inequalities on the table's row {row})"
        raise CheckFailed(f"claim '{claim_name(rejection.claim)}' fails: {reason}", row) from None


def _owner(question: Question, row: int) -> int:
    """The table's row from which a row z comes. Of a pair, it is the earlier."""
    assert isinstance(question, SearchQuestion)
    return min(question.by_example({row: mpq(1)}))


def refuse_huge(evidence: Any) -> None:
    """The predicates put each vector and each set of multipliers over one denominator."""
    parts = vars(evidence) if is_dataclass(evidence) else evidence
    parts = tuple(parts.values()) if isinstance(parts, Mapping) else parts
    if isinstance(parts, tuple) and set(map(type, parts)) == {mpq}:
        bounded_denominator([*filter(None, parts)])
    elif isinstance(parts, tuple) and set(map(type, parts)) != {int}:
        for part in {id(part): part for part in parts}.values():
            refuse_huge(part)
