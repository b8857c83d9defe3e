"""`separate`: does a regression's estimate exist?"""

import sys
from dataclasses import replace

from certron._cone.decide import Separator
from certron._cone.routes import (
    split_exactly,
    split_rows,
    witness_of,
)
from certron._cone.rows import SearchQuestion
from certron._cone.split import NARROW, Split
from certron._kernel.claims import (
    Claim,
    Inseparable,
    Overlap,
    SeparatedRows,
    Separates,
)
from certron._kernel.models import Linear
from certron._support import listing, mpq, show
from certron.certificates.certificate import Certificate, claims_of
from certron.certificates.issue import CheckFailed, check_claims, issue
from certron.data.dataset import Dataset
from certron.data.families import (
    FamilyName,
    question_of,
)
from certron.data.outcome import Asked, Posed
from certron.data.regression import pose
from certron.data.shards import is_sharded
from certron.data.table.cells import Notation
from certron.data.table.roles import given_sides
from certron.separation._precision import has_single_type
from certron.separation.result import Separation, Verdict, fates_of


def separate(
    X: object,
    y: object = None,
    *,
    positive: object = None,
    intercept: bool = True,
    coefficients: bool = False,
    family: FamilyName = "binary",
    formula: str | None = None,
    example_weights: object = None,
    failures: object = None,
    time: object = None,
    strata: object = None,
    drop_missing: bool = False,
) -> Separation:
    """Decide exactly whether a regression's data is separated: completely, in part or not at all.

    >>> result = separate([[1], [2], [2], [3]], [0, 0, 1, 1])
    >>> result.verdict, result.separated_rows, result.coefficients
    ('quasi-complete', (0, 3), ('-inf', '+inf'))

    Args:
        X: The features, a `Dataset`, a frame with all that `formula` names, or a statsmodels model.
            Or a table in shards: a Dask array or frame, or a folder of Parquet files.
        y: The outcome: two classes, or what `family` takes.
        positive: Of two classes, the one that counts as 1. By default, the one that sorts last.
        intercept: False if X has a constant column of its own.
        coefficients: Whether the certificate is also to hold each coefficient's fate.
        family: "binary", "binomial", "multinomial", "ordinal", "poisson", "cox" or "conditional".
        formula: Such as "y ~ a * b + C(g)". Any function in it is run, so it must be your own.
        example_weights: A row of weight 0 is left out. This and the next three may name columns.
        failures: For "binomial", where y counts the successes.
        time: For "cox", where y says whether the event happened.
        strata: For "conditional" and "cox".
        drop_missing: Leave out rows with a missing value, in place of an error.
    """
    sides = given_sides(
        failures=failures, time=time, strata=strata, example_weights=example_weights
    )
    asked, caller = Asked(family, formula, sides, positive, bool(intercept)), sys._getframe(1)
    if is_sharded(X):
        from certron.data.shards.opening import Shards
        from certron.separation.shards import separate_in_parts

        shards = Shards.of(X, y, sides, drop_missing=drop_missing)
        return separate_in_parts(shards, asked, coefficients)[0]
    context = {} if formula is None else caller.f_globals | caller.f_locals
    posed = pose(X, y, asked, bool(drop_missing), context)
    result = separation_of(posed, coefficients, () if isinstance(X, Dataset) else posed.data.notes)
    return replace(result, witness=vars(result)["witness"], _single=has_single_type(X))


def separation_of(posed: Posed, coefficients: bool, notes: tuple[str, ...] = ()) -> Separation:
    question = question_of(posed.data, posed.intercept, posed.family)
    rows, nothing = question.rows, SeparatedRows((), (mpq(0),) * question.rows.width, {})
    found = split_rows(rows) if len(rows) else Split(nothing)
    try:
        certificate = _certificate(posed, found, coefficients)
    except CheckFailed:
        if not (isinstance(found, Split) and isinstance(found.claim, Overlap)):
            raise
        found = split_exactly(rows)  # doubles have misjudged the rule
        certificate = _certificate(posed, found, coefficients)
    verdict: Verdict
    if isinstance(found, Separator):
        verdict, weights, separated = "complete", found.weights, tuple(range(len(rows)))
    else:
        weights, separated = found.claim.direction, found.claim.rows
        verdict = "quasi-complete" if separated else "overlap"
    witness = next((claim.witness for claim in claims_of(certificate, Inseparable)), None)
    if posed.family:
        separated, witness = question.examples(separated), witness and question.by_example(witness)
    facts = verdict, weights if separated else None, separated, witness
    notes = _notes(posed, question) + notes
    return Separation(certificate, *facts, notes, _data=posed.data, _index=posed.labels)


def _certificate(posed: Posed, found: Separator | Split, with_fates: bool) -> Certificate:
    data, family, intercept, _ = posed
    question = question_of(data, intercept, family)
    rows = question.rows
    if family and isinstance(found, Separator):  # a regression's direction is no classifier
        found = Split(SeparatedRows(tuple(range(len(rows))), found.weights, {}))
    model = Linear(found.weights) if isinstance(found, Separator) else None
    claim: Claim = Separates() if isinstance(found, Separator) else found.claim
    claims = [claim]
    if with_fates:  # the fates of an `Overlap` hold it too
        claims = [*claims[isinstance(claim, Overlap) :], fates_of(rows, model, claim)]
    checked = check_claims(question, model, claims)
    witness = found.witness if isinstance(found, Split) else None
    if isinstance(claim, Overlap) and rows.width <= NARROW:
        witness = witness_of(rows, claim)
    first = [Inseparable(witness.multipliers)] if witness else []
    return issue(data, intercept, model, [*first, *checked], family=family)


def _notes(posed: Posed, question: SearchQuestion) -> tuple[str, ...]:
    data, family, intercept, _ = posed
    if not len(question.rows):
        return ("No two outcomes can be compared, so the data says nothing of any coefficient.",)
    is_sorted = family and family.kind == "ordinal" and not data.orders.get(data.label)
    if family and is_sorted and isinstance(Notation().meaning(family.classes[-1]), str):
        order = " < ".join(map(show, family.classes))
        return (f"The grades were sorted as text, {order}. For another order, number them.",)
    has_own_columns = family and (family.formula is not None or family.kind == "multinomial")
    constants = question.rows.constants() if intercept and not has_own_columns else {}
    names = [show(data.columns[j - 1]) for j, value in constants.items() if j and value]
    if not names:
        return ()
    subject = "Column {} is" if len(names) == 1 else "Columns {} are"
    return (
        subject.format(listing(names, len(names), 4)) + " constant, like the intercept. "
        "If the data has its own intercept column, give intercept=False (--no-intercept).",
    )
