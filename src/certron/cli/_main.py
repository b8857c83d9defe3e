"""The group of commands, and the exit code for each way of ending."""

import traceback
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import cast

import click

from certron._support import InputError
from certron.cli.terminal import Exit, note
from certron.verified.errors import MissingExtraError

_MODULES = {
    "certify": "_certify",
    "check": "check",
    "margin": "_margin",
    "minimize": "_minimize",
    "plot": "_pictures",
    "predict": "_predict",
    "replay": "_pictures",
    "separate": "_separate",
    "train": "_train",
}


class _LazyGroup(click.Group):
    """Loads only the command that is run, so that `check` loads no search."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            self.commands = dict.fromkeys(_MODULES, self)  # click suggests a name from these
            return None
        return cast(
            click.Command, getattr(import_module(f"certron.cli.{_MODULES[cmd_name]}"), cmd_name)
        )


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="DATA is a file, - for standard input, or a bundled set: iris, sonar, ionosphere, "
    "breast. Try: certron train sonar",
)
@click.version_option(package_name="certron")
def certron() -> None:
    """Linear classifiers whose answers come with proofs."""


def run(arguments: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"Note: {message}")
            return int(certron.main(list(arguments), "certron", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except (InputError, MissingExtraError) as error:
        note(f"Error: {error}")
        return Exit.BAD_INPUT
    except MemoryError:
        note("Error: out of memory: use fewer rows or columns, or a larger machine")
        return Exit.BAD_INPUT
    except click.Abort:
        note("Interrupted.")
        return Exit.INTERRUPTED
    except Exception:  # Python's own exit code, 1, would read as "the claim is false"
        traceback.print_exc()
        note("This is a fault in certron, and no answer was given. Please report it.")
        return Exit.FAULT
