"""How a table is read: the options that a caller gives, and the record that a result keeps."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypedDict

from certron._support import InputError, either, option, require_count, show
from certron._tables.limits import MAX_CELLS

FORMATS = ("delimited", "authors", "libsvm", "arff", "xlsx", "parquet", "stata", "spss", "sas")
TYPED = (None, "parquet", "stata", "spss", "sas")  # no text there marks a missing value
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "blank": " "}
SPELLINGS = ("exact", "loose")

# Python lists these as text encodings, but they are escapes, and some take quadratic time.
_ESCAPES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7", "undefined"}

ModelLevels: TypeAlias = tuple[tuple[str, frozenset[str]], ...]  # each category's, by its name


class Ambiguous(InputError):
    """A table can be read in two ways. Any of `options` settles which, and hides no row."""

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


@dataclass(frozen=True)
class Reading:
    """The options that turn an input into typed cells. None means "not set".

    A certificate keeps one, and may come from anyone. So no limit is among the fields.
    """

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    all_digits: bool | None = None  # whether numpy.savetxt's padding counts
    skip_rows: int | None = None
    header: bool | None = None
    row_names: bool | None = None
    missing: tuple[str, ...] | None = None  # the markers of a missing cell, if not the usual ones
    spelling: str | None = None
    drop_missing: bool | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise _refusal("format", self.format, either(FORMATS))
        if self.spelling not in (None, *SPELLINGS):
            raise _refusal("spelling", self.spelling, either(SPELLINGS))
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
        for name in ("all_digits", "header", "row_names", "drop_missing"):
            if not isinstance(getattr(self, name), bool | None):
                raise _refusal(name, getattr(self, name), "True or False")

    @property
    def is_written(self) -> bool:
        """Whether the cells are text as people write it, and came with no types."""
        return self.format not in (*TYPED, "arff")

    @property
    def spelling_rule(self) -> str:
        """The option, or else "words": the usual spellings of a written word are one value."""
        return self.spelling or ("words" if self.is_written else "exact")


def _refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{option(name)} cannot be {show(value)}: give {wanted}")


def _is_encoding(name: str) -> bool:
    try:
        "".encode(name)  # refuses codecs that are not for text, such as zlib
        return codecs.lookup(name).name not in _ESCAPES
    except (LookupError, TypeError, ValueError):
        return False


class Options(TypedDict, total=False):
    """What a caller may say about reading. None leaves an option to a guess."""

    drop: Sequence[str | int] | None
    categorical: Sequence[str | int] | None
    drop_missing: bool | None
    missing: Sequence[str] | None
    spelling: str | None
    format: str | None
    separator: str | None
    decimal: str | None
    all_digits: bool | None
    header: bool | None
    row_names: bool | None
    skip_rows: int | None
    encoding: str | None
    sheet: str | None
    max_cells: int | None


@dataclass(frozen=True)
class Request:
    """The caller's options, laid over whatever is taken from a saved result."""

    reading: Reading = Reading()
    explicit: frozenset[str] = frozenset()  # the names of the caller's own
    drop: tuple[str | int, ...] = ()
    categorical: tuple[str | int, ...] = ()
    max_cells: int = MAX_CELLS
    unmarked: frozenset[str] = frozenset()  # usual markers of a missing cell that are values here
    indices: range | None = None  # the features that a LIBSVM file has even if they are all 0
    levels: ModelLevels | None = None  # which say where a saved model reads a code as its label

    @classmethod
    def of(cls, options: Options) -> "Request":
        given: dict[str, Any] = {name: v for name, v in options.items() if v is not None}
        if unknown := given.keys() - Options.__annotations__:
            hint = ": give the name of the label's column as y" * ("label" in unknown)
            raise TypeError(f"there is no option {min(unknown)!r}{hint}")
        explicit = frozenset(given)
        max_cells = require_count(option("max_cells"), given.pop("max_cells", MAX_CELLS), 1)
        drop, categorical = (_listed(given.pop(name, ())) for name in ("drop", "categorical"))
        if isinstance(separator := given.get("separator"), str):
            spellings = SEPARATORS | {"space": " ", "\\t": "\t"}
            given["separator"] = spellings.get(separator.lower(), separator)
        if "sheet" in given:
            given["sheet"] = str(given["sheet"])
        if "missing" in given:
            given["missing"] = tuple(map(str, _listed(given["missing"])))
        return cls(Reading(**given), explicit, drop, categorical, max_cells)

    def over(self, remembered: Reading) -> "Request":
        """The same, with the remembered value of each option that is not set."""
        own = {name: value for name, value in vars(self.reading).items() if value is not None}
        return replace(self, reading=replace(remembered, **own))

    def without(self, names: Iterable[str]) -> "Request":
        """The same, with these options of the reading not set."""
        unset: dict[str, Any] = dict.fromkeys(names)
        return replace(self, reading=replace(self.reading, **unset))


def _listed(value: Iterable[str | int] | int) -> tuple[str | int, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
