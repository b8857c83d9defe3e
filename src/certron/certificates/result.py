"""What every result has in common, and how it shows itself at a prompt and in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from html import escape
from os import PathLike
from typing import Any

from numpy.typing import NDArray

from certron._design.families import Multiclass
from certron._support import listing, public
from certron._support.number_text import describe
from certron.certificates.certificate import Certificate

TABLE_ROWS = 15


@dataclass(frozen=True, repr=False)
class Shown:
    """A record that shows its public fields, shortened."""

    def _shown(self) -> dict[str, object]:
        names = [f.name for f in fields(self) if f.repr and not f.name.startswith("_")]
        values = {name: getattr(self, name) for name in names}
        empty = [name for name in ("notes", "not_plain") if not values.get(name)]
        return {k: value for k, value in values.items() if value is not None and k not in empty}

    def __repr__(self) -> str:
        pairs = (f"{name}={describe(value)}" for name, value in self._shown().items())
        return f"{type(self).__name__}({', '.join(pairs)})"

    def _tables(self) -> list[str]:
        return [html_table((type(self).__name__, ""), list(self._shown().items()))]

    def _repr_html_(self) -> str:
        # The classes tell a notebook's MathJax to leave dollar signs in names alone.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            'style="display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start">'
            f"{''.join(self._tables())}</div>"
        )


def html_table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    if len(rows) > TABLE_ROWS:
        rows = [*rows[:TABLE_ROWS], ("...", f"{len(rows) - TABLE_ROWS:,} more")]
    head, body = _row("th", titles), "".join(_row("td", row) for row in rows)
    return f'<table style="margin:0 0 1em"><thead>{head}</thead><tbody>{body}</tbody></table>'


def _row(tag: str, cells: Sequence[object]) -> str:
    style = "text-align:left;max-width:30em;overflow-wrap:anywhere"
    tagged = (f'<{tag} style="{style}">{escape(_cell(cell))}</{tag}>' for cell in cells)
    return f"<tr>{''.join(tagged)}</tr>"


def _cell(value: object) -> str:
    """A value without Python's brackets and quotes."""
    if isinstance(value, str | Decimal):
        return str(value)
    if isinstance(value, tuple):
        return listing(map(_cell, value), len(value)) or "none"
    if isinstance(value, Mapping):
        return _cell(tuple(f"{key}: {_cell(item)}" for key, item in value.items()))
    return describe(value)


@public("certron.certificates")
@dataclass(frozen=True, repr=False)
class Result(Shown):
    """An answer whose certificate has passed the checker."""

    certificate: Certificate = field(repr=False)

    def __post_init__(self) -> None:
        if not self.certificate.checked:
            raise TypeError("a result needs a certificate whose claims the kernel has just checked")

    def predict(self, X: object) -> NDArray[Any]:
        """The label of each row of X, exactly. A score of 0 gives the positive class."""
        return self.certificate.predict(X)

    def save(
        self, path: str | PathLike[str], *, with_rows: bool = False, force: bool = False
    ) -> None:
        """Write the certificate as JSON, by `Certificate.save`, which explains the options."""
        self.certificate.save(path, with_rows=with_rows, force=force)

    def _tables(self) -> list[str]:
        shown, spec = self._shown(), self.certificate.spec
        listed = {title: shown.pop(f"{title}s", None) for title in ("weight", "coefficient")}
        by_column = {title: values for title, values in listed.items() if isinstance(values, tuple)}
        witness = shown.pop("witness", None)
        facts = [*shown.items()]
        if not isinstance(spec.family, Multiclass):
            facts.append(("positive class", str(spec.positive)))
        tables = [html_table((type(self).__name__, ""), facts)]
        if by_column:
            names = spec.weight_names(spec.shown_weights())
            rows = list(zip(names, *by_column.values(), strict=True))
            if len(rows) > TABLE_ROWS:  # the cut should fall on the columns that play no part
                rows.sort(key=lambda row: all(value in (0, "finite") for value in row[1:]))
            tables.append(html_table(("column", *by_column), rows))
        if isinstance(witness, Mapping):
            tables.append(html_table(("witness row", "multiplier"), list(witness.items())))
        return tables
