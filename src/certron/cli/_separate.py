"""`certron separate`."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any, get_args

import click

from certron._cone.watch import reporting_to
from certron._design.dataset import Dataset
from certron._design.families import FAMILIES, Regression
from certron._design.reading import read_data
from certron._design.sharded import Data
from certron._support import either
from certron.cli._diagnosis import diagnosis
from certron.cli._job import Job, takes_job
from certron.cli._options import DATA, FINDER, ORDER, SCHEDULER, choice
from certron.cli.terminal import Exit, note, progress_bar
from certron.separation.answer import Verdict
from certron.separation.result import Separation
from certron.separation.verdict import separation_of

WITNESS_COLUMNS = 100  # beyond this a witness is slow to find, and too long to help a reader
FATE_COLUMNS = 200  # up to here the text gives the fates without being asked


@click.command()
@DATA
@choice("--family", FAMILIES, "{}. [default: binary]", "binary")
@click.option("--formula", metavar="TEXT", help="The model, such as 'y ~ a * b + C(g)'.")
@click.option("--failures", metavar="COLUMN", help="For binomial, whose label counts successes.")
@click.option("--time", metavar="COLUMN", help="For cox, whose label says if the event happened.")
@click.option("--entry", metavar="COLUMN", help="For cox: the time after which a row is at risk.")
@click.option("--strata", metavar="COLUMN", help="For conditional and cox.")
@ORDER
@click.option("--example-weights", metavar="COLUMN", help="Rows of weight 0 are left out.")
@click.option(
    "--expect",
    type=click.Choice(get_args(Verdict)),
    multiple=True,
    metavar="NAME",
    help=f"Exit with 1 unless the verdict is this: {either(get_args(Verdict))}. It may repeat.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 if any coefficient rests on rounding.")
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

    The verdict is complete, quasi-complete or overlap. It is fragile if rounding hides separation,
    and uninformative if nothing is compared. Only under overlap is there an estimate to report.
    """
    chosen = {name: model.pop(name) for name in ("family", "formula", "order")}
    asked = replace(job.asked, **chosen, takes_one_class=True)
    with job.opened(model) as given:
        data = read_data(given, asked)
        job.report.tell(*data.origin.notes)
        with nullcontext() if job.is_sharded else progress_bar() as bar, reporting_to(bar):
            result = separation_of(data, coefficients)
            lines, fields = _findings(result, data, job.as_json, coefficients, no_witness)
    job.report.tell(*result.notes)
    expected = expect[0] if len(expect) == 1 else expect or None
    names = "verdict unique weights separated_rows fragile fragile_rows fragile_columns"
    job.finish(data, result, lines, names, family=asked.family, expected=expected, **fields)
    if expect and result.verdict not in expect:
        note(f"Expected {either(expect)}, found {result.verdict}.")
        return Exit.FALSE
    return Exit.FALSE if strict and result.fragile else Exit.ANSWER


def _findings(
    result: Separation, data: Data, as_json: bool, coefficients: bool, no_witness: bool
) -> tuple[list[str], dict[str, object]]:
    """The text and JSON's further fields. What takes long is found only where it will be read."""
    is_regression = isinstance(data.spec.family, Regression)
    witness, shows_fates = vars(result)["witness"], coefficients
    fields: dict[str, object] = dict.fromkeys(["separating_columns", "contradictions"])
    if isinstance(data, Dataset):
        width = len(data.question.rows.filled_columns())
        wants_witness = as_json or (width <= WITNESS_COLUMNS + 1 and not is_regression)
        witness = result.witness if wants_witness and not no_witness else None
        is_telling = is_regression or result.verdict == "quasi-complete" or result.fragile
        shown = len(data.spec.shown_weights())
        columns = shown if shown < data.spec.width else max(width, len(data.spec.columns))
        shows_fates |= is_telling and columns <= FATE_COLUMNS
        fields = {name: getattr(result, name) for name in fields}
    else:
        fields["passes"] = result.passes
    reports_fates = coefficients or (is_regression and shows_fates)
    return diagnosis(result, data, witness, shows_fates), fields | {
        "terms": result.columns if as_json else None,
        "witness": witness,
        "coefficients": result.coefficients if reports_fates else None,
    }
