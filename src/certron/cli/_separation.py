"""`certron separate`, `certron certify` and `certron margin`."""

import click

import certron
from certron._cone.watch import reporting_to
from certron._support.text import hyperplane, plural, some
from certron.cli._options import DATA, FINDER, Job, choice, takes_job
from certron.cli._phrases import classes, error_count, places, table, weight_lines, witness_line
from certron.cli.terminal import Exit, note, progress_bar
from certron.data import Dataset
from certron.separation import Separation

VERDICTS = ("complete", "quasi-complete", "overlap")
WITNESS_COLUMNS = 100  # beyond this a witness is slow to find, and too long to help a reader
NO_ESTIMATE = "The maximum-likelihood estimate of a logistic regression does not exist"


@click.command()
@DATA
@choice("--expect", VERDICTS, "Exit with 1 unless the verdict is this: {}.")
@click.option("--strict", is_flag=True, help="Exit with 1 if rounding may hide separation.")
@click.option("--coefficients", is_flag=True, help="Also decide each coefficient's fate.")
@click.option(
    "--no-witness", is_flag=True, help="Leave out the witness, which is slow on wide data."
)
@takes_job(*FINDER)
def separate(
    job: Job, expect: str | None, strict: bool, coefficients: bool, no_witness: bool
) -> Exit:
    """Decide whether the classes are separated.

    The verdict is complete, quasi-complete or overlap. A logistic regression has a
    maximum-likelihood estimate only under overlap.
    """
    data = job.load()
    with progress_bar() as progress, reporting_to(progress):
        result = certron.separate(data, intercept=job.with_intercept, coefficients=coefficients)
        is_cheap = len(data.columns) <= WITNESS_COLUMNS
        witness = result.witness if (job.as_json or is_cheap) and not no_witness else None
        lines = _warning(result, data) + _verdict(result, data)
    job.report.tell(*result.notes)
    lines += [witness_line(data, witness, job.with_intercept)] if witness else []
    lines += _fates(result) if coefficients else _direction(result)
    fates = result.coefficients if coefficients else None
    names = "verdict weights separated_rows fragile fragile_rows fragile_columns"
    job.finish(data, result, lines, names, witness=witness, coefficients=fates, expected=expect)
    if expect not in (None, result.verdict):
        note(f"Expected {expect}, found {result.verdict}.")
        return Exit.FALSE
    return Exit.FALSE if strict and result.fragile else Exit.ANSWER


def _warning(result: Separation, data: Dataset) -> list[str]:
    if not result.fragile:
        return []
    rows, columns = result.fragile_rows, some(result.fragile_columns)
    cause = f"these columns would be collinear: {columns}"
    if rows:
        cause = f"{places(data, rows)} would be separated" + f", by {columns}" * bool(columns)
    estimate = "the estimate" if result.verdict == "overlap" else "even the tied rows' estimate"
    return [
        f"Fragile: {estimate} may exist only on paper. But for the last digits, {cause}.",
        "Rounding in computed columns does this: run again on the columns that they came from.",
    ]


def _verdict(result: Separation, data: Dataset) -> list[str]:
    subject = result.certificate.subject
    if result.verdict == "complete":
        return [
            f"Complete separation: a {hyperplane(subject.intercept)} separates {classes(data)} "
            f"on all {plural(len(data), 'row')}.",
            f"{NO_ESTIMATE}: the likelihood rises for ever along these weights.",
        ]
    if result.weights is None:
        given = " for the numbers exactly as given" * result.fragile
        return [
            f"Overlap: no {hyperplane(subject.intercept)} separates {classes(data)}, even in part.",
            f"The maximum-likelihood estimate of a logistic regression exists{given}.",
        ]
    slopes = result.weights[subject.intercept :]
    used = [subject.columns[j] for j, weight in enumerate(slopes) if weight]
    return [
        f"Quasi-complete separation: {error_count(len(result.separated_rows), data)} can be "
        "predicted perfectly, and the others overlap.",
        f"{NO_ESTIMATE}.",
        f"Separated: {places(data, result.separated_rows)}.",
        f"Columns that are enough to separate them: {some(used)}.",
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
        return [f"Every coefficient is finite{', on paper' * result.fragile}."]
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
    with progress_bar() as progress, reporting_to(progress):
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
