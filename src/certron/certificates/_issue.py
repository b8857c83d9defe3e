"""The one way from a finder to its caller: through the checker."""

from collections.abc import Mapping, Sequence

import numpy as np

from certron.certificates._certificate import Certificate, Subject
from certron.certificates._checker import check_claim, check_claims, wrong_rows
from certron.certificates._claims import Claim, Errors
from certron.certificates._models import Model
from certron.data._dataset import Dataset
from certron.data._examples import Examples


def issue(
    data: Dataset,
    intercept: bool,
    model: Model | None,
    claims: Sequence[Claim],
    reported: Mapping[str, str | int] | None = None,
) -> Certificate:
    """A certificate of claims that the checker accepts. Otherwise `CheckFailed` is raised."""
    intercept = bool(intercept)
    check_claims(claims, model, data.examples(intercept), check_claim)
    subject = Subject(
        rows=len(data),
        columns=data.columns,
        named=data.named,
        intercept=intercept,
        label=data.label,
        positive=data.positive,
        negative=data.negative,
        reading=data.reading,
    )
    return Certificate(subject, model, tuple(claims), dict(reported or {}))


def errors_of(model: Model, rows: Examples) -> Errors:
    return Errors(tuple(np.flatnonzero(wrong_rows(model, rows)).tolist()))
