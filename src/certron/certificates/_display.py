"""How an answer shows itself: one line at a prompt, and tables in a notebook."""

from dataclasses import dataclass, fields
from html import escape

from certron.certificates._text import describe

_TABLE_ROWS = 30


@dataclass(frozen=True, repr=False)
class Shown:
    """A record that shows its public fields, shortened."""

    def _shown(self) -> dict[str, object]:
        names = [f.name for f in fields(self) if f.repr and not f.name.startswith("_")]
        values = {name: getattr(self, name) for name in names}
        if not values.get("notes"):
            values.pop("notes", None)
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        pairs = (f"{name}={describe(value)}" for name, value in self._shown().items())
        return f"{type(self).__name__}({', '.join(pairs)})"

    def _tables(self) -> list[str]:
        return [table((type(self).__name__, ""), list(self._shown().items()))]

    def _repr_html_(self) -> str:
        # The classes tell a notebook's MathJax to leave dollar signs in names alone.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(self._tables())}</div>'


def table(titles: tuple[str, str], rows: list[tuple[str, object]]) -> str:
    if len(rows) > _TABLE_ROWS:
        rows = [*rows[:_TABLE_ROWS], ("...", f"{len(rows) - _TABLE_ROWS:,} more")]
    body = "".join(_row("td", row) for row in rows)
    return f"<table><thead>{_row('th', titles)}</thead><tbody>{body}</tbody></table>"


def _row(tag: str, cells: tuple[str, object]) -> str:
    texts = (escape(cell if isinstance(cell, str) else describe(cell)) for cell in cells)
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{t}</{tag}>' for t in texts) + "</tr>"
