"""`certron check`."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

import click

from certron._design.sharded import Data, ShardedDataset
from certron._support import listing, plural, show, some
from certron.certificates.checking import Accepted, Check, check_input
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, ORDER, PROBLEM, SCHEDULER
from certron.cli.terminal import Exit

_STRICT = "Exit with 1 unless the digest shows DATA to be the table that FILE was saved for."
_TABLE = {
    True: "It is the same table, by its digest.",
    False: "The table's digest differs from the certificate's.",
    None: "The certificate has no digest to tell whether this is the same table.",
}
_SAME_ROWS = (
    "By its digest, it gives the model the same inequalities. Those tell only which amounts are "
    "above 0, and the order of the times."
)


@click.command()
@DATA
@click.argument("file")
@click.option("--reference", is_flag=True, help="Run the proved rules with no shortcut (slow).")
@click.option("--strict", is_flag=True, help=_STRICT)
@ORDER
@takes_job(*PROBLEM, SCHEDULER)
def check(job: Job, file: str, reference: bool, strict: bool, order: Sequence[str] | None) -> Exit:
    """Check a saved result against its data.

    DATA is read by your own options. What FILE remembers only settles what would be refused.
    """
    saved = open_saved(file, "check DATA FILE")
    with job.opened() as given:
        accepted = Accepted(job.positive, order, job.intercept)
        result, data = check_input(given, saved, accepted, reference)
        facts = {each.name: getattr(result, each.name) for each in fields(result)}
    job.report.tell(*(data.origin.notes if data else ()))
    job.answer(data, _verdict(result, data, strict) + (scope_lines(result) if data else []), facts)
    return Exit.ANSWER if result and (result.same_table or not strict) else Exit.FALSE


def caveat(result: Check, *, strict: bool = False) -> str:
    """Why claims that hold may not be about what the reader thinks, to follow them."""
    if result.same_table is False:
        return ", but this is not the table that the certificate was saved for"
    if strict and result.same_table is None:
        return ", but with no digest nothing shows this to be the table that it was saved for"
    return ""


def _verdict(result: Check, data: Data | None, strict: bool) -> list[str]:
    if result:
        first = f"Valid: every claim holds exactly{caveat(result, strict=strict)}."
        return [first, *(f"  - {claim}" for claim in result.claims)]
    lines = [f"Not valid: {result.reason}."]
    has_places = isinstance(data, ShardedDataset) or (data and data.origin.lines is not None)
    if data and has_places and result.row is not None:
        lines.append(f"Row {result.row} is {data.places([result.row])} of the data.")
    return lines


def scope_lines(result: Check) -> list[str]:
    """What the claims were checked against. Every column that was left out is named."""
    columns, lines = result.left_out_columns, result.left_out_lines
    left_out = f"{len(lines):,} ({listing(map(str, lines), len(lines), 12)})" if lines else "none"
    two = f"{show(result.positive)} against {show(result.negative)}"
    classes = f"one of {some(result.classes)}" if result.classes else two
    return [
        f"Checked against {plural(result.rows, 'row')}, "
        f"{'with' if result.intercept else 'without'} an intercept.",
        f"Label: {show(result.label)}, "
        f"{f'in {result.regression}' if result.regression else classes}.",
        f"Columns ({len(result.columns):,}): {some(result.columns) or 'none'}.",
        f"Columns left out: {some(columns, len(columns)) or 'none'}. Lines left out: {left_out}.",
        f"Read with {_pairs(result.read_as)}.",
        _SAME_ROWS if result.same_table and result.regression else _TABLE[result.same_table],
        *([f"Only reported, not checked: {_pairs(result.reported)}."] if result.reported else []),
    ]


def _pairs(facts: Mapping[str, object]) -> str:
    return ", ".join(
        f"{key} = {f'({some(value, len(value))})' if isinstance(value, tuple) else show(value)}"
        for key, value in facts.items()
    )
