"""`certron separate`."""

from dataclasses import replace
from typing import Any, get_args

import click

from certron._cone.watch import reporting_to
from certron._support import either
from certron.certificates.certificate import question_in
from certron.cli._diagnosis import diagnosis
from certron.cli._job import Job, takes_job
from certron.cli._options import DATA, FINDER, SCHEDULER, choice
from certron.cli.terminal import Exit, note, progress_bar
from certron.data.families import FamilyName
from certron.data.outcome import Asked
from certron.data.regression import pose_file
from certron.data.table.roles import given_sides
from certron.separation.result import Separation, Verdict
from certron.separation.verdict import separation_of

WITNESS_COLUMNS = 100  # beyond this a witness is slow to find, and too long to help a reader
FATE_COLUMNS = 200  # up to here the text gives the fates without being asked


@click.command()
@DATA
@choice("--family", get_args(FamilyName), "{}. [default: binary]", "binary")
@click.option("--formula", metavar="TEXT", help="The model, such as 'y ~ a * b + C(g)'.")
@click.option("--failures", metavar="COLUMN", help="For binomial, whose label counts successes.")
@click.option("--time", metavar="COLUMN", help="For cox, whose label says if the event happened.")
@click.option("--strata", metavar="COLUMN", help="For conditional and cox.")
@click.option("--example-weights", metavar="COLUMN", help="Rows of weight 0 are left out.")
@click.option(
    "--expect",
    type=click.Choice(get_args(Verdict)),
    multiple=True,
    metavar="NAME",
    help=f"Exit with 1 unless the verdict is this: {either(get_args(Verdict))}. It may repeat.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 if rounding may hide separation.")
@click.option("--coefficients", is_flag=True, help="Also certify each coefficient's fate.")
@click.option("--no-witness", is_flag=True, help="Leave out the witness, slow on wide data.")
@takes_job(*FINDER, SCHEDULER)
def separate(
    job: Job,
    /,
    expect: tuple[str, ...],
    strict: bool,
    coefficients: bool,
    no_witness: bool,
    **model: Any,
) -> Exit:
    """Decide whether a regression's estimate exists, and if not, what is to blame.

    The verdict is complete, quasi-complete or overlap. There is a maximum-likelihood estimate only
    under overlap.
    """
    family, formula = model.pop("family"), model.pop("formula")
    asked = Asked(family, formula, given_sides(**model), job.positive, job.with_intercept)
    expected = expect[0] if len(expect) == 1 else expect or None
    if job.is_sharded:
        result = _of_folder(job, asked, coefficients, expected)
    else:
        result = _of_file(job, asked, coefficients, no_witness, expected)
    if expect and result.verdict not in expect:
        note(f"Expected {either(expect)}, found {result.verdict}.")
        return Exit.FALSE
    return Exit.FALSE if strict and result.fragile else Exit.ANSWER


def _of_folder(job: Job, asked: Asked, coefficients: bool, expected: object) -> Separation:
    from certron.cli._shards import described, listed_and_counted, opened
    from certron.separation.shards import separate_in_parts

    with opened(job, asked.sides) as shards:
        result, table = separate_in_parts(shards, asked, coefficients)
    job.report.tell(*result.notes)
    data = described(table)
    replace(job, intercept=table.intercept).finish(
        data,
        result,
        diagnosis(result, data, None, coefficients, with_culprits=False),
        "verdict weights fragile fragile_rows fragile_columns passes",
        **listed_and_counted(separated_rows=result.separated_rows),
        family=asked.family,
        terms=result.columns,
        separating_columns=None,
        contradictions=None,
        witness=vars(result)["witness"],
        coefficients=result.coefficients if coefficients else None,
        expected=expected,
    )
    return result


def _of_file(
    job: Job, asked: Asked, coefficients: bool, no_witness: bool, expected: object
) -> Separation:
    posed = pose_file(job.source, job.label, asked, **job.reading)
    job.report.tell(*posed.data.notes)
    with progress_bar() as progress, reporting_to(progress):
        result = separation_of(posed, coefficients)
        width = len(question_in(result.certificate).rows.filled_columns())
        wants_witness = job.as_json or (width <= WITNESS_COLUMNS + 1 and not posed.family)
        witness = result.witness if wants_witness and not no_witness else None
        is_telling = posed.family is not None or result.verdict == "quasi-complete"
        is_narrow = max(width, len(posed.data.columns)) <= FATE_COLUMNS
        shows_fates = coefficients or (is_telling and is_narrow)
        reports_fates = coefficients or (posed.family and shows_fates)
        lines = diagnosis(result, posed.data, witness, shows_fates)
    job.report.tell(*result.notes)
    names = "verdict weights separated_rows fragile fragile_rows fragile_columns"
    names += " separating_columns contradictions"
    replace(job, intercept=posed.intercept).finish(
        posed.data,
        result,
        lines,
        names,
        family=asked.family,
        terms=result.columns if job.as_json else None,
        witness=witness,
        coefficients=result.coefficients if reports_fates else None,
        expected=expected,
    )
    return result
