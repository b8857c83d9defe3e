"""The arguments and options that the commands share."""

from collections.abc import Callable, Sequence
from csv import reader
from typing import TypeAlias

import click

from certron._tables.reading import FORMATS, SPELLINGS
from certron.cli.terminal import Exit

Decorator: TypeAlias = Callable[[Callable[..., Exit]], Callable[..., Exit]]


def _switch(flags: str, text: str) -> Decorator:
    """A pair of flags that is None when neither is given."""
    return click.option(flags, default=None, help=text)


def _list(flag: str, metavar: str, text: str) -> Decorator:
    return click.option(
        flag, metavar=metavar, multiple=True, callback=lambda _c, _p, v: v or None, help=text
    )


def count(flag: str, least: int, text: str, default: int | None = None) -> Decorator:
    return click.option(flag, type=click.IntRange(least), default=default, metavar="N", help=text)


def choice(flag: str, names: Sequence[str], text: str, default: str | None = None) -> Decorator:
    """An option that takes one of the names, which `text` lists in the place of its `{}`."""
    text = text.format(", ".join(names))
    return click.option(flag, type=click.Choice(names), default=default, metavar="NAME", help=text)


DATA = click.argument("source", metavar="DATA")
JSON = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
SEED = count("--seed", 0, "Seed for random choices.", 0)
EPOCHS = count("--epochs", 0, "Run at most N epochs.")
INITIAL_WEIGHTS = click.option(
    "--initial-weights",
    metavar="W0,W1,...",
    callback=lambda _c, _p, text: None if text is None else text.split(","),
    help="Where the run starts, bias first.",
)
ORDER = click.option(
    "--order",
    metavar="A,B,...",
    callback=lambda _c, _p, text: None if text is None else [*map(str.strip, next(reader([text])))],
    help="For ordinal: the grades, from the lowest.",
)
POSITIVE = click.option(
    "--positive", metavar="CLASS", help="The positive class, against all others."
)
LABEL = click.option("--label", metavar="COLUMN", help="The label column. [default: the last]")
PROBLEM = (
    LABEL,
    POSITIVE,
    _switch("--intercept/--no-intercept", "Whether the weights have a bias. [default: they do]"),
)
READING = (
    _list("--drop", "COLUMNS", "Leave out columns, by name or by position from 1."),
    _list("--categorical", "COLUMNS", "Read columns as categories."),
    _switch("--drop-missing/--no-drop-missing", "Leave out rows with missing cells."),
    _list("--missing", "TEXT", "What marks a missing cell, in the place of ?, NA, ..."),
    choice("--spelling", SPELLINGS, "Whether AA and aa, or 1.1 and 1.10, are two values: {}."),
    choice("--format", FORMATS, "{}"),
    click.option(
        "--separator", metavar="TEXT", help="comma, semicolon, tab, bar, blank or a mark."
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    _switch("--all-digits/--no-all-digits", "Count numpy.savetxt's padding of a number."),
    _switch("--header/--no-header", "Whether the first row names the columns."),
    _switch("--row-names/--no-row-names", "Whether the first column names the rows."),
    click.option("--skip-rows", type=int, metavar="N", help="Lines to skip at the top."),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as cp1252."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--max-cells", type=int, metavar="N", help="Raise the limit on a table's size."),
)


def output_option(text: str, *, required: bool = False) -> Decorator:
    """-o, and with it --force."""
    output = click.option("-o", "--output", metavar="FILE", required=required, help=text)
    force = click.option("--force", is_flag=True, help="Let -o replace a file of another kind.")
    return lambda command: output(force(command))


WITH_ROWS = click.option(
    "--with-rows", is_flag=True, help="Let -o save a voted or kernel model, which holds rows."
)
SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="The Dask cluster that is to read a folder of Parquet."
)
FINDER = (output_option("Save the model and its claims."), SEED, *PROBLEM)
