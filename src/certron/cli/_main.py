"""The group of commands, and the exit code for each way of ending."""

import traceback
import warnings
from collections.abc import Sequence

import click

from certron.cli._certify import certify
from certron.cli._check import check
from certron.cli._margin import margin
from certron.cli._minimize import minimize
from certron.cli._pictures import plot, replay
from certron.cli._predict import predict
from certron.cli._separate import separate
from certron.cli._terminal import Exit, note
from certron.cli._train import train
from certron.verified.errors import InputError, MissingExtraError


@click.group(
    commands=[train, separate, certify, margin, minimize, check, predict, plot, replay],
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
