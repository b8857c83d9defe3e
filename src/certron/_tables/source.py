"""The one way in: whatever a caller gives becomes a `Source` of typed tables."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from certron._support import InputError, option
from certron._tables.files import WHO_TAKES_SHARDS, File, blaming, read_file
from certron._tables.formats import FILE_OPTIONS, read_table
from certron._tables.memory import memory_table
from certron._tables.models import is_statsmodels, model_table
from certron._tables.reading import Options, Request
from certron._tables.shards import is_sharded, open_shards
from certron._tables.table import Table

T = TypeVar("T")


class Source(Protocol):
    """A table that comes in parts. One in memory is a `Table`, and its own only part."""

    @property
    def head(self) -> Table:
        """A table with the same columns. It may have no rows."""

    def map(self, change: Callable[[Table], Table]) -> "Source":
        """The source whose parts are so changed."""

    def fold(self, work: Callable[[Table], T], merge: Callable[[T, T], T], doing: str) -> T:
        """Do `work` on every part, and merge the answers in the order of the rows."""


@dataclass(frozen=True, eq=False)
class Input:
    """What a caller gave for a table. It can be opened again under other options."""

    X: Any  # a file's bytes are read only once
    columns: Mapping[str, str | int]  # for a role such as "label" or "time", a column of X
    apart: Mapping[str, Any]  # or its values
    request: Request
    family: str | None = None  # if X was a model, which also has its own intercept
    counts: Any = None  # and perhaps its own outcome, as `ModelTable` has it
    loaded: Any = None  # the `Dataset` whose table X is, if any

    @classmethod
    def of(cls, X: Any, roles: Mapping[str, Any], options: Options) -> "Input":
        """`roles` has a column's name, its values or None for each role."""
        columns = {role: v for role, v in roles.items() if isinstance(v, str)}
        apart = {role: v for role, v in roles.items() if not isinstance(v, str | None)}
        if is_statsmodels(X):
            if columns or apart:
                raise InputError(
                    "a statsmodels model has its own outcome and columns: give it alone"
                )
            design, apart, family, counts = model_table(X)
            return cls(design, {}, apart, Request.of(options), family, counts)
        is_path = isinstance(X, str | os.PathLike)
        if apart and (is_path or isinstance(X, File)):
            raise InputError(
                "a file or a folder has its own labels and other columns: give their names, or "
                "read a file with certron.load"
            )
        X = read_file(X) if is_path and not is_sharded(X) else X
        return cls(X, columns, apart, Request.of(options))

    def with_label(self, label: str | int | None) -> "Input":
        """The same, with the label in the column of this name, or at this position from 1."""
        return self if label is None else replace(self, columns={**self.columns, "label": label})

    @property
    def is_on_disk(self) -> bool:
        return isinstance(self.X, File | str | os.PathLike)

    def in_memory(self) -> "Input":
        """The same, for a function that cannot work on shards."""
        if is_sharded(self.X):
            kind = f"cannot read {str(self.X)!r}, which is a folder"
            raise InputError(
                f"{kind if self.is_on_disk else 'X is a Dask table'}: {WHO_TAKES_SHARDS}"
            )
        return self

    def blaming(self) -> AbstractContextManager[None]:
        """Put a file's name in front of what goes wrong with it."""
        return blaming(self.X.name) if isinstance(self.X, File) else nullcontext()

    def open(self, request: Request) -> Source:
        if isinstance(self.X, File):
            return read_table(self.X, request)
        is_folder = self.is_on_disk and request.reading.format == "parquet"
        if misplaced := request.explicit & FILE_OPTIONS - ({"format"} if is_folder else set()):
            raise InputError(f"{option(min(misplaced))} applies only to a file: leave it out")
        request = request.without(FILE_OPTIONS)
        if is_sharded(self.X):
            return open_shards(self.X, self.apart, request)
        return memory_table(self.X, self.apart, request)
