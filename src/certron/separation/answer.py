"""The verdict on a table in memory, with its certificate."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from certron._cone.decide import Separator, witness_among
from certron._cone.evidence import tie_claim
from certron._cone.routes import NARROW, fates, split_rows
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import Split
from certron._design.dataset import Dataset
from certron._design.families import Regression
from certron._kernel.claims import (
    Claim,
    Coefficient,
    Coefficients,
    Inseparable,
    Overlap,
    OverlapFates,
    Ray,
    SeparatedRows,
    Separates,
)
from certron._kernel.models import Linear, Model
from certron._support import Vector, mpq
from certron.certificates.certificate import Certificate, claims_of
from certron.certificates.issue import CheckFailed, check_claims, issue
from certron.verified.claims.separability import unit

Verdict: TypeAlias = Literal["complete", "quasi-complete", "overlap", "fragile", "uninformative"]


class Answer(NamedTuple):
    """The first fields of a `Separation`."""

    certificate: Certificate
    verdict: Verdict
    weights: Vector | None
    separated_rows: Sequence[int]
    witness: Mapping[int, mpq] | None  # None too if it would take long to find


def answer_for(data: Dataset, with_fates: bool) -> Answer:
    question = data.question
    rows, nothing = question.rows, SeparatedRows((), (mpq(0),) * question.rows.width, {})
    found = split_rows(rows) if len(rows) else Split(nothing)
    try:
        certificate = _certificate(data, found, with_fates)
    except CheckFailed:
        if not (isinstance(found, Split) and isinstance(found.claim, Overlap)):
            raise
        found = split_rows(rows, exactly=True)  # doubles have misjudged the rule
        certificate = _certificate(data, found, with_fates)
    verdict: Verdict
    if isinstance(found, Separator):
        verdict, weights, separated = "complete", found.weights, tuple(range(len(rows)))
    else:
        weights, separated = found.claim.direction, found.claim.rows
        verdict = "quasi-complete" if separated else "overlap"
    witness = next((claim.witness for claim in claims_of(certificate, Inseparable)), None)
    if isinstance(data.spec.family, Regression):
        separated, witness = question.examples(separated), witness and question.by_example(witness)
    return Answer(certificate, verdict, weights if separated else None, separated, witness)


def _certificate(data: Dataset, found: Separator | Split, with_fates: bool) -> Certificate:
    rows = data.question.rows
    if isinstance(data.spec.family, Regression) and isinstance(found, Separator):
        found = Split(SeparatedRows(tuple(range(len(rows))), found.weights, {}))  # no classifier
    model = Linear(found.weights) if isinstance(found, Separator) else None
    claim: Claim = Separates() if isinstance(found, Separator) else found.claim
    claims = [claim]
    if with_fates:
        of_fates = fates_of(rows, model, claims)
        claims = [of_fates] if isinstance(of_fates, OverlapFates) else [claim, of_fates]
    checked = check_claims(data.question, model, claims)
    witness = found.witness if isinstance(found, Split) else None
    if isinstance(claim, Overlap) and rows.width <= NARROW:
        witness = witness_among(rows, claim.multipliers)
    first = [Inseparable(witness.multipliers)] if witness else []
    return issue(data, model, [*first, *checked])


def fates_of(
    rows: SearchRows, model: Model | None, claims: Sequence[Claim]
) -> Coefficients | OverlapFates:
    """The claim about all coefficients, from those of a verdict."""
    if not len(rows):  # each axis is a ray, in both directions
        units = [unit(rows.width, j) for j in range(rows.width)]
        both = [Coefficient("undetermined", Ray(j), Ray(rows.width + j)) for j in range(rows.width)]
        return Coefficients(tuple(both), (*units, *(tuple(-x for x in v) for v in units)))
    if (ties := tie_claim(claims)) is None:
        assert isinstance(model, Linear)
        ties = SeparatedRows(tuple(range(len(rows))), model.weights, {})
    return fates(rows, ties)
