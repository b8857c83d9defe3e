"""Runs one file in Python and in Coq, on the same arguments."""

import re
import runpy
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
    error: Exception | None  # what Python raised
    safe: bool  # Coq finds the preconditions met, no operation that raises, and no broken promise
    same: bool  # Python raised, or gave the value that Coq does


def outcomes(theories, translations, rng, calls):
    """Random calls of every function of the translated files, in one run of Coq."""
    script, made = [HEADER], []
    for number, translation in enumerate(translations):
        functions = runpy.run_path(str(translation.source))
        script += [f"Module M{number}.", gallina(translation)]
        for name in translation.signatures.keys() & functions.keys():
            made += [(number, name, functions[name])]
        script += [f"End M{number}."]
    found = []
    for number, name, function in sorted(made, key=lambda each: each[:2]):
        signature, tests = translations[number].signatures[name], []
        for _ in range(calls):
            given = tuple(argument(rng, kind) for kind in signature.parameters.values())
            codes = " ".join(map(term, given, signature.parameters.values()))
            try:
                result, error = function(*given), None
            except Exception as raised:
                error, same = raised, "true"
            else:
                value = f"(M{number}.py_{name} {codes}) {term(result, signature.result)}"
                same = "true" if signature.result.name == "None" else f"equal {value}"
            safe = f"M{number}.admits_{name} {codes} && M{number}.returns_{name} {codes}"
            tests.append(f"({safe}, {same})")
            found.append((f"{translations[number].source.stem}.{name}", given, error))
        script.append(f"Eval vm_compute in [{'; '.join(tests)}].")
    answers = re.findall(r"\(\s*(true|false),\s+(true|false)\)", theories.run("\n".join(script)))
    pairs = zip(found, answers, strict=True)
    return [Outcome(*call, safe == "true", same == "true") for call, (safe, same) in pairs]


def differences(found):
    """The calls on which the two differ in their value, or on whether anything raises."""
    return [each for each in found if not each.same or each.safe != (each.error is None)]
