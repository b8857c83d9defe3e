"""Marking a function by the contracts in the lecturer's file, whatever the student's file says."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, get_type_hints

import msgspec

from certron._support import InputError, excerpt, mpq, some
from certron.course._source import (
    as_text,
    definitions,
    has_hole,
    joined,
    needed_by,
    unsettled_names,
)
from certron.course.answers import Answers, Failure, WrittenCall, written
from certron.course.exercises import Grade
from certron.prover import ProofReport, prove
from certron.prover.coq import BuildFailure


class Submission:
    """A student's answers, as far as one function of an assignment rests on them."""

    def __init__(self, assignment: Path, function: str, answers: Answers) -> None:
        self.assignment, self.function, self.answers = assignment, function, answers
        self.set_by = definitions(assignment)
        self.asked = {name for name, each in self.set_by.items() if has_hole(each.node)}
        node = self.set_by[function].node
        if isinstance(node, ast.FunctionDef) and node.args.args:  # it may be one to repair
            self.asked.add(function)
        self.joined = joined(self.set_by, definitions(answers.path), self.asked)
        self.needed = needed_by(function, self.joined)
        self.needs = [name for name in self.needed if name in self.asked]

    def tested(self) -> tuple[Grade, str]:
        """The lecturer's file runs here, with bodies that ask the student's process."""
        from certron.testing.contracts import check_contracts, load_file  # Hypothesis loads slowly

        failures: list[str] = []

        def answer(name: str, *arguments: object) -> object:
            call = WrittenCall(name, arguments)
            try:
                result = self.answers.ask(call, "call_body", name, *arguments)
                return _as_annotated(result, getattr(module, name), call)
            except Failure as failure:
                if not self.answers.is_running:
                    raise
                failures.append(str(failure))
                raise ValueError(failure) from None  # which the tester shrinks

        with load_file(self._scratch_file(self._asking())) as module:
            values = {n: self.answers[n] for n in self.needs if not self.set_by[n].head}
            vars(module).update(values, _answer=answer)
            report = check_contracts(getattr(module, self.function))
        if failures:
            return Grade.WRONG, min(failures, key=len)
        for broken in report.broken.values():
            return Grade.WRONG, repr(broken) if self.function in self.asked else broken.reason
        return (Grade.TESTED, "") if report else (Grade.NOT_MARKED, str(report))

    def _asking(self) -> str:
        """The lecturer's file, and after it each function that is asked for, with a new body."""
        text = self.assignment.read_text("utf-8-sig")
        for name, each in self.set_by.items():
            if name in self.asked and isinstance(each.node, ast.FunctionDef):
                arguments = ", ".join([repr(name), *(given.arg for given in each.node.args.args)])
                text += f"\n{each.head}\n    return _answer({arguments})\n"
        return text

    def proved(self) -> tuple[Grade, str]:
        """It is proved if all that it calls is too. The tests have met its preconditions."""
        text = as_text([self.joined[name] for name in self.needed])
        if names := unsettled_names(self.answers.path, text):
            remedy = "define or import each name once, at the top level, and hide no built-in one"
            return Grade.TESTED, f"the prover cannot tell what {some(names)} means: {remedy}"
        try:
            report = prove(self._scratch_file(text))
        except (InputError, BuildFailure) as refusal:
            return Grade.TESTED, f"the prover cannot read it:\n{refusal}"
        if reasons := dict.fromkeys(_left_to_prove(report)):
            examples = (goal.counterexample for goal in report.goals.values())
            is_false = any(each and each.function == self.function for each in examples)
            return Grade.WRONG if is_false else Grade.TESTED, "\n".join(reasons)
        return Grade.PROVED, ""

    def _scratch_file(self, text: str) -> Path:
        path = Path(mkdtemp(), self.assignment.name)  # within the folder that `marking` removes
        path.write_text(text, "utf-8")
        return path


def _as_annotated(result: object, function: object, call: WrittenCall) -> object:
    """A list may stand for a tuple, and an int for a fraction, but no float or NaN."""

    def exact(kind: type, value: Any) -> object:
        if kind in (mpq, Fraction) and type(value) in (int, mpq):
            return kind(int(value.numerator), int(value.denominator))
        raise ValueError(f"Expected `{kind.__name__}`, got `{type(value).__name__}`")

    try:
        with suppress(TypeError):  # an annotation that msgspec does not know
            return msgspec.convert(
                result, get_type_hints(function).get("return", Any), dec_hook=exact
            )
    except msgspec.ValidationError as error:
        raise Failure(
            f"{call} gives {written(result)}, which has the wrong type. {error}"
        ) from None
    return result


def _left_to_prove(report: ProofReport) -> Iterator[str]:
    for goal in report.goals.values():
        if example := goal.counterexample:
            yield f"{goal.name} is false. {example.reason}\n{example.code}"
        elif not (goal.proved or goal.name.endswith("_is_callable")):
            steps = [
                f"line {step.line} ({step.step}): could not show {step.needed}"
                + "".join(f"\n  known from line {fact}" for fact in step.known)
                for step in goal.steps
            ]
            yield from steps or [f"could not show that {goal.words}"]


@cache
def _by_hand(proofs: Path, assignment: Path) -> ProofReport:
    return prove(assignment, proofs, seconds=30, automatic=False)


def proved_by_hand(assignment: Path, goal: str, proofs: Path) -> tuple[Grade, str]:
    """A proof that rests on an open lemma earns nothing, as that lemma could be false."""
    report = _by_hand(proofs, assignment)
    if (verdict := report.goals[goal]).proved:
        return Grade.PROVED, ""
    for stop in report.stops:
        if stop.theorem in (goal, "", *verdict.rests_on):
            state = stop.state and f"\nThe goal before that step:\n{stop.state}"
            return (
                Grade.WRONG,
                f"Coq stopped at line {stop.line}: {excerpt(stop.message, 1000)}{state}",
            )
    if goal in verdict.rests_on:
        return Grade.TO_DO, f"prove {goal} in {proofs.name}"
    return Grade.WRONG, f"{goal} is not proved: {verdict.reason or 'its theorem is missing'}"
