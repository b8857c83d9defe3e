"""A command's `Job`: what it reads, and where its answer goes."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any, cast

import click

from certron._design.dataset import Dataset
from certron._design.outcome import Asked
from certron._design.reading import as_input, read_in_memory
from certron._design.sharded import Data, ShardedDataset
from certron._support import InputError
from certron._support.files import FileKind, require_replaceable
from certron._tables.files import BUNDLED, read_file
from certron._tables.names import spelt_out
from certron._tables.reading import Options
from certron._tables.shards import is_sharded
from certron._tables.shards.folders import is_parquet, visible_files
from certron._tables.shards.passes import connected, reporting_passes
from certron._tables.source import Input
from certron.certificates import Certificate, Result, load_certificate
from certron.certificates.certificate import CERTIFICATE, require_consent
from certron.certificates.codec import to_json
from certron.cli._options import JSON, READING, Decorator
from certron.cli.terminal import Exit, JsonReport, note, progress_bar, say

_INPUTS = ("source", "file", "weights")  # the parameters that name something to read
_LISTS_OF_ROWS = (
    "separated_rows",
    "fragile_rows",
    "misclassified_rows",
    "tied_rows",
    "left_out_lines",
)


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
    force: bool = False
    with_rows: bool = False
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

    @property
    def asked(self) -> Asked:
        """Two classes on the table's own columns."""
        return Asked(positive=self.positive, intercept=self.with_intercept)

    def file(self, sides: Mapping[str, str | None] = {}) -> Input:
        """DATA, for a command that cannot work on a folder."""
        file, output = read_file(self.source), Path(self.output or os.devnull)
        is_piped = not (file.is_bundled or Path(self.source).is_file())
        if is_piped and output.is_file() and read_file(output).content == file.content:
            raise _overwrites(file.name)  # a pipe has no name, but its bytes are that file's
        return as_input(file, self.label, sides, self.reading)

    @contextmanager
    def opened(self, sides: Mapping[str, str | None] = {}) -> Iterator[Input]:
        """DATA. The passes over a folder are run where the job says, and shown as they go."""
        if not self.is_sharded:
            yield self.file(sides)
            return
        with connected(self.scheduler), progress_bar("reading") as bar, reporting_passes(bar):
            yield as_input(self.source, self.label, sides, self.reading)

    def load(self, asked: Asked | None = None) -> Dataset:
        data = read_in_memory(self.file(), asked or self.asked)
        self.report.tell(*data.notes)
        return data

    def require_consent(self, has_rows: bool) -> None:
        """Refuse, before any work, a model that -o will not be allowed to save."""
        require_consent(has_rows and self.output is not None, with_rows=self.with_rows)

    def answer(
        self,
        data: Data | None,
        lines: Sequence[str],
        fields: Mapping[str, object],
        save: Callable[[str], None] | None = None,
    ) -> None:
        """Save the answer if asked, and then print it. Either may fail without losing the other."""
        if self.as_json:
            found = {**_description(data), "text": lines, **fields, "saved": None}
            if isinstance(data, ShardedDataset):  # whose long lists have only their first rows
                lists = {name: found[name] for name in _LISTS_OF_ROWS if name in found}
                found |= {f"{name}_count": len(cast(Any, rows)) for name, rows in lists.items()}
            self.report.fields |= to_json(found)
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
        self, data: Data, result: Result, lines: Sequence[str], names: str, **more: object
    ) -> None:
        """Answer with a result. `names` lists those of its attributes that are JSON fields."""
        fields = {name: getattr(result, name) for name in names.split()}
        save = partial(result.save, with_rows=self.with_rows, force=self.force)
        self.answer(data, lines, fields | more, save)


def _require_no_input(output: Path, source: str) -> None:
    """Refuse an output that is the source, under any name, or is or would be a part of it."""
    with suppress(OSError, RuntimeError):  # a cycle of links too: reading will say what is wrong
        files = [Path(source)]
        if is_sharded(source) and is_parquet(output):
            if Path(os.path.realpath(output)).is_relative_to(Path(source).resolve()):
                raise InputError(f"-o names a part of the input {source}: choose another name")
            files = visible_files(Path(source))[0]
        read = [os.fstat(0)] if source == "-" else map(Path.stat, filter(Path.exists, files))
        if output.is_file() and any(os.path.samestat(output.stat(), each) for each in read):
            raise _overwrites(source)


def _overwrites(source: str) -> InputError:
    return InputError(f"-o would overwrite the input {source}: choose another name")


def _description(data: Data | None) -> dict[str, object]:
    """What every answer says of the data that it is about."""
    if data is None:
        return {"lines": None}
    spec, origin = data.spec, data.origin
    facts = {name: getattr(spec, name) for name in ("label", "positive", "negative", "intercept")}
    facts |= {
        name: getattr(origin, name) for name in ("left_out_columns", "left_out_lines", "lines")
    }
    return {"columns": spelt_out(spec.columns), "rows": len(data), **facts}


def open_saved(file: str, usage: str) -> Certificate:
    """`check` and `predict` take their files in opposite orders, so an error shows the order."""
    try:
        return load_certificate(file)
    except InputError as error:
        raise InputError(f"{error}. The order is: certron {usage}") from None


def takes_job(*shared: Decorator, writes: FileKind = CERTIFICATE) -> Decorator:
    """Give a command the `shared` options, --json and those for reading, as its first argument.

    Before it runs, -o is refused if it names an input, or a file of another kind than it `writes`.
    """

    def decorate(command: Callable[..., Exit]) -> Callable[..., Exit]:
        @wraps(command)
        def gathered(**given: Any) -> Exit:
            reading = cast(Options, {name: given.pop(name) for name in Options.__annotations__})
            common = {name: given.pop(name) for name in Job.__annotations__ if name in given}
            job = Job(reading=reading, report=click.get_current_context().obj, **common)
            if job.output is not None:
                for source in filter(None, map((common | given).get, _INPUTS)):
                    _require_no_input(Path(job.output), source)
                require_replaceable(job.output, writes, force=job.force)
            return command(job, **given)

        decorated: Callable[..., Exit] = gathered
        for option in reversed((JSON, *shared, *READING)):
            decorated = option(decorated)
        return decorated

    return decorate
