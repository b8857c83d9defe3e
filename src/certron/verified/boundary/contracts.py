"""How contracts fail and how `help` shows them. Part of the trusted boundary."""

import ast
import linecache
import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from inspect import cleandoc, signature, unwrap
from pathlib import Path
from types import FrameType
from typing import ParamSpec, TypeAlias, TypeVar

import icontract

from certron.verified.boundary.conditions import (
    Condition,
    claim_at,
    definition,
    false_comparison,
    predicate_of,
)
from certron.verified.boundary.number import excerpt
from certron.verified.errors import CertronError, InputError
from certron.verified.gmp import mpz

P = ParamSpec("P")
R = TypeVar("R")
Values: TypeAlias = Mapping[str, object]
Arguments: TypeAlias = tuple[object, ...]

# The tester's. If it takes note of a broken invariant, the run goes on to the other contracts.
broken_invariants: ContextVar[Callable[[FrameType], bool] | None] = ContextVar("note", default=None)


class LemmaViolation(CertronError, icontract.ViolationError):
    """A postcondition or an invariant failed. The message starts with its name."""


class UnmetPrecondition(InputError, icontract.ViolationError):
    """A precondition failed."""


def explained(function: Callable[P, R]) -> Callable[P, R]:
    """Name each plain icontract condition of a function, list it, and give it one of our errors."""
    for group in getattr(function, "__preconditions__", ()):
        group[:] = [_explained(function, each, "Requires", UnmetPrecondition) for each in group]
    if group := getattr(function, "__postconditions__", ()):
        group[:] = [_explained(function, each, "Ensures", LemmaViolation) for each in group]
    return function


def _explained(
    function: Callable[..., object], plain: icontract._Contract, verb: str, failure: type[Exception]
) -> icontract._Contract:
    if plain.error is not None:
        return plain
    condition, predicate = plain.condition, predicate_of(plain.condition)
    name = name_of(plain)

    def report(args: Arguments, kwargs: Values, **outcome: object) -> Exception:
        bound = signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        return failure(failed_condition(name, condition, function, bound.arguments | outcome))

    def before(_ARGS: Arguments, _KWARGS: Values) -> Exception:
        return report(_ARGS, _KWARGS)

    def after(_ARGS: Arguments, _KWARGS: Values, result: object) -> Exception:
        return report(_ARGS, _KWARGS, result=result)

    _list(function, verb, name, predicate)
    error: Callable[..., Exception] = after if failure is LemmaViolation else before
    return icontract._Contract(condition, name, error=error, location=plain.location)


def name_of(contract: icontract._Contract) -> str:
    """Its description, or else the name of its predicate. A lambda may have neither."""
    return contract.description or _name(predicate_of(contract.condition)).replace("<lambda>", "")


def invariant(condition: object, name: str = "") -> None:
    """State, first in the body of a loop, what is true whenever a turn begins.

    It is checked on every turn, tested by `certron test` and proved by `certron prove`.
    `python -O` turns the check off, as it does icontract's.

    >>> total = 0
    >>> for i in range(5):
    ...     invariant(2 * total == i * (i - 1), "triangular")
    ...     total += i
    """
    if __debug__ and not condition:
        frame = sys._getframe(1)
        if (note := broken_invariants.get()) is None or not note(frame):
            raise LemmaViolation(failed_statement(name or "An invariant", frame))


def failed_statement(name: str, frame: FrameType) -> str:
    """Where the invariant or assert that a frame is at stands, and the values that it reads."""
    code, line = frame.f_code, frame.f_lineno
    heading = f"{name} fails in {code.co_name}, at line {line} of {Path(code.co_filename).name}"
    source = "".join(linecache.getlines(code.co_filename, frame.f_globals))
    if (claim := claim_at(source, line)) is None:
        return heading
    read = {node.id for node in ast.walk(claim.condition) if isinstance(node, ast.Name)}
    values = [f"  {key} = {show(value)}" for key, value in frame.f_locals.items() if key in read]
    return "\n".join([f"{heading}: {ast.unparse(claim.condition)}", *values])


def _name(function: Condition) -> str:
    return getattr(function, "__name__", None) or repr(function)


def _statement(predicate: Condition) -> str:
    """The first line of a predicate's docstring, or the body of a lambda."""
    if _name(predicate) == "<lambda>" and isinstance(node := definition(predicate), ast.Lambda):
        return ast.unparse(node.body)
    return (unwrap(predicate).__doc__ or "").partition("\n")[0]


def _list(function: Condition, verb: str, name: str, predicate: Condition) -> None:
    text = cleandoc(function.__doc__ or "")
    listing = text.rpartition("\n")[2].startswith(("Requires ", "Ensures "))
    line = f"{verb} {': '.join(filter(None, [name, _statement(predicate)]))}"
    function.__doc__ = (text + ("\n" if listing else "\n\n") + line).lstrip()


def failed_condition(name: str, condition: Condition, function: Condition, values: Values) -> str:
    """The condition, the comparison in it that is false, and the values."""
    statement = _statement(predicate_of(condition)) or _statement(condition) or _name(condition)
    lines = [f"{name or 'A condition'} fails in {_name(function)}: {statement}"]
    read = {key: values[key] for key in signature(condition).parameters if key in values}
    if false := false_comparison(condition, read):
        sides = f"{show(false.left)} {false.sign} {show(false.right)}"
        lines.append(f"  {sides} is false, in {false.source}")
    return "\n".join([*lines, *(f"  {key} = {show(value)}" for key, value in values.items())])


def show(value: object) -> str:
    """A value on one short line, with rationals as fractions."""
    if type(value) is int:  # Python refuses to write one of over 4,300 digits
        return excerpt(str(mpz(value)))
    if not isinstance(value, tuple | list):
        return excerpt(repr(value) if isinstance(value, str) else str(value))
    rest = [f"... {len(value) - 6:,} more"] if len(value) > 6 else []
    items = ", ".join([*map(show, value[:6]), *rest])
    return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
