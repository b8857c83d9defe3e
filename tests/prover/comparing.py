"""Runs one file in Python and in Coq, on the same arguments."""

import re
import runpy
import sys
from typing import NamedTuple

from gmpy2 import mpq, mpz

from certron.prover.coq import SOURCE
from certron.prover.translator.modules import translate, translate_file
from proofs.coq.literals import literal

LIBRARY = translate(SOURCE)
HEADER = "From Certron Require Import Prelude Generated Hazards."


def translated(folder, text, name="mine"):
    (folder / f"{name}.py").write_text(text, "utf-8")
    return translate_file(folder / f"{name}.py", LIBRARY)


def gallina(translation):
    return "\n".join(
        [*translation.declarations, *(each.gallina for each in translation.returnings.values())]
    )


def argument(rng, kind):
    match kind.name:
        case "tuple":
            length = rng.choice([0, 1, 2, 2, 2, 3])
            return tuple(argument(rng, kind.parts[0]) for _ in range(length))
        case "product":
            return tuple(argument(rng, part) for part in kind.parts)
        case "optional":
            return argument(rng, kind.parts[0]) if rng.random() < 0.7 else None
        case "bool":
            return rng.random() < 0.5
        case "int":
            return rng.randint(-2, 3)
    return mpq(rng.randint(-3, 4), rng.choice([1, 1, 2, 3]))


def term(value, kind):
    """A result in Gallina. It must have the run-time type that its kind promises."""
    match kind.name, value:
        case "None", None:
            return "tt"
        case "optional", _:
            return "None" if value is None else f"(Some {term(value, kind.parts[0])})"
        case "tuple", tuple():
            return f"[{'; '.join(term(item, kind.parts[0]) for item in value)}]"
        case "product", tuple() if len(value) == len(kind.parts):
            return f"({', '.join(map(term, value, kind.parts))})"
        case "int", _ if type(value) in (int, mpz):
            return literal(int(value), kind)
        case "int | mpq", _ if type(value) in (int, mpz, mpq):
            return literal(mpq(value), type(kind)("mpq"))
        case "mpq" | "bool", _:
            return literal(value, kind)
    raise TypeError(f"{value!r} is not {kind}")


class Outcome(NamedTuple):
    function: str
    arguments: tuple
    error: Exception | None  # what Python raised. A result of another type counts as an error
    safe: bool  # Coq finds the contracts met, and no operation that raises
    same: bool  # Python raised, or gave the value that Coq does


class TooLarge(BaseException):
    """A value has grown beyond what Coq computes with quickly."""


def _watching(frame, *_):
    if any(len(repr(value)) > 400 for value in frame.f_locals.values()):
        raise TooLarge
    return _watching


def _result(function, given, file):
    before = sys.gettrace()
    sys.settrace(lambda frame, *_: _watching if frame.f_code.co_filename == str(file) else None)
    try:
        return function(*given)
    finally:
        sys.settrace(before)


def _test(function):
    """A Gallina function that is true where the goals say that Python returns."""
    name, given = function.node.name, function.signature.arguments
    stated = [function.stated(each) for each in function.contracts.postconditions]
    claims = [text.rpartition(" = true -> ")[2] for text in stated]
    claims = [text.removeprefix(f"(forall {function.signature.binders}, ") for text in claims]
    tests = [f"admits_{name} {given}", f"returns_{name} {given}"]
    tests += [f"({text.removesuffix(' = true)')})" for text in claims]
    return f"(fun {function.signature.binders} => {' && '.join(tests)})"


def outcomes(theories, translations, rng, calls):
    """Random calls of every function of the translated files, in one run of Coq."""
    script, found = [HEADER], []
    for number, translation in enumerate(translations):
        defined, tests = runpy.run_path(str(translation.source)), []
        script += [f"Module M{number}.", gallina(translation)]
        for name, function in translation.functions.items():
            kinds, result = function.signature.parameters.values(), function.signature.result
            script.append(f"Definition safe_{name} := {_test(function)}.")
            for _ in range(calls):
                given = tuple(argument(rng, kind) for kind in kinds)
                codes, error, same = " ".join(map(term, given, kinds)), None, "true"
                try:
                    value = term(_result(defined[name], given, translation.source), result)
                    same = f"@equal {result.coq} _ (py_{name} {codes}) {value}"
                except TooLarge:
                    continue
                except Exception as raised:
                    error = raised
                tests.append(f"(safe_{name} {codes}, {same})")
                found.append((f"{translation.source.stem}.{name}", given, error))
        script += [
            f"Eval vm_compute in [{'; '.join(tests)}] : list (bool * bool).",
            f"End M{number}.",
        ]
    answers = re.findall(r"\(\s*(true|false),\s+(true|false)\)", theories.run("\n".join(script)))
    pairs = zip(found, answers, strict=True)
    return [Outcome(*call, safe == "true", same == "true") for call, (safe, same) in pairs]


def false_proofs(found):
    """The calls that Coq finds safe, and on which Python raises or gives another value."""
    return [each for each in found if each.safe and (each.error or not each.same)]


def differences(found):
    """The calls on which the two differ in their value, or on whether anything raises."""
    return [each for each in found if not each.same or each.safe != (each.error is None)]
