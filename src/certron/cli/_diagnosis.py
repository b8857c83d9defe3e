"""The text of `certron separate`: the verdict, and what to blame, on one screen."""

from collections.abc import Mapping

from certron._design.dataset import Dataset
from certron._design.families import Regression
from certron._design.sharded import Data
from certron._support import hyperplane, mpq, plural, some
from certron.cli._phrases import (
    aligned_lines,
    classes,
    error_count,
    weight_lines,
    witness_line,
)
from certron.separation import Separation

_HINT = "--coefficients decides which coefficients diverge. A penalised fit keeps them finite."
_MODELS = {
    "binary": "a logistic regression",
    "binomial": "a binomial regression",
    "multinomial": "a multinomial regression",
    "ordinal": "an ordinal regression",
    "poisson": "a Poisson regression",
    "cox": "a Cox regression",
    "conditional": "a conditional logistic regression",
}


def diagnosis(
    result: Separation,
    data: Data,
    witness: Mapping[int, mpq] | None,
    with_fates: bool,
) -> list[str]:
    spec = result.certificate.spec
    family = spec.family if isinstance(spec.family, Regression) else None
    if result.verdict == "uninformative":
        return [
            "Nothing is compared: no row has another outcome to be set against.",
            "The likelihood is flat, so the data says nothing of any coefficient.",
            f"Model: {some([spec.label])}, in {spec.outline()}.",
        ]
    lines = (
        _regression_verdict(result, data, family) if family else _two_class_verdict(result, data)
    )
    lines += _rounding(result, data)
    if witness and not (family or result.verdict == "fragile") and isinstance(data, Dataset):
        lines.append(witness_line(data, witness, spec.intercept))
    if result.verdict == "complete" and result.weights and not (family or with_fates):
        lines += weight_lines(spec, result.weights)
    hint = [_HINT] if result.verdict != "overlap" or result.fragile else []
    if isinstance(data, Dataset):  # on shards they would take further passes
        lines += _culprits(result, data)
    elif family and result.verdict == "quasi-complete" and not family.effects:
        lines.append(_enough_columns(result))
    return lines + (_fates(result) if with_fates else hint)


def _rounding(result: Separation, data: Data) -> list[str]:
    if not result.fragile:
        return []
    rows, columns = result.fragile_rows, some(result.fragile_columns)
    cause = f"these columns would be collinear: {columns}"
    if rows:
        cause = f"{data.places(rows)} would be separated" + f", by {columns}" * bool(columns)
    return [
        f"But for the last digits, {cause}.",
        "Rounding in computed columns does this: run again on the columns that they came from.",
    ]


def _estimate(result: Separation, kind: str) -> str:
    ending = "exists" if result.unique else "does not exist"
    if result.verdict == "overlap" and not result.unique:
        ending = "is not fixed by the data, as columns are collinear"
    elif result.verdict == "fragile":
        ending = "exists only on paper: a fit will have huge standard errors"
    return f"The maximum-likelihood estimate of {_MODELS[kind]} {ending}"


def _none_separated(result: Separation, fact: str) -> str:
    if result.verdict == "fragile":
        return "Fragile: the rows overlap only by their last digits, which hide separation."
    return f"Overlap{'' if result.unique else ', but the estimate is not unique'}: {fact}."


def _two_class_verdict(result: Separation, data: Data) -> list[str]:
    spec, estimate = result.certificate.spec, _estimate(result, "binary")
    if result.verdict == "complete":
        return [
            f"Complete separation: a {hyperplane(spec.intercept)} separates {classes(data)} "
            f"on all {plural(len(data), 'row')}.",
            f"{estimate}: the likelihood rises for ever along these weights.",
        ]
    if result.weights is None:
        fact = f"no {hyperplane(spec.intercept)} separates {classes(data)}, even in part"
        return [_none_separated(result, fact), f"{estimate}."]
    return [
        f"Quasi-complete separation: {error_count(len(result.separated_rows), data)} can be "
        "predicted perfectly, and the others overlap.",
        f"{estimate}.",
        f"Separated: {data.places(result.separated_rows)}.",
        _enough_columns(result),
    ]


def _enough_columns(result: Separation) -> str:
    spec = result.certificate.spec
    bias = spec.intercept and not isinstance(spec.family, Regression)  # which names its own
    used = [j for j, weight in enumerate(result.weights or ()) if weight and j >= bias]
    return f"Columns that are enough to separate them: {some(spec.weight_names(used))}."


def _regression_verdict(result: Separation, data: Data, family: Regression) -> list[str]:
    found = f"{error_count(len(result.separated_rows), data)} can be fitted"
    first = {
        "complete": f"Complete separation: {found} perfectly, and nothing overlaps.",
        "quasi-complete": f"Quasi-complete separation: {found} ever better, at no cost to others.",
    }.get(result.verdict) or _none_separated(result, "no row is separated")
    lines = [
        first,
        f"{_estimate(result, family.kind)}.",
        f"Model: {some([data.spec.label])}, in {data.spec.outline()}.",
    ]
    if result.verdict == "quasi-complete":
        lines.append(f"Separated: {data.places(result.separated_rows)}.")
    return lines


def _culprits(result: Separation, data: Data) -> list[str]:
    lines = []
    if alone := result.separating_columns:
        fact = f"{'Separates' if len(alone) == 1 else 'Each separates'} rows on its own"
        lines.append(f"{fact}, as a leaked label or a rare level would: {some(alone, 12)}.")
    if groups := result.contradictions:
        more = f", and {plural(len(groups) - 1, 'more such group')}" * (len(groups) > 1)
        lines.append(f"Equal rows with different labels: {data.places(groups[0])}{more}.")
    return lines


def _fates(result: Separation) -> list[str]:
    pairs = list(zip(result.columns, result.coefficients, strict=True))
    others = [pair for pair in pairs if pair[1] != "finite"]
    if not others:
        return ["Every coefficient is finite."]
    others.sort(key=lambda pair: pair[1] == "undetermined")
    lines = [f"Coefficients that are not finite ({len(others):,} of {len(pairs):,}):"]
    lines += aligned_lines(others)
    if others[-1][1] == "undetermined":
        cause = "either sign is possible" if result.separated_rows else "columns are collinear"
        lines.append(f"Undetermined means that the data does not fix the value: {cause}.")
    return lines
