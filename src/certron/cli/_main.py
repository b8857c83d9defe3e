"""The group of commands, and the exit code for each way of ending."""

import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from typing import cast

import click

from certron._support import InputError, MissingExtraError
from certron.cli.terminal import Exit, Guarded, JsonReport, note, say

_MODULES = {
    "separate": "_separate",
    **dict.fromkeys(["certify", "margin"], "_separation"),
    **dict.fromkeys(["train", "minimize"], "_train"),
    **dict.fromkeys(["plot", "replay"], "_pictures"),
    "check": "check",
    "evaluate": "_evaluate",
    "predict": "_predict",
    "test": "_test",
    "prove": "_prove",
    "course": "_course",
}


class _LazyGroup(click.Group):
    """Loads only the command that is run, so that `check` loads no search."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            self.commands = dict.fromkeys(_MODULES, self)  # click suggests a name from these
            return None
        module = import_module(f"certron.cli.{_MODULES[cmd_name]}")
        return cast(click.Command, getattr(module, cmd_name))


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="DATA is a file, - for standard input, or a bundled set: iris, sonar, ionosphere, "
    "breast. For separate, certify, check and evaluate it may be a folder of Parquet files. "
    "Try: certron train sonar",
)
@click.version_option(package_name="certron")
def certron() -> None:
    """Linear classifiers whose answers come with proofs."""


def run(arguments: Sequence[str]) -> int:
    report = JsonReport()
    with (
        redirect_stdout(Guarded(sys.stdout, has_answer=True)),
        redirect_stderr(Guarded(sys.stderr, has_answer=False)),
        warnings.catch_warnings(),
    ):
        warnings.showwarning = lambda message, *_, **__: report.tell(str(message))
        try:
            code = certron.main(list(arguments), "certron", standalone_mode=False, obj=report)
            if report.fields:
                say(report.as_json())
            return int(code or 0)
        except Exception as error:
            code, message = _complain(error)
            if "--json" in arguments:
                with suppress(InputError):
                    say(report.as_json(error=message))
            return code


def _complain(error: Exception) -> tuple[Exit, str]:
    """Say on stderr what went wrong. Gives the exit code and the message."""
    if isinstance(error, click.ClickException):
        error.show()
        return Exit.BAD_INPUT, error.format_message()
    if isinstance(error, MemoryError):
        error = InputError("out of memory: use fewer rows or columns, or a larger machine")
    if isinstance(error, InputError | MissingExtraError):
        for line in getattr(error, "lines", [error]):
            note(f"Error: {line}")
        return Exit.BAD_INPUT, str(error)
    if isinstance(error, click.Abort):
        note("Interrupted.")
        return Exit.INTERRUPTED, "interrupted"
    traceback.print_exception(error)  # Python would exit with 1, which reads as "false"
    note("This is a fault in certron, and no answer was given. Please report it.")
    return Exit.FAULT, f"a fault in certron: {error!r}"
