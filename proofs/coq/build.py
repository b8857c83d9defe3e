"""Compile all the theories against a translation, and audit what Coq accepted."""

import re
from collections.abc import Collection, Iterable, Iterator

from certron.prover import by_theorem
from certron.prover.coq import CLOSED, THEOREM, BuildFailure, CoqRejected, Library, proof_of

_MODULE = re.compile(r"^Module (\w+)\.(.*?)^End \1\.", re.MULTILINE | re.DOTALL)
_CLAUSE = re.compile(r"_(on_rows|on_evidence|found)$")
_UNPROVED = re.compile(
    r"\b(Admitted|admit|Admit|Abort|Axioms?|Parameters?|Conjectures?|Unset|bypass_check)\b"
)


class Build(Library):
    """The library, with the audit that its theorems are the ones that the docs cite."""

    def prove(self) -> list[str]:
        """Build everything. Each theorem must say what is pinned, and rest on no assumption."""
        for name, text in self.texts.items():
            if found := _UNPROVED.search(text):
                raise BuildFailure(f"{name}.v holds `{found[0]}`: prove it instead")
        names = theorems(self.texts.items())
        checks = dict(self._checks(names))
        script = [f"From Certron Require {' '.join(self.texts)}.", "Import Prelude."]
        script += [f"Example {name} : {check}." for name, check in checks.items()]
        try:
            self.require_closed("\n".join(script), [*names, *checks])
        except CoqRejected as failure:
            if failure.theorem.startswith("routine_"):
                raise _no_proof(failure.theorem.removeprefix("routine_")) from None
            raise
        return names

    def _checks(self, names: list[str]) -> Iterator[tuple[str, str]]:
        """Each statement that needs a proof, with the theorem or the tactic that must be one."""
        proofs = {goal: proof_of(goal, self.texts) for goal in self.translation.obligations}
        for goal, proof in proofs.items():
            stated = f"Certron.Generated.goal_{goal}"
            if proof:
                yield f"contract_{goal}", f"{stated} := ltac:({by_theorem(proof)})"
            elif goal in self.translation.lemmas:
                raise _no_proof(goal)
            else:
                yield f"routine_{goal}", f"{stated} := ltac:(Certron.Builtins.by_defaults)"
        for goal in self.translation.must_return:
            stated = f"Certron.Hazards.goal_{goal}"
            if proof := proof_of(goal, self.texts):
                yield f"contract_{goal}", f"{stated} := Certron.{proof}"
            else:
                yield f"routine_{goal}", f"{stated} := ltac:({self._routine(goal)})"
        pins = pinned(self.texts.items())
        self._require_pins(pins, filter(None, map(proofs.get, sorted(self.translation.lemmas))))
        for pin, file in pins.items():
            if pin not in names:
                raise BuildFailure(f"{pin} is pinned in {file}.v, and has no proof")
            yield f"pinned_{pin.replace('.', '_')}", f"Certron.{file}.{pin} := Certron.{pin}"

    def _routine(self, goal: str) -> str:
        """The tactic for a goal `f_returns`. The quicker one, `returns`, reads no invariants."""
        name = goal.removesuffix("_returns")
        by_steps = f"solve [red; Certron.Stepping.by_steps Certron.Generated.py_{name}]"
        if self.translation.functions[name].has_invariants:
            return by_steps
        return f"solve [Certron.Returning.returns] || {by_steps}"

    def _require_pins(self, pins: Collection[str], proofs: Iterable[str]) -> None:
        """A predicate that is always true meets any contract, and one that never is, is sound."""
        code = self.translation
        contracts = (function.contracts for function in code.functions.values())
        clauses = (c for each in contracts for c in (*each.preconditions, *each.postconditions))
        conditions = {name for c in clauses for name in (c.name, c.predicate) if name}
        demanded = [
            *proofs,
            *(f"{name}_means" for name in sorted(conditions & code.functions.keys())),
            *(f"{name}_sound" for name in predicates(code.claims)),
            *(f"{name}_accepts" for name in predicates(code.claims)),
            *(_CLAUSE.sub("_by_parts", name) for name in code.claims if _CLAUSE.search(name)),
        ]
        known = {*pins, *(pin.partition(".")[2] for pin in pins)}
        if missing := [name for name in demanded if name not in known]:
            raise BuildFailure(f"Statements.v must pin {', '.join(missing)}: state and prove it")

    def require_closed(self, script: str, names: Iterable[str]) -> None:
        """Run a script, and see that the named theorems rest on nothing. `Admitted` exits 0."""
        uses = "".join(f"let _ := @{name} in\n" for name in names)
        printed = self.run(f"{script}\nDefinition audit := {uses} I.\nPrint Assumptions audit.\n")
        if printed.strip() != CLOSED:
            raise BuildFailure(f"a theorem rests on an assumption:\n{printed}")


def _no_proof(goal: str) -> BuildFailure:
    return BuildFailure(
        f"the obligation {goal} has no proof: add `Theorem {goal} : goal_{goal}.` to a theory"
    )


def predicates(claims: Iterable[str]) -> list[str]:
    """The functions that decide a whole claim, without the clauses that they are made of."""
    return [name for name in claims if not _CLAUSE.search(name)]


def theorems(files: Iterable[tuple[str, str]]) -> list[str]:
    """The full name of each theorem, lemma and example in the (name, text) pairs."""
    return [f"{file}.{name}" for file, text in files for name in THEOREM.findall(text)]


def pinned(files: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The full name of each theorem that a file `*Statements.v` writes out, and that file."""
    pins: dict[str, str] = {}
    for file, text in files:
        for theory, body in _MODULE.findall(text) if file.endswith("Statements") else []:
            for name in re.findall(r"\bDefinition (\w+)", body):
                if (other := pins.setdefault(f"{theory}.{name}", file)) != file:
                    raise BuildFailure(f"{other}.v and {file}.v both pin {theory}.{name}: keep one")
    return pins
