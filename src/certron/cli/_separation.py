"""`certron separate`, `certron certify` and `certron margin`."""

import click

import certron
from certron._support.text import hyperplane, plural, some
from certron.cli._options import DATA, FINDER, Job, choice, takes_job
from certron.cli._phrases import classes, error_count, places, table, weight_lines, witness_line
from certron.cli.terminal import Exit, note, progress_bar
from certron.data import Dataset
from certron.separation import Separation

VERDICTS = ("complete", "quasi-complete", "overlap")
NO_ESTIMATE = "The maximum-likelihood estimate of a logistic regression does not exist"


@click.command()
@DATA
@choice("--expect", VERDICTS, "Exit with 1 unless the verdict is this: {}.")
@click.option("--coefficients", is_flag=True, help="Also decide each coefficient's fate.")
@takes_job(*FINDER)
def separate(job: Job, expect: str | None, coefficients: bool) -> Exit:
    """Decide whether the classes are separated.

    The verdict is complete, quasi-complete or overlap. A logistic regression has a
    maximum-likelihood estimate only under overlap.
    """
    data = job.load()
    with progress_bar():
        result = certron.separate(data, intercept=job.with_intercept, coefficients=coefficients)
    job.report.tell(*result.notes)
    lines = _verdict(result, data) + (_fates(result) if coefficients else _direction(result))
    fates = result.coefficients if coefficients else None
    names = "verdict weights separated_rows witness"
    job.finish(data, result, lines, names, coefficients=fates, expected=expect)
    if expect not in (None, result.verdict):
        note(f"Expected {expect}, found {result.verdict}.")
        return Exit.FALSE
    return Exit.ANSWER


def _verdict(result: Separation, data: Dataset) -> list[str]:
    subject = result.certificate.subject
    if result.witness is None:
        return [
            f"Complete separation: a {hyperplane(subject.intercept)} separates {classes(data)} "
            f"on all {plural(len(data), 'row')}.",
            f"{NO_ESTIMATE}: the likelihood rises for ever along these weights.",
        ]
    if result.weights is None:
        return [
            f"Overlap: no {hyperplane(subject.intercept)} separates {classes(data)}, even in part.",
            "The maximum-likelihood estimate of a logistic regression exists.",
            witness_line(data, result.witness, subject.intercept),
        ]
    slopes = result.weights[subject.intercept :]
    used = [name for name, weight in zip(subject.columns, slopes, strict=True) if weight]
    return [
        f"Quasi-complete separation: {error_count(len(result.separated_rows), data)} can be "
        "predicted perfectly, and the others overlap.",
        f"{NO_ESTIMATE}.",
        f"Separated: {places(data, result.separated_rows)}.",
        f"Columns that are enough to separate them: {some(used)}.",
        witness_line(data, result.witness, subject.intercept),
    ]


def _direction(result: Separation) -> list[str]:
    if result.weights is None:
        return []
    hint = "--coefficients decides which coefficients diverge. A penalised fit keeps them finite."
    if result.verdict == "complete":
        return [*weight_lines(result.certificate.subject, result.weights), hint]
    return [hint]


def _fates(result: Separation) -> list[str]:
    pairs = list(zip(result.certificate.subject.terms, result.coefficients, strict=True))
    others = [pair for pair in pairs if pair[1] != "finite"]
    if not others:
        return ["Every coefficient is finite."]
    others.sort(key=lambda pair: pair[1] == "undetermined")
    lines = [f"Coefficients that are not finite ({len(others):,} of {len(pairs):,}):"]
    lines += table(others)
    if others[-1][1] == "undetermined":
        overlaps = result.verdict == "overlap"
        cause = "columns are collinear" if overlaps else "either sign is possible"
        lines.append(f"Undetermined means that the data does not fix the value: {cause}.")
    return lines


@click.command()
@DATA
@click.argument("weights")
@takes_job(*FINDER)
def certify(job: Job, weights: str) -> Exit:
    """Check a separator that was found elsewhere.

    WEIGHTS is a text or JSON file of numbers, bias first, or a result that certron saved.
    """
    job.protect(weights)
    data = job.load()
    result = certron.certify(data, model=weights, intercept=job.with_intercept)
    job.report.tell(*result.notes)
    tied = set(result.tied_rows)
    wrong = [i for i in result.misclassified_rows if i not in tied]
    lines = [f"Certified: the weights separate {classes(data)} on all {plural(len(data), 'row')}."]
    if not result:
        errors = error_count(len(result.misclassified_rows), data)
        lines = [f"Not a separator: the weights err on {errors}."]
    if wrong:
        lines.append(f"On the wrong side: {places(data, wrong)}.")
    if tied:
        lines.append(f"Tied, with a score of exactly 0: {places(data, result.tied_rows)}.")
    if len(wrong) == len(data):
        lines.append("They separate with the classes swapped: see --positive.")
    job.finish(data, result, lines, "misclassified_rows tied_rows weights")
    return Exit.ANSWER if result else Exit.FALSE


@click.command()
@DATA
@takes_job(*FINDER)
def margin(job: Job) -> Exit:
    """Find the widest separator, with bounds on its margin."""
    data = job.load()
    with progress_bar():
        result = certron.max_margin(data, intercept=job.with_intercept)
    if result.weights is None:
        lines = [
            f"There is no margin: no {hyperplane(job.with_intercept)} separates {classes(data)}.",
            witness_line(data, result.witness or {}, job.with_intercept),
        ]
    else:
        size = f"between {result.lower} and {result.upper}"
        size = f"exactly {result.lower}" if result.lower == result.upper else size
        lines = [
            f"The widest margin that separates {classes(data)} is {size}.",
            f"The rows that allow no wider one: {places(data, result.support_rows or ())}.",
            *weight_lines(result.certificate.subject, result.weights),
        ]
    names = "weights lower upper lower_squared upper_squared support_rows witness"
    job.finish(data, result, lines, names)
    return Exit.ANSWER
