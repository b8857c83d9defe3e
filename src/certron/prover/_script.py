"""The Coq script that proves a file's goals from its invariants, asserts and lemmas.

Nothing here is trusted, as the script ends by proving each goal as the translator stated it. It is
written for coqtop, which goes on after a sentence that fails. So a lemma is attempted in several
ways, of which the first to succeed defines it, and a lemma that is missing is simply not used.
"""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from certron.prover._callees import callees, has_rules, is_own, is_plain, with_callees
from certron.prover.translator.contracts import Clause
from certron.prover.translator.functions import Function
from certron.prover.translator.modules import Translation

THEORIES = ("Stepping", "Witnesses")
_UNAIDED_SECONDS = 20


def marked_library(code: Translation) -> str:
    """The theory with the marked copies of the library's loops with invariants, and of callers."""
    functions = [
        function
        for function in code.functions.values()
        if any(each.has_invariants for each in [function, *callees(function, code)])
    ]
    header = "From Certron Require Export Stepping."
    return "\n".join([header, *preamble(functions, code, "Certron.Hazards"), ""])


def preamble(wanted: Iterable[Function], code: Translation, module: str) -> Iterator[str]:
    """The marked copies of the functions, and the tactics that depend on which there are."""
    functions = with_callees(wanted, code)
    yield "Module Library."
    yield from (each.steps for each in functions if not is_own(each, code))
    yield f"End Library. Require Import {module}."
    yield from (each.steps for each in functions if is_own(each, code))
    unfolded, calls, copies = [], [], []
    for function in functions:
        name = function.signature.name
        values, tests, steps = ("",) * 3 if is_own(function, code) else _LIBRARY
        unfolded.append(f"{tests}admits_{name}")
        copies.append(f"| {values}py_{name} => constr:({steps}steps_{name})")
        copies.append(f"| {tests}returns_{name} => constr:({steps}hazards_{name})")
        if has_rules(function, code):
            continue
        if is_plain(function):
            unfolded.append(f"{values}py_{name}")
        else:
            call = f"{values}py_{name} {function.signature.arguments}"
            calls.append(f"| context [{call.replace(' ', ' ?')}] => k ({call})")
    yield f"Ltac unfold_plain H ::= cbv beta delta [{' '.join(unfolded)}] in H."
    yield f"Ltac some_call P k ::= match P with {' '.join(calls)} | _ => fail end."
    yield f"Ltac marked_copy f ::= lazymatch f with {' '.join(copies)} end."


_LIBRARY = ("Generated.", "Hazards.", "Library.")


def by_theorem(theorem: str) -> str:
    """The tactic that gets a goal from its theorem, which may do without the preconditions."""
    return f"exact Certron.{theorem} || (red; intros; apply Certron.{theorem}; assumption)"


def library_facts(functions: Iterable[Function], proofs: Mapping[str, str]) -> Iterator[str]:
    """The postconditions of these functions of the library, from its theorems by goal.

    They are stated before the user's file is imported, as its names may hide the library's.
    """
    yield "Module Proved."
    for function in functions:
        for part, clause in _parts(function).items():
            given = f"assert (H : goal_{clause.name}) by ({by_theorem(proofs[clause.name])})."
            yield from _lemma(
                part, _promise(function, clause), given, "hnf in H. red. first [exact H|apply H]."
            )
    yield "End Proved."


def attempts(
    code: Translation, by_hand: Mapping[str, str], seconds: int, skipped: Collection[str] | None
) -> Iterator[str]:
    """Try to prove `automatic_NAME : wanted_NAME` for each goal that has no theorem by hand.

    `seconds` limits each search. With no `skipped` this is a first try, in which no search follows
    one that has failed. Open steps go to the files that `reports` names.
    """

    def stop_unless(*lemmas: str) -> Iterator[str]:
        if skipped is None and lemmas:  # Coq refuses the second sentence if a lemma is missing
            yield "Ltac go_on ::= fail."
            yield f"Ltac go_on ::= let _ := constr:(({', '.join(lemmas)})) in idtac."

    yield "Ltac go_on := idtac."
    left_out = {*by_hand, *(skipped or ())}
    for name, function in code.functions.items():
        for part, clause in _parts(function).items():
            if theorem := by_hand.get(clause.name):
                proof = f"pose proof ({theorem} : wanted_{clause.name}) as H. hnf in H."
                yield from _lemma(part, function.stated(clause), proof, "first [exact H|apply H].")
        left = {part: each for part, each in _parts(function).items() if each.name not in left_out}
        yield from _postconditions(function, code, left, seconds, one_by_one=skipped is not None)
        yield from stop_unless(*left)
        if (goal := f"{name}_returns") in code.must_return and goal not in left_out:
            steps = _by_steps(function, code, seconds, report=goal, knows_itself=True)
            yield from _lemma(f"automatic_{goal}", f"wanted_{goal}", "do 2 red.", *steps)
            yield from _unaided(f"automatic_{goal}", f"wanted_{goal}", function)
            yield from stop_unless(f"automatic_{goal}")
        if function.premises and (goal := f"{name}_is_callable") not in left_out:
            tactic = f"first [by_example constr:([{_numbers(function)}]%Z : list Z)|small_values]"
            proof = f"hnf. Timeout {_UNAIDED_SECONDS} {tactic}."
            yield from _lemma(f"automatic_{goal}", f"wanted_{goal}", proof)
    for goal in sorted(code.lemmas - left_out):
        parts = _conjunction([report.part for report in reports(goal, code)])
        yield f"Definition automatic_{goal} : wanted_{goal} := {parts}."


class CoqFindings(NamedTuple):
    """Where to find the open steps of one part of a goal."""

    part: str  # the name of its lemma, and of its own report
    function: Function
    line: int = 0  # of the postcondition, if it is one

    @property
    def files(self) -> list[str]:
        together = [f"all_of_{self.function.signature.name}"] if self.line else []
        return [f"{name}.open" for name in (self.part, *together)]


def reports(goal: str, code: Translation) -> list[CoqFindings]:
    if goal in code.must_return:
        return [CoqFindings(goal, code.functions[goal.removesuffix("_returns")])]
    return [
        CoqFindings(part, function, clause.body.lineno)
        for function in code.functions.values()
        for part, clause in _parts(function).items()
        if clause.name == goal
    ]


def _parts(function: Function) -> dict[str, Clause]:
    clauses = enumerate(function.contracts.postconditions)
    return {f"part{i}_of_{function.signature.name}": clause for i, clause in clauses}


def _postconditions(
    function: Function,
    code: Translation,
    left: Mapping[str, Clause],
    seconds: int,
    one_by_one: bool,
) -> Iterator[str]:
    """The postconditions share the function's invariants, so they are first tried together."""
    together = f"all_of_{function.signature.name}"
    if left:
        steps = _by_steps(function, code, seconds, report=together)
        yield from _lemma(together, _claim(function, left.values()), *steps)
    for i, (part, clause) in enumerate(left.items()):
        stated = function.stated(clause)
        yield from _lemma(part, stated, f"exact {_projection(function, together, i)}.")
        if one_by_one and len(left) > 1:
            claim, projection = _claim(function, [clause]), _projection(function, "H", 0)
            alone = f"enough (H : {claim}) by exact {projection}."
            yield from _lemma(part, stated, alone, *_by_steps(function, code, seconds, report=part))
        yield from _unaided(part, stated, function)


def _lemma(name: str, statement: str, *proof: str) -> Iterator[str]:
    yield f"Lemma {name} : {statement}."
    yield from proof
    yield "Qed. Abort All."


def _unaided(name: str, statement: str, function: Function) -> Iterator[str]:
    """The tactic of Proving.v guesses its own invariants, and reads none from the Python."""
    if not function.has_invariants:
        is_named = "lazymatch goal with |- ?goal => is_const goal end"
        proof = f"try ({is_named}; red). Timeout {_UNAIDED_SECONDS} (go_on; unaided)."
        yield from _lemma(name, statement, proof)


def _by_steps(
    function: Function, code: Translation, seconds: int, *, report: str, knows_itself: bool = False
) -> Iterator[str]:
    for callee in with_callees([function], code):
        for part, clause in _parts(callee).items():
            if not is_own(callee, code):
                yield f"pose proof Proved.{part}."
            elif knows_itself or callee is not function:
                yield f"pose proof ({part} : {_promise(callee, clause)})."
    yield f"Timeout {seconds} (go_on; by_steps py_{function.signature.name})."
    yield f'Redirect "{report}.open" all: report.'


def _promise(function: Function, clause: Clause) -> str:
    return f"promises py_{function.signature.name} {function.stated(clause)}"


def _claim(function: Function, clauses: Iterable[Clause]) -> str:
    signature = function.signature
    tests = "; ".join(f"({clause.body.lineno}%Z, {clause.code})" for clause in clauses)
    call = f"py_{signature.name} {signature.arguments}"
    claim = f"such ({call}) (fun v_result => needed Exit [{tests}])"
    if "result" in signature.parameters or signature.result.coq == "unit":
        claim = claim.replace("fun v_result =>", "fun _ =>", 1)
    return f"forall {signature.binders}, {' -> '.join([*function.premises, claim])}"


def _projection(function: Function, claim: str, position: int) -> str:
    """One of the postconditions of a `_claim`, as the translator states it."""
    given = " ".join(
        [function.signature.arguments, *(f"H{i}" for i in range(len(function.premises)))]
    )
    return f"(fun {given} => proj1 {'(proj2 ' * position}({claim} {given}){')' * position})"


def _conjunction(parts: Sequence[str]) -> str:
    first, *others = parts
    return f"(conj {first} {_conjunction(others)})" if others else first


def _numbers(function: Function) -> str:
    """The integers that the preconditions mention, and their neighbours."""
    conditions = [clause.body for clause in function.contracts.preconditions]
    found = {
        sign * (part.value + step)
        for condition in conditions
        for part in ast.walk(condition)
        if isinstance(part, ast.Constant) and type(part.value) is int and part.value > 1
        for sign, step in [(1, 0), (1, 1), (-1, 1)]
    }
    return "; ".join(map(str, sorted(found, key=abs)))
