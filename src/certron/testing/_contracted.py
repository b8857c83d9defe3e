"""A function with contracts: which it has, and which of them one call breaks."""

import ast
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from inspect import BoundArguments, getfullargspec, iscoroutinefunction, signature, unwrap
from itertools import count
from types import FrameType, SimpleNamespace
from typing import Any, Literal, NamedTuple, TypeAlias, get_type_hints

from icontract import ViolationError
from icontract._checkers import find_checker, select_capture_kwargs, select_condition_kwargs

from certron._support import InputError
from certron.testing._arguments import Arguments
from certron.testing._candidate import Function, describe_crash, seed_generators
from certron.testing._repair import Requirement, clauses
from certron.verified.boundary.conditions import Watcher, definition, inline_claims
from certron.verified.boundary.contracts import (
    UnmetPrecondition,
    broken_invariants,
    failed_condition,
    failed_statement,
    name_of,
)
from certron.verified.guards import typed

Kind: TypeAlias = Literal[
    "postcondition", "invariant", "assert", "precondition", "callee", "raise", "timeout"
]
_MOST_FAILURES = 100  # of invariants in one run. A loop that has gone wrong may never end


class Contract(NamedTuple):
    """What a function promises at a line: in writing, or by calling and returning at all."""

    function: str
    kind: Kind
    name: str
    line: int


class Verdicts(NamedTuple):
    """The contracts that a call reached, and for each that it broke, a function that says how."""

    reached: set[Contract]
    broken: dict[Contract, Callable[[], str]]


@typed
def behind_a_guard(work: Any) -> Any:
    """Do `work` as the body of a guarded function runs: with the guards that it meets off."""
    return work()


class Contracted:
    """Calls the function beneath icontract's checker, so as to judge each condition by itself."""

    def __init__(self, function: Function) -> None:
        if not __debug__:
            raise InputError("python -O has removed the contracts: run without it")
        self.source, self._checker = unwrap(function), find_checker(function)
        self.name: str = self.source.__name__
        code = self.source.__code__
        self._file, self.line = code.co_filename, code.co_firstlineno
        self._end = max(line or 0 for *_, line in code.co_lines())
        self._body = getattr(self._checker, "__wrapped__", function)
        self._admit = getattr(function, "admit", None)
        self._requires = [each for group in self._listed("pre") for each in group]
        self._ensures = {
            Contract(self.name, "postcondition", name_of(each), _line_of(each)): each
            for each in reversed(self._listed("post"))
        }
        self.tree = definition(function) or ast.Pass()
        self._inline: dict[int, Contract] = {}
        self.dead_ends = set[Contract]()  # `assert False`, which no input should reach
        for statement, condition, name in inline_claims(self.tree):
            kind: Kind = "assert" if isinstance(statement, ast.Assert) else "invariant"
            claim = Contract(self.name, kind, name, statement.lineno)
            self.dead_ends |= {claim} if isinstance(condition, ast.Constant) else set()
            self._inline |= dict.fromkeys(range(claim.line, (statement.end_lineno or 0) + 1), claim)
        self.contracts = [*self._ensures, *sorted({*self._inline.values()}, key=lambda c: c.line)]
        self.has_contracts = bool(self.contracts or self._requires)
        self.signature = signature(function)

    def _listed(self, when: str) -> list[Any]:
        return getattr(self._checker, f"__{when}conditions__", [])

    def annotations(self) -> dict[str, Any]:
        """The types of the arguments to draw. One with a default and no type keeps its default."""
        spec = getfullargspec(self.source)
        if "self" in spec.args or spec.varargs or spec.varkw or iscoroutinefunction(self.source):
            raise InputError("it is a method, is async or has *arguments: test a plain function")
        try:
            hints = get_type_hints(self.source)
        except Exception as error:
            raise InputError(f"its annotations cannot be read: {error}") from None
        for name, parameter in self.signature.parameters.items():
            if name not in hints and parameter.default is parameter.empty:
                raise InputError(f"its parameter {name} has no annotation: give it a type")
        return {name: hints[name] for name in self.signature.parameters if name in hints}

    def clauses(self) -> list[Requirement]:
        drawn = {name: name for name in self.annotations()}
        found = [Requirement(self._admit, drawn, Watcher())] if self._admit else []
        for contract in self._requires:
            if set(contract.mandatory_args) <= set(drawn):
                found += clauses(contract.condition, {n: n for n in contract.mandatory_args})
        return found

    def call(self, arguments: Arguments) -> Verdicts | str:
        """What the call shows, or else the precondition that the arguments do not meet."""
        bound = BoundArguments(self.signature, deepcopy(arguments))
        bound.apply_defaults()
        return behind_a_guard(partial(self._call, bound)) if self._admit else self._call(bound)

    def _call(self, bound: BoundArguments) -> Verdicts | str:
        values = {**bound.arguments, "_ARGS": bound.args, "_KWARGS": bound.kwargs}
        precondition = "its guard"
        try:
            if self._admit:
                self._admit(*bound.args, **bound.kwargs)
            for contract in self._requires:
                precondition = f"the precondition at line {_line_of(contract)}"
                if not contract.condition(**select_condition_kwargs(contract, values)):
                    return f"{precondition} was false"
        except Exception as error:
            return f"{precondition} raised {error!r}"
        verdicts = Verdicts(set(), {})
        try:
            snapshots = getattr(self._checker, "__postcondition_snapshots__", [])
            old = {s.name: s.capture(**select_capture_kwargs(s, values)) for s in snapshots}
            values |= {"result": self._run(bound, verdicts), "OLD": SimpleNamespace(**old)}
        except (Exception, SystemExit) as error:
            # Past a broken invariant a real call would not have gone, so a crash there is none.
            for key, says in self._blame(error, self.line).items():
                if key.kind == "assert" or not verdicts.broken:
                    verdicts.broken[key] = says
            return verdicts
        for key, contract in self._ensures.items():
            try:
                read = select_condition_kwargs(contract, values)
                if not contract.condition(**read):
                    says = partial(
                        failed_condition, key.name, contract.condition, self.source, read
                    )
                    verdicts.broken[key] = says
                verdicts.reached.add(key)
            except Exception as error:
                verdicts.broken.update(self._blame(error, key.line))
        return verdicts

    def _run(self, bound: BoundArguments, verdicts: Verdicts) -> object:
        """The result, with a note of each invariant and assert that the run comes to."""
        failures = count()

        def note(frame: FrameType) -> bool:
            claim = self._inline.get(frame.f_lineno) if self._owns(frame) else None
            if claim and claim not in verdicts.broken:
                reason = failed_statement(claim.name or "An invariant", frame)
                verdicts.broken[claim] = lambda: reason
            return claim is not None and next(failures) < _MOST_FAILURES

        def trace(frame: FrameType, event: str, _: object) -> Any:
            if event == "call":
                return trace if self._owns(frame) else None
            if claim := self._inline.get(frame.f_lineno):
                verdicts.reached.add(claim)
            return trace

        seed_generators()
        token, tracer = broken_invariants.set(note), sys.gettrace()
        sys.settrace(trace if self._inline else tracer)
        try:
            return self._body(*bound.args, **bound.kwargs)
        finally:
            sys.settrace(tracer)
            broken_invariants.reset(token)

    def _owns(self, frame: FrameType) -> bool:
        code = frame.f_code
        return code.co_filename == self._file and self.line <= code.co_firstlineno <= self._end

    def _blame(self, error: BaseException, line: int) -> dict[Contract, Callable[[], str]]:
        """The contract that an exception breaks, at the last line of ours that it passed."""
        frames = list(traceback.walk_tb(error.__traceback__))
        line = next((at for frame, at in reversed(frames) if self._owns(frame)), line)
        last, claim = frames[-1][0], self._inline.get(line)
        if type(error) is AssertionError and claim and claim.kind == "assert" and self._owns(last):
            return {claim: partial(failed_statement, claim.name or "An assert", last)}
        kind: Kind = "callee" if isinstance(error, AssertionError) else "raise"
        name = type(error).__name__
        # icontract and the guards raise from their wrappers, which know the function.
        callee = last.f_locals.get("func") if isinstance(error, ViolationError) else None
        if isinstance(error, UnmetPrecondition) or (callee and "result" not in last.f_locals):
            kind, name = "precondition", getattr(callee, "__name__", "")
        contract = Contract(self.name, kind, name, line)
        return {contract: lambda: f"{self.name} {describe_crash(error)}"}


def _line_of(contract: Any) -> int:
    return int(contract.location.rpartition(", line ")[2].split()[0])
