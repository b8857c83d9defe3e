"""The `certron` command: arguments in, text and exit codes out."""

import sys
from typing import NoReturn

__all__ = ["main"]


def main() -> NoReturn:
    """Run the command line, and exit."""
    try:
        from certron.cli._main import run  # here, so that Ctrl-C during imports is obeyed too

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    sys.exit(code)
