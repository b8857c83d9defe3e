"""Writing to the terminal: results to stdout, notes and progress to stderr."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from io import TextIOBase
from typing import Any, TextIO

from certron._support import InputError, Progress, Reporter
from certron._support.text import printable


class Exit(IntEnum):
    ANSWER = 0
    FALSE = 1
    BAD_INPUT = 2
    OUT_OF_FUEL = 3
    FAULT = 70
    INTERRUPTED = 130


class Guarded:
    """Stands for stdout or stderr, so that no failure to print can end with a verdict's exit code.

    A reader that has gone wanted no more, and lost notes change nothing. A lost answer is an error.
    """

    def __init__(self, stream: TextIO | None, *, has_answer: bool) -> None:
        self.stream, self.has_answer = stream or TextIOBase(), has_answer

    def flush(self) -> None:
        """Each write has done so."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        encoding = self.stream.encoding or "utf-8"
        try:
            if text := text.encode(encoding, "backslashreplace").decode(encoding):
                self.stream.write(text)
                self.stream.flush()
        except OSError as error:
            with suppress(OSError):  # or Python would try again at its exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
            if self.has_answer and not isinstance(error, BrokenPipeError):
                reason = error.strerror or "it is closed"
                raise InputError(f"cannot write to standard output: {reason}") from None
        return len(text)


def say(*lines: str) -> None:
    Guarded(sys.stdout, has_answer=True).write("".join(f"{printable(line)}\n" for line in lines))


def note(line: str) -> None:
    sys.stderr.write(f"{printable(line)}\n")


@dataclass
class JsonReport:
    """What `--json` prints when the command has ended."""

    fields: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def tell(self, *notes: str) -> None:
        self.notes += notes
        for line in notes:
            note(f"Note: {line}")

    def as_json(self, **fields: object) -> str:
        return json.dumps({**self.fields, "notes": self.notes, "error": None, **fields})


@contextmanager
def progress_bar(doing: str = "searching") -> Iterator[Reporter]:
    """A `progress` callback that draws a bar, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    words = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(bar_width=20), progress.TimeElapsedColumn(), words
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task(doing, total=None)

    def update(state: Progress) -> None:
        text = f"{state.done:,} {state.unit}" + f", {state.detail}" * bool(state.detail)
        # Rich divides by the total in floating point, and a theorem's fuel can be astronomical.
        total = state.total if state.total and state.total < 2**53 else None
        bar.update(task, completed=state.done, total=total, description=text)
        bar.tasks[task].finished_time = None  # or the clock would stop at the end of a first pass

    with bar:
        yield update
