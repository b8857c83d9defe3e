"""Writing to the terminal: results to stdout, notes and progress to stderr."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TextIO

from certron._support.progress import Progress
from certron._support.text import printable


class Exit(IntEnum):
    ANSWER = 0
    FALSE = 1
    BAD_INPUT = 2
    OUT_OF_FUEL = 3
    FAULT = 70
    INTERRUPTED = 130


def say(*lines: str) -> None:
    write(sys.stdout, "".join(f"{printable(line)}\n" for line in lines))


def note(line: str) -> None:
    write(sys.stderr, f"{printable(line)}\n")


def write(stream: TextIO, text: str) -> None:
    """A closed pipe or a narrow encoding must not cost the user the file that is saved next."""
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """A `progress` callback that draws a bar, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("searching", total=None)

    def update(state: Progress) -> None:
        text = f"{state.done:,} {state.unit}" + f", {state.detail}" * bool(state.detail)
        # Rich divides by the total in floating point, and a theorem's fuel can be astronomical.
        total = state.total if state.total and state.total < 2**53 else None
        bar.update(task, completed=state.done, total=total, description=text)

    with bar:
        yield update
