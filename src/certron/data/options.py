"""The options of `load`, as the readers take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from certron._support import option
from certron._support.arguments import require_count
from certron.data._limits import MAX_CELLS
from certron.data.reading import SEPARATORS, Reading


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
