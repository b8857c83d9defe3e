"""`certron test`."""

from pathlib import Path

import click

from certron._support import InputError
from certron.cli._options import JSON, SEED
from certron.cli.terminal import Exit, JsonReport, say
from certron.testing.contracts import check_contracts, load_file


@click.command()
@click.argument("source", metavar="FILE.py", type=click.Path(True, dir_okay=False, path_type=Path))
@click.option("--deep", is_flag=True, help="Try twenty times as many inputs, and longer ones.")
@SEED
@JSON
@click.pass_obj
def test(report: JsonReport, source: Path, deep: bool, seed: int, as_json: bool) -> Exit:
    """Test the contracts of your own Python file on generated inputs. This runs the file.

    Exits with 0 if no contract breaks, and with 1 if one does or could not be tried.
    """
    if source.suffix != ".py":
        raise InputError(f"{source} is not a Python file: give one, as in certron test mine.py")
    with load_file(source) as module:
        found = check_contracts(module, deep=deep, seed=seed)
    lines = str(found).splitlines()
    if as_json:
        fields = ("reason", "code", "arguments")
        broken = {
            name: {f: getattr(call, f) for f in fields} for name, call in found.broken.items()
        }
        report.fields |= {"passed": bool(found), "broken": broken, "untried": found.untried}
        report.fields |= {"met": found.met, "text": lines}
        report.notes += found.notes
    else:
        say(*lines)
    return Exit.ANSWER if found else Exit.FALSE
