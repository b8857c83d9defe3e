"""A command's `Job`: what it reads, and where its answer goes."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, cast

import click

from certron._support import InputError
from certron.certificates import Certificate, Result, load_certificate
from certron.certificates.codec import to_json
from certron.cli._options import JSON, READING, Decorator
from certron.cli.terminal import Exit, JsonReport, note, say
from certron.data import Dataset, load
from certron.data.formats.source import BUNDLED
from certron.data.reading import Options
from certron.data.shards import is_sharded
from certron.data.table.labels import ANY_CLASSES


@dataclass(frozen=True)
class Job:
    """What to read, and where the answer goes."""

    source: str
    reading: Options
    report: JsonReport
    label: str | None = None
    positive: str | None = None
    intercept: bool | None = None
    as_json: bool = False
    output: str | None = None
    seed: int = 0
    scheduler: str | None = None

    @property
    def is_sharded(self) -> bool:
        """Whether DATA is a folder. A bundled set goes before a folder that has its name."""
        if is_sharded(self.source) and not (self.source in BUNDLED and self.scheduler is None):
            return True
        if self.scheduler is not None:
            raise InputError("--scheduler is for a folder of Parquet files: give one as DATA")
        return False

    @property
    def with_intercept(self) -> bool:
        return self.intercept is not False

    @property
    def search(self) -> dict[str, Any]:
        """The options that every random search takes."""
        return {"seed": self.seed, "intercept": self.with_intercept}

    def load(self, *, any_classes: bool = False) -> Dataset:
        positive = ANY_CLASSES if any_classes else self.positive
        data = load(self.source, label=self.label, positive=positive, **self.reading)
        self.report.tell(*data.notes)
        return data

    def protect(self, source: str, *, is_stdin: bool = False) -> None:
        """Refuse, before any work, an output that cannot be written or that is an input."""
        if self.output is None:
            return
        path = Path(self.output)
        if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
            raise InputError(f"cannot write {self.output!r}: give -o a file in an existing folder")
        with suppress(OSError):  # reading will say what is wrong
            read = os.fstat(0) if is_stdin else Path(source).stat()
            if path.is_file() and os.path.samestat(path.stat(), read):
                raise InputError(f"-o would overwrite the input {source}: choose another name")

    def answer(
        self,
        data: Dataset,
        lines: Sequence[str],
        fields: Mapping[str, object],
        save: Callable[[str], None] | None = None,
    ) -> None:
        """Save the answer if asked, and then print it. Either may fail without losing the other."""
        if self.as_json:
            about = {"lines": data.lines, "intercept": self.with_intercept, "text": lines}
            self.report.fields |= to_json({**data.description(), **about, **fields, "saved": None})
        try:
            if save and self.output is not None:
                save(self.output)
        finally:
            if not self.as_json:
                say(*lines)
        if self.output is not None:
            note(f"Saved {self.output}")
            if self.as_json:
                self.report.fields["saved"] = self.output

    def finish(
        self, data: Dataset, result: Result, lines: Sequence[str], names: str, **more: object
    ) -> None:
        """Answer with a result. `names` lists those of its attributes that are JSON fields."""
        fields = {name: getattr(result, name) for name in names.split()}
        self.answer(data, lines, fields | more, result.save)


def open_saved(file: str, usage: str) -> Certificate:
    """`check` and `predict` take their files in opposite orders, so an error shows the order."""
    try:
        return load_certificate(file)
    except InputError as error:
        raise InputError(f"{error}. The order is: certron {usage}") from None


def takes_job(*shared: Decorator) -> Decorator:
    """Give a command the `shared` options, --json and those for reading, as its first argument."""

    def decorate(command: Callable[..., Exit]) -> Callable[..., Exit]:
        @wraps(command)
        def gathered(**given: Any) -> Exit:
            reading = cast(Options, {name: given.pop(name) for name in Options.__annotations__})
            common = {name: given.pop(name) for name in Job.__annotations__ if name in given}
            job = Job(reading=reading, report=click.get_current_context().obj, **common)
            job.protect(job.source, is_stdin=job.source == "-")
            return command(job, **given)

        decorated: Callable[..., Exit] = gathered
        for option in reversed((JSON, *shared, *READING)):
            decorated = option(decorated)
        return decorated

    return decorate
