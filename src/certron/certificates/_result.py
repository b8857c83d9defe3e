"""What every result has in common, and how a search reports on its way there."""

from dataclasses import dataclass, fields
from html import escape
from os import PathLike
from typing import Any

from numpy.typing import NDArray

from certron.certificates._certificate import Certificate
from certron.certificates._file import save_certificate
from certron.certificates._text import describe

_TABLE_ROWS = 30


@dataclass(frozen=True)
class Progress:
    """A long search's state: `done` of `total` units of work, and a few words more."""

    done: int
    total: int | None
    unit: str
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Result:
    """An answer whose certificate has passed the checker."""

    certificate: Certificate

    def predict(self, X: object) -> NDArray[Any]:
        """The label of each row of X, exactly. A score of 0 gives the positive class."""
        return self.certificate.predict(X)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate as JSON, atomically."""
        save_certificate(self.certificate, path)

    def _shown(self) -> dict[str, object]:
        """The fields worth showing: those that are public and hold something."""
        names = [f.name for f in fields(self) if f.repr and not f.name.startswith("_")]
        values = {name: getattr(self, name) for name in names if name != "certificate"}
        if not values.get("notes"):
            values.pop("notes", None)
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        pairs = (f"{name}={describe(value)}" for name, value in self._shown().items())
        return f"{type(self).__name__}({', '.join(pairs)})"

    def _repr_html_(self) -> str:
        shown, subject = self._shown(), self.certificate.subject
        weights = shown.pop("weights", None)
        facts = [(k, v if isinstance(v, str) else describe(v)) for k, v in shown.items()]
        page = _table(
            (type(self).__name__, ""), [*facts, ("positive class", str(subject.positive))]
        )
        if isinstance(weights, tuple):
            names = ("(bias)",) * subject.intercept + subject.columns
            page += _table(
                ("column", "weight"), list(zip(names, map(describe, weights), strict=True))
            )
        # The classes tell a notebook's MathJax to leave dollar signs in names alone.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'


def _table(titles: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    if len(rows) > _TABLE_ROWS:
        rows = [*rows[:_TABLE_ROWS], ("...", f"{len(rows) - _TABLE_ROWS:,} more")]
    head = "".join(f'<th style="text-align:left">{escape(title)}</th>' for title in titles)
    body = "".join(
        "<tr>" + "".join(f'<td style="text-align:left">{escape(c)}</td>' for c in row) + "</tr>"
        for row in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
