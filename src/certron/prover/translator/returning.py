"""For each function f, `admits_f` (its preconditions) and `returns_f` (nothing in it raises).

A function with a guard on sizes or a contract answers for itself, so its callers need only meet its
preconditions. Any other is a helper, and is followed into from each call. There is no recursion, so
the goals of all the functions together say that none raises.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from certron.prover.translator.contracts import Contracts
from certron.prover.translator.expressions import check
from certron.prover.translator.hazards import SAFE, every, safe, safe_block
from certron.prover.translator.kinds import (
    BOOL,
    INT,
    MPQ,
    RecordKind,
    Signature,
    nested,
    product,
    sequence,
)
from certron.prover.translator.scope import Scope

VECTOR = sequence(MPQ)
TRAINING_SET = sequence(product(VECTOR, BOOL))
VOTES = product(TRAINING_SET, sequence(INT))


@dataclass(frozen=True)
class Returning:
    function: Signature
    admits: str
    returns: str
    answers_for_itself: bool
    predicates: Sequence[str]  # those of its preconditions, which the tactic may unfold

    @property
    def demands(self) -> tuple[str, ...]:
        """What a call must meet. A record's promises are known only to the caller."""
        plain = all(kind.comparable for kind in self.function.parameters.values())
        followed = self.returns != SAFE and not (self.answers_for_itself and plain)
        wanted = {"admits": self.admits != SAFE, "returns": followed}
        return tuple(f"{verb}_{self.function.name}" for verb, needed in wanted.items() if needed)

    @property
    def gallina(self) -> str:
        name, binders, given = self.function.name, self.function.binders, self.function.arguments
        promises = "".join(
            f"{kind.title}_keeps_promises v_{parameter} -> "
            for parameter, kind in self.function.parameters.items()
            if isinstance(kind, RecordKind)
        )
        return (
            f"Definition admits_{name} {binders} := demands ({nested(self.admits)}).\n"
            f"Definition returns_{name} {binders} := demands ({nested(self.returns)}).\n"
            f"Definition goal_{name}_returns : Prop := forall {binders},\n"
            f"  {promises}admits_{name} {given} = true -> returns_{name} {given} = true.\n"
            + "".join(f"#[global] Hint Unfold py_{each} : returns.\n" for each in self.predicates)
        )


def returning(
    function: Signature, body: Sequence[ast.stmt], contracts: Contracts, scope: Scope
) -> Returning:
    """The conditions are code that runs, and must not raise either."""
    guard = size_guard(function, contracts, scope)
    before, after = (
        every(safe(condition.body, condition.scope) for condition in conditions)
        for conditions in (contracts.preconditions, contracts.postconditions)
    )
    if after != SAFE:
        after = f"let v_result := py_{function.name} {function.arguments} in\n{after}"
    return Returning(
        function,
        admits=every([*guard, *(condition.code for condition in contracts.preconditions)]),
        returns=every([before, safe_block(body, scope, lambda _: SAFE), after]),
        answers_for_itself=contracts.guard == "exact"
        or bool(contracts.preconditions or contracts.postconditions),
        predicates=[each.predicate for each in contracts.preconditions if each.predicate],
    )


def size_guard(function: Signature, contracts: Contracts, scope: Scope) -> list[str]:
    """What `guards.exact` checks, if the function has it. Its loops hide no name of the user's."""
    taken = {*scope.variables, *scope.names}
    x, y = (next(n for k in count(1) if (n := stem + "_" * k) not in taken) for stem in "xy")
    sizes = _size_checks(function, x, y) if contracts.guard == "exact" else ()
    return [check(ast.parse(text, mode="eval").body, scope, BOOL) for text in sizes]


def _size_checks(function: Signature, x: str, y: str) -> Iterator[str]:
    widths, tables = [], []
    for name, kind in function.parameters.items():
        if kind == INT:
            yield f"{name} >= 0"
        elif kind == VECTOR:
            widths.append(f"len({name}) + 1" if name == "x" else f"len({name})")
        elif kind == TRAINING_SET:
            tables.append(name)
        elif kind == VOTES:
            yield f"len({name}[1]) == len({name}[0]) + 1"
            tables.append(f"{name}[0]")
    yield from (f"{width} == {widths[0]}" for width in widths[1:])
    for table in tables:
        if widths:
            yield f"all(len({x}) + 1 == {widths[0]} for {x}, _ in {table})"
        else:
            for other in tables:
                yield f"all(len({x}) == len({y}) for {x}, _ in {table} for {y}, _ in {other})"
