"""The options of `load`, as the readers take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict, TypeVar

from certron._support.arguments import require_count
from certron._support.text import option
from certron.data._limits import MAX_CELLS
from certron.data.reading import SEPARATORS, Reading

T = TypeVar("T")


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
        max_cells = require_count(
            option("max_cells"), _first(options.get("max_cells"), MAX_CELLS), 1
        )
        separator, missing = options.get("separator"), _listed(options.get("missing"))
        if isinstance(separator, str):
            spellings = SEPARATORS | {"space": " ", "\\t": "\t"}
            separator = spellings.get(separator.lower(), separator)
        sheet = options.get("sheet")
        reading = replace(
            base,
            format=_first(options.get("format"), base.format),
            encoding=_first(options.get("encoding"), base.encoding),
            sheet=base.sheet if sheet is None else str(sheet),
            separator=_first(separator, base.separator),
            decimal=_first(options.get("decimal"), base.decimal),
            skip_rows=_first(options.get("skip_rows"), base.skip_rows),
            header=_first(options.get("header"), base.header),
            row_names=_first(options.get("row_names"), base.row_names),
            missing=base.missing if missing is None else tuple(map(str, missing)),
            drop_missing=_first(options.get("drop_missing"), base.drop_missing),
        )
        explicit = frozenset(name for name, value in options.items() if value is not None)
        drop, categorical = _listed(options.get("drop")), _listed(options.get("categorical"))
        return cls(reading, drop, categorical, max_cells, explicit)


def _first(given: T | None, otherwise: T) -> T:
    return otherwise if given is None else given


def _listed(value: Iterable[str | int] | int | None) -> tuple[str | int, ...] | None:
    if value is None:
        return None
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
