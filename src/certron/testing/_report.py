"""What a check found, and its text."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import indent

from certron._support import public
from certron._support.text import plural
from certron.testing._strategies import Problem
from certron.verified import lemmas

WELL_FORMED = "well_formed"  # what Coq's types give the paper for free


@public("certron.testing")
@dataclass(frozen=True, repr=False)
class Counterexample:
    """A case that breaks `lemma`. `code` builds it and repeats the calls, ready to paste."""

    lemma: str
    problem: Problem
    reason: str
    code: str

    def __repr__(self) -> str:
        if self.lemma == WELL_FORMED:
            statement = (
                "Every call returns, and equal arguments give one answer of the right shape."
            )
        else:
            statement = (getattr(lemmas, self.lemma).__doc__ or "").partition("\n")[0]
        return f"{self.lemma}: {statement}\nHere {self.reason}\n{indent(self.code, '    ')}"


@public("certron.testing")
@dataclass(frozen=True, repr=False)
class Report:
    """True if no lemma is broken. That is evidence from `cases` tests, and no proof.

    `met` counts the cases that met the premise of each lemma that was run and is not broken.
    """

    broken: Mapping[str, Counterexample]
    met: Mapping[str, int]
    cases: int
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.broken

    def __repr__(self) -> str:
        if self.broken:
            first = next(iter(self.broken.values()))
            lines = [f"Broken: {', '.join(self.broken)}.", repr(first)]
        else:
            width = max(map(len, self.met), default=0)
            lines = [f"No lemma is broken: tested on {plural(self.cases, 'case')}."]
            lines += [f"  {name:{width}}  premise met by {met:,}" for name, met in self.met.items()]
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])
