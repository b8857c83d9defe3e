"""How a table is read: the options that a caller gives, and the record that a result keeps."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from certron._support import InputError, either, option, require_count, show
from certron._tables.limits import MAX_CELLS
from certron.data.names import Numbered, pickled_names, unpickled_names

FORMATS = ("delimited", "authors", "libsvm", "arff", "xlsx", "parquet")
GUESSED = ("format", "encoding", "sheet", "separator", "decimal", "header")  # unless they are given
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "blank": " "}

# Python lists these as text encodings, but they are escapes, and some take quadratic time.
_ESCAPES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7", "undefined"}


@dataclass(frozen=True)
class Reading:
    """What a saved result remembers, so that its file can be read the same way again.

    None means "not set". A certificate may come from anyone, so no limit is among the fields.
    """

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    row_names: bool | None = None
    missing: tuple[str, ...] | None = None  # the markers of a missing cell, if not the usual ones
    drop_missing: bool = False
    drop: tuple[str, ...] = ()
    levels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each category column's levels
    file_columns: Sequence[str] = ()  # all of them in order, to place a file with no header

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise _refusal("format", self.format, either(FORMATS))
        if self.decimal not in (None, ".", ","):
            raise _refusal("decimal", self.decimal, "'.' or ','")
        if self.separator not in (None, *"\t !$%&*,/:;=@^_`|~"):
            wanted = f"{', '.join(SEPARATORS)} or one ASCII punctuation mark"
            raise _refusal("separator", self.separator, wanted)
        if self.encoding is not None and not _is_encoding(self.encoding):
            raise _refusal("encoding", self.encoding, "a name such as utf-8, utf-16 or cp1252")
        skip = 0 if self.skip_rows is None else self.skip_rows
        if type(skip) is not int or not 0 <= skip < 2**31:
            raise _refusal("skip_rows", skip, "a number of lines, 0 or more")
        for name in ("header", "row_names", "drop_missing"):
            if not isinstance(getattr(self, name), bool | None):
                raise _refusal(name, getattr(self, name), "True or False")
        if len(dict(self.levels)) < len(self.levels) or not all(
            0 < len(levels) == len(set(levels)) for _, levels in self.levels
        ):
            raise InputError("the remembered categories are empty or repeat: save the result again")
        names = self.file_columns
        if names.repeats() if isinstance(names, Numbered) else len(set(names)) < len(names):
            raise InputError("the remembered columns repeat: save the result again")


@dataclass(frozen=True, kw_only=True, eq=False)
class TableSpec:
    """How a table became features and a label. A data set has one, and a certificate copies it."""

    columns: Sequence[str]
    named: bool = False  # whether `columns` came with the data, or were made up from positions
    label: str = "y"
    positive: object
    reading: Reading = field(default_factory=Reading)

    def __getstate__(self) -> dict[str, Any]:
        reading = vars(self.reading) | {"file_columns": pickled_names(self.reading.file_columns)}
        return vars(self) | {"reading": reading, "columns": pickled_names(self.columns)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        reading = state["reading"]  # the first release pickled the record itself
        if type(reading) is dict:
            reading["file_columns"] = unpickled_names(reading["file_columns"])
            reading = Reading(**reading)
        vars(self).update(state, reading=reading, columns=unpickled_names(state["columns"]))


def made_up_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(width))


def _refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{option(name)} cannot be {show(value)}: give {wanted}")


def _is_encoding(name: str) -> bool:
    try:
        "".encode(name)  # refuses codecs that are not for text, such as zlib
        return codecs.lookup(name).name not in _ESCAPES
    except (LookupError, TypeError, ValueError):
        return False


class Options(TypedDict, total=False):
    """None leaves an option to a guess, or to what a saved result remembers."""

    drop: Sequence[str | int] | None
    categorical: Sequence[str | int] | None
    drop_missing: bool | None
    missing: Sequence[str] | None
    format: str | None
    separator: str | None
    decimal: str | None
    header: bool | None
    row_names: bool | None
    skip_rows: int | None
    encoding: str | None
    sheet: str | None
    max_cells: int | None


@dataclass(frozen=True)
class Request:
    """Explicit options, laid over a remembered reading."""

    reading: Reading
    drop: tuple[str | int, ...] | None
    categorical: tuple[str | int, ...] | None
    max_cells: int
    explicit: frozenset[str]

    @classmethod
    def of(cls, options: Options, base: Reading) -> "Request":
        given: dict[str, Any] = {name: v for name, v in options.items() if v is not None}
        explicit = frozenset(given)
        max_cells = require_count(option("max_cells"), given.pop("max_cells", MAX_CELLS), 1)
        drop, categorical = (_listed(given.pop(name, None)) for name in ("drop", "categorical"))
        if isinstance(separator := given.get("separator"), str):
            spellings = SEPARATORS | {"space": " ", "\\t": "\t"}
            given["separator"] = spellings.get(separator.lower(), separator)
        if "sheet" in given:
            given["sheet"] = str(given["sheet"])
        if "missing" in given:
            given["missing"] = tuple(map(str, _listed(given["missing"]) or ()))
        return cls(replace(base, **given), drop, categorical, max_cells, explicit)


def _listed(value: Iterable[str | int] | int | None) -> tuple[str | int, ...] | None:
    if value is None:
        return None
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
