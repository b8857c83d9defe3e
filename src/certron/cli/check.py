"""`certron check`."""

from collections.abc import Mapping
from dataclasses import asdict

import click

from certron._support import listing, plural, show, some
from certron.certificates import Check
from certron.certificates.checking import check_file
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, PROBLEM, SCHEDULER
from certron.cli._phrases import places
from certron.cli.terminal import Exit
from certron.data import Dataset

_STRICT = "Exit with 1 unless DATA is the table that FILE was saved for, read plainly or as asked."
_TABLE = {
    True: "It is the same table, by its digest.",
    False: "The table's digest differs from the certificate's.",
    None: "The certificate has no digest to tell whether this is the same table.",
}


@click.command()
@DATA
@click.argument("file")
@click.option("--reference", is_flag=True, help="Run the proved rules with no shortcut (slow).")
@click.option("--strict", is_flag=True, help=_STRICT)
@takes_job(*PROBLEM, SCHEDULER)
def check(job: Job, file: str, reference: bool, strict: bool) -> Exit:
    """Check a saved result against its data.

    DATA is read the way FILE remembers, except where an option says otherwise.
    """
    saved = open_saved(file, "check DATA FILE")
    problem = job.label, job.positive, job.intercept
    if job.is_sharded:
        from certron.certificates.shards import check_in_parts
        from certron.cli._shards import described, opened

        with opened(job) as shards:
            result, table = check_in_parts(shards, saved, job.positive, job.intercept, reference)
        job.report.tell(*shards.notes)
        data = described(table)
    else:
        result, data = check_file(job.source, saved, *problem, reference, **job.reading)
    job.report.tell(*data.notes)
    job.answer(data, _verdict(result, data) + scope_lines(result), asdict(result))
    return Exit.ANSWER if result and not (strict and caveats(result)) else Exit.FALSE


def caveats(result: Check) -> list[str]:
    """Why claims that hold may not be about what the reader thinks."""
    found = []
    if result.not_plain:
        found.append(f"the file was not read plainly ({'; '.join(result.not_plain)})")
    if result.same_table is False:
        found.append("this is not the table that the certificate was saved for")
    return found


def _verdict(result: Check, data: Dataset) -> list[str]:
    if result:
        but = f", but {', and '.join(caveats(result))}" if caveats(result) else ""
        return [f"Valid: every claim holds exactly{but}.", *(f"  - {c}" for c in result.claims)]
    also = f" Also, {caveats(result)[0]}." if result.not_plain else ""
    lines = [f"Not valid: {result.reason}.{also}"]
    if result.row is not None and (data.lines is not None or hasattr(data, "place")):
        lines.append(f"Row {result.row} is {places(data, [result.row])} of the data.")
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
        _TABLE[result.same_table],
        *([f"Only reported, not checked: {_pairs(result.reported)}."] if result.reported else []),
    ]


def _pairs(facts: Mapping[str, object]) -> str:
    return ", ".join(
        f"{key} = {f'({some(value, len(value))})' if isinstance(value, tuple) else show(value)}"
        for key, value in facts.items()
    )
