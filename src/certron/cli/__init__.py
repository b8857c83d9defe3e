"""The `certron` command: arguments in, text and exit codes out."""

import os
import sys
import threading
from typing import NoReturn

__all__ = ["main"]


def main() -> NoReturn:
    """Run the command line, and exit."""
    try:
        from certron.cli._main import run  # here, so that Ctrl-C during imports is obeyed too

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    if any(thread.name.startswith("certron") for thread in threading.enumerate()):
        # Everything is printed and saved. Python would wait for a compiler or search still at work.
        os._exit(code)
    sys.exit(code)
