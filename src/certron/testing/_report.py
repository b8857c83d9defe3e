"""What a check found, as text: short for reading, and in full for pasting into Python."""

import logging
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import indent
from typing import TypeVar, cast

from certron._support import excerpt, listing, mpq, plural, public
from certron.testing._classifier import CLASSIFIER, classifier_of
from certron.testing._strategies import Problem
from certron.testing._trial import Trial
from certron.verified import TrainingSet, Vector, lemmas
from certron.verified.boundary.number import as_fractions

WELL_FORMED = "well_formed"  # what Coq's types give the paper for free
WITHIN_FUEL = "within_fuel"
RULE = "perceptron_rule"
_FINDINGS = {  # those that are no lemma of the paper
    WELL_FORMED: "Every call returns, and equal arguments give one answer of the right shape.",
    RULE: "An update changes the bias once. This class departs from the perceptron's rule.",
    WITHIN_FUEL: "The learner converges within the bound on its fuel. Theorem 1 does not ask this.",
}


@public("certron.testing")
@dataclass(frozen=True, repr=False)
class Counterexample:
    """A case that breaks `lemma`. `code` builds it and repeats the calls, ready to paste."""

    lemma: str
    problem: Problem | None  # None for a contract, whose arguments may be anything
    reason: str
    code: str

    def __repr__(self) -> str:
        statement = _FINDINGS.get(self.lemma) or getattr(lemmas, self.lemma).__doc__ or ""
        statement = statement.partition("\n")[0]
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
        # To explain an assert, pytest escapes the line breaks of a repr and cuts out its middle.
        if not sys._getframe(1).f_globals.get("__name__", "").endswith("_pytest._io.saferepr"):
            return str(self)
        if not self.broken:
            return f"<{str(self).splitlines()[0].removesuffix('.')}>"
        reason = next(iter(self.broken.values())).reason.replace("\n", " ").removesuffix(".")
        return f"<Broken: {', '.join(self.broken)}. Here {reason}>"

    def __str__(self) -> str:
        if self.broken:
            first = next(iter(self.broken.values()))
            lines = [f"Broken: {', '.join(self.broken)}.", repr(first)]
        else:
            width = max(map(len, self.met), default=0)
            lines = [f"No lemma is broken: tested on {plural(self.cases, 'case')}."]
            lines += [f"  {name:{width}}  premise met by {met:,}" for name, met in self.met.items()]
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])


@public("certron.testing")
@dataclass(frozen=True, repr=False)
class BrokenContract(Counterexample):
    """A call that breaks a contract. `arguments` has each argument as Python text."""

    arguments: Mapping[str, str]

    def __repr__(self) -> str:
        return f"{self.reason}\n{indent(self.code, '    ')}"


@public("certron.testing")
@dataclass(frozen=True, repr=False)
class ContractReport(Report):
    """True if no contract is broken, and none is in `untried`, which says why it was not tried.

    `met` counts the inputs that met each function's preconditions, and that reached each contract.
    """

    untried: Mapping[str, str]

    def __bool__(self) -> bool:
        return not self.broken and not self.untried

    def __str__(self) -> str:
        verdicts = {"Broken": self.broken, "Not tested": self.untried}
        heading = " ".join(
            f"{word}: {', '.join(names)}." for word, names in verdicts.items() if names
        )
        lines = [heading or f"No contract is broken: tested on {plural(self.cases, 'input')}."]
        width = max(map(len, self.met), default=0)
        for name, met in self.met.items():
            counted = "reached it" if "." in name else "met the preconditions"
            lines.append(f"  {name:{width}}  {plural(met, 'input')} {counted}")
        lines += [f"\n{failure!r}" for failure in self.broken.values()]
        lines += [f"\n{name} was not tested: {why}." for name, why in self.untried.items()]
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])


R = TypeVar("R", bound=Report)
# Silent by default. Under a failed test, pytest prints what was logged, line for line.
_LOG = logging.getLogger("certron.testing")
_LOG.addHandler(logging.NullHandler())


def logged(report: R) -> R:
    if not report:
        _LOG.warning("\n%s", report)
    return report


def exactly(value: object) -> str:
    """Exact unless it is long. Rounding would hide the very differences that break a lemma."""
    if type(value) is tuple:
        items = listing(map(exactly, value), len(value), 7)
        if all(isinstance(item, tuple) and item and isinstance(item[-1], bool) for item in value):
            return f"[{items}]"  # examples
        return f"({items},)" if len(value) == 1 else f"({items})"
    return excerpt(str(mpq(value)) if type(value) is int else str(value))


def replay_code(trial: Trial) -> str:
    """Code that builds the case and repeats the calls that the theorem made, with their answers."""
    candidate = trial.candidate
    if CLASSIFIER in candidate:
        return _replay_of_class(trial)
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
        answer = f"  # {excerpt(exactly(trial.answers[call]))}" if call in trial.answers else ""
        lines.append(f"{candidate.name(call.role)}({', '.join(arguments)}){answer}")
    return "\n".join(lines)


def _replay_of_class(trial: Trial) -> str:
    calls = [call for call in trial.asked if call.role == CLASSIFIER]
    E, T = cast(tuple[int, TrainingSet], calls[0].arguments) if calls else (trial.E, trial.T)
    answer = f"  # {trial.answers[calls[0]]}" if calls and calls[0] in trial.answers else ""
    return "\n".join(classifier_of(trial).code(E, T)) + answer


def _expression(trial: Trial, value: object) -> str:
    if isinstance(value, tuple) and not trial.candidate.needs_fractions:
        return f"qvec({_literal(value)})"
    return repr(as_fractions(value))


def _literal(v: Vector) -> str:
    entries = (str(a) if a.denominator == 1 else f'"{a}"' for a in v)
    return f"[{', '.join(entries)}]"
