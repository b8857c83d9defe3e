"""The Coq script that proves a file's goals from its invariants, asserts and lemmas.

Nothing here is trusted, as the script ends by proving each goal as the translator stated it. It is
written for coqtop, which goes on after a sentence that fails. So a lemma is attempted in several
ways, of which the first to succeed defines it, and a lemma that is missing is simply not used.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence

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


def attempts(code: Translation, by_hand: Mapping[str, str], seconds: int) -> Iterator[str]:
    """Try to prove `automatic_NAME : wanted_NAME` for each goal that has no theorem by hand.

    `seconds` limits each attempt. Open steps go to the files that `reports` names.
    """
    for name, function in code.functions.items():
        yield from _postconditions(function, code, by_hand, seconds)
        if (goal := f"{name}_returns") in code.must_return and goal not in by_hand:
            steps = _by_steps(function, code, seconds, report=goal, knows_itself=True)
            yield from _lemma(f"automatic_{goal}", f"wanted_{goal}", "do 2 red.", *steps)
            yield from _unaided(f"automatic_{goal}", f"wanted_{goal}", function)
        if function.premises and (goal := f"{name}_is_callable") not in by_hand:
            tactic = f"first [by_example constr:([{_numbers(function)}]%Z : list Z)|small_values]"
            proof = f"hnf. Timeout {_UNAIDED_SECONDS} {tactic}."
            yield from _lemma(f"automatic_{goal}", f"wanted_{goal}", proof)
    for goal in sorted(code.lemmas - by_hand.keys()):
        parts = _conjunction([*reports(goal, code)])
        yield f"Definition automatic_{goal} : wanted_{goal} := {parts}."


def reports(goal: str, code: Translation) -> dict[str, Function]:
    """For each part of a goal, the name of its lemma and of its report, and its function."""
    if goal in code.must_return:
        return {goal: code.functions[goal.removesuffix("_returns")]}
    return {
        part: function
        for function in code.functions.values()
        for part, clause in _parts(function).items()
        if clause.name == goal
    }


def _parts(function: Function) -> dict[str, Clause]:
    clauses = enumerate(function.contracts.postconditions)
    return {f"part{i}_of_{function.signature.name}": clause for i, clause in clauses}


def _postconditions(
    function: Function, code: Translation, by_hand: Mapping[str, str], seconds: int
) -> Iterator[str]:
    """The postconditions share the function's invariants, so they are first tried together."""
    parts = _parts(function)
    left = {part: clause for part, clause in parts.items() if clause.name not in by_hand}
    for part, clause in parts.items():
        if theorem := by_hand.get(clause.name):
            proof = f"pose proof ({theorem} : wanted_{clause.name}) as H. hnf in H."
            yield from _lemma(part, function.stated(clause), proof, "first [exact H|apply H].")
    together = f"all_of_{function.signature.name}"
    if len(left) > 1:
        yield from _lemma(
            together, _claim(function, left.values()), *_by_steps(function, code, seconds)
        )
    for i, (part, clause) in enumerate(left.items()):
        stated = function.stated(clause)
        if len(left) > 1:
            yield from _lemma(part, stated, f"exact {_projection(function, together, i)}.")
        alone = (
            f"enough (H : {_claim(function, [clause])}) by exact {_projection(function, 'H', 0)}."
        )
        yield from _lemma(part, stated, alone, *_by_steps(function, code, seconds, report=part))
        yield from _unaided(part, stated, function)


def _lemma(name: str, statement: str, *proof: str) -> Iterator[str]:
    yield f"Lemma {name} : {statement}."
    yield from proof
    yield "Qed. Abort All."


def _unaided(name: str, statement: str, function: Function) -> Iterator[str]:
    """The tactic of Proving.v guesses its own invariants, and reads none from the Python."""
    if not function.has_invariants:
        yield from by_unaided(name, statement)


def by_unaided(name: str, statement: str) -> Iterator[str]:
    is_named = "lazymatch goal with |- ?goal => is_const goal end"
    return _lemma(name, statement, f"try ({is_named}; red). Timeout {_UNAIDED_SECONDS} unaided.")


def _by_steps(
    function: Function,
    code: Translation,
    seconds: int,
    *,
    report: str = "",
    knows_itself: bool = False,
) -> Iterator[str]:
    for callee in with_callees([function], code):
        if is_own(callee, code) and (knows_itself or callee is not function):
            for part, clause in _parts(callee).items():
                promise = f"promises py_{callee.signature.name} {callee.stated(clause)}"
                yield f"pose proof ({part} : {promise})."
    yield f"Timeout {seconds} by_steps py_{function.signature.name}."
    if report:
        yield f'Redirect "{report}.open" all: report.'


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
