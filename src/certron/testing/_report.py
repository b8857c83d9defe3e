"""What a check found, as text: short for reading, and in full for pasting into Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import indent

from certron._support import excerpt, listing, mpq, plural, public
from certron.testing._candidate import as_fractions
from certron.testing._strategies import Problem
from certron.testing._trial import Trial
from certron.verified import Vector, lemmas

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
        statement = "Every call returns, and equal arguments give one answer of the right shape."
        if self.lemma != WELL_FORMED:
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


def show(value: object) -> str:
    """Exact unless it is long. Rounding would hide the very differences that break a lemma."""
    if isinstance(value, tuple):
        items = listing(map(show, value), len(value), 7)
        if all(isinstance(item, tuple) and item and isinstance(item[-1], bool) for item in value):
            return f"[{items}]"  # examples
        return f"({items},)" if len(value) == 1 else f"({items})"
    return excerpt(str(mpq(value)) if type(value) is int else str(value))


def replay(trial: Trial) -> str:
    """Code that builds the case and repeats the calls that the theorem made, with their answers."""
    candidate = trial.candidate
    named: dict[str, object] = {"T": trial.T, "w0": trial.w0}
    if candidate.needs_fractions:
        lines = ["from fractions import Fraction"]
        lines += [f"{name} = {as_fractions(value)}" for name, value in named.items()]
    else:
        X = ", ".join(_literal(x) for x, _ in trial.T)
        lines = [
            "from certron.verified import qvec, training_set",
            f"T = training_set([{X}], {[label for _, label in trial.T]})",
            f"w0 = {_expression(trial, trial.w0)}",
        ]
    if any(value is trial.w_star for call in trial.asked for value in call.arguments):
        named["w_star"] = trial.w_star
        lines.append(f"w_star = {_expression(trial, trial.w_star)}")
    names = {id(value): name for name, value in reversed(named.items())}
    for call in (call for call in trial.asked if call.role in candidate.tested):
        arguments = (names.get(id(value)) or _expression(trial, value) for value in call.arguments)
        answer = f"  # {excerpt(show(trial.answers[call]))}" if call in trial.answers else ""
        lines.append(f"{candidate.name(call.role)}({', '.join(arguments)}){answer}")
    return "\n".join(lines)


def _expression(trial: Trial, value: object) -> str:
    if isinstance(value, tuple) and not trial.candidate.needs_fractions:
        return f"qvec({_literal(value)})"
    return repr(as_fractions(value))


def _literal(v: Vector) -> str:
    entries = (str(a) if a.denominator == 1 else f'"{a}"' for a in v)
    return f"[{', '.join(entries)}]"
