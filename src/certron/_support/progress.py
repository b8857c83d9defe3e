"""How a long search reports on its way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from certron._support import public


@public("certron.certificates")
@dataclass(frozen=True)
class Progress:
    """A long search's state: `done` of `total` units of work, and a few words more."""

    done: int
    total: int | None
    unit: str
    detail: str = ""


Reporter: TypeAlias = Callable[[Progress], None] | None
