"""How contracts fail and how `help` shows them. Part of the trusted boundary."""

import ast
from collections.abc import Callable, Iterable, Mapping
from functools import cache, wraps
from inspect import Parameter, cleandoc, signature, unwrap
from typing import ParamSpec, TypeAlias, TypeVar

import icontract

from certron.verified.boundary.conditions import (
    Condition,
    definition,
    false_comparison,
    predicate_of,
)
from certron.verified.boundary.number import excerpt
from certron.verified.errors import CertronError, InputError

P = ParamSpec("P")
R = TypeVar("R")
Predicate: TypeAlias = Callable[..., bool]
Values: TypeAlias = Mapping[str, object]
Arguments: TypeAlias = tuple[object, ...]


class LemmaViolation(CertronError, icontract.ViolationError):
    """A postcondition failed. The message starts with its name."""


class UnmetPrecondition(InputError, icontract.ViolationError):
    """A precondition failed."""


def explain(function: Callable[..., object]) -> None:
    """Name each plain icontract condition of a function, list it, and give it one of our errors."""
    for group in getattr(function, "__preconditions__", ()):
        group[:] = [_explained(function, each, "Requires", UnmetPrecondition) for each in group]
    if group := getattr(function, "__postconditions__", ()):
        group[:] = [_explained(function, each, "Ensures", LemmaViolation) for each in group]


def _explained(
    function: Callable[..., object], plain: icontract._Contract, verb: str, failure: type[Exception]
) -> icontract._Contract:
    if plain.error is not None:
        return plain
    condition, predicate = plain.condition, predicate_of(plain.condition)
    name = plain.description or _name(predicate).replace("<lambda>", "")

    def report(args: Arguments, kwargs: Values, **outcome: object) -> Exception:
        values = {**_bind(function, args, kwargs), **outcome}
        return failure(_report(name or "A condition", condition, function, values))

    def before(_ARGS: Arguments, _KWARGS: Values) -> Exception:
        return report(_ARGS, _KWARGS)

    def after(_ARGS: Arguments, _KWARGS: Values, result: object) -> Exception:
        return report(_ARGS, _KWARGS, result=result)

    _list(function, verb, name, predicate)
    error: Callable[..., Exception] = after if failure is LemmaViolation else before
    return icontract._Contract(condition, name, error=error, location=plain.location)


def requires(predicate: Predicate) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A precondition on the arguments that `predicate` names. It stays on under `python -O`."""
    name = predicate.__name__

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        _require_names(predicate, function, ())

        def holds(_ARGS: Arguments, _KWARGS: Values) -> bool:
            return predicate(**_select(predicate, _bind(function, _ARGS, _KWARGS)))

        def error(_ARGS: Arguments, _KWARGS: Values) -> UnmetPrecondition:
            values = _bind(function, _ARGS, _KWARGS)
            return UnmetPrecondition(_report(name, predicate, function, values))

        holds.__name__ = name
        checked = icontract.require(holds, name, enabled=True, error=error)(_unshared(function))
        _list(checked, "Requires", name, predicate)
        return checked

    return decorate


def ensures(
    lemma: Predicate, **sources: Callable[..., object]
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A postcondition. `python -O` turns it off.

    Each parameter of `lemma` is an argument of the function, its `result`, or a key of `sources`.
    A source is a function that computes the value from the arguments and the result that it names.
    """
    name = lemma.__name__

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        if not __debug__:
            return function
        _require_names(lemma, function, ("result", *sources))
        for source in sources.values():
            _require_names(source, function, ("result",))

        def values(args: Arguments, kwargs: Values, result: object) -> Values:
            known = {**_bind(function, args, kwargs), "result": result}
            return known | {key: get(**_select(get, known)) for key, get in sources.items()}

        def holds(_ARGS: Arguments, _KWARGS: Values, result: object) -> bool:
            return lemma(**_select(lemma, values(_ARGS, _KWARGS, result)))

        def error(_ARGS: Arguments, _KWARGS: Values, result: object) -> LemmaViolation:
            return LemmaViolation(_report(name, lemma, function, values(_ARGS, _KWARGS, result)))

        holds.__name__ = name
        checked = icontract.ensure(holds, name, error=error)(_unshared(function))
        _list(checked, "Ensures", name, lemma)
        return checked

    return decorate


def _unshared(function: Callable[P, R]) -> Callable[P, R]:
    """icontract would add to the contracts beneath a guard, for all callers, and drop it."""
    if not hasattr(getattr(function, "__wrapped__", None), "__postconditions__"):
        return function

    @wraps(function, updated=())
    def apart(*args: P.args, **kwargs: P.kwargs) -> R:
        return function(*args, **kwargs)

    vars(apart).clear()
    vars(apart)["__signature__"] = signature(function)
    return apart


def _require_names(reader: Condition, function: Condition, others: Iterable[str]) -> None:
    if any(given.kind is Parameter.VAR_KEYWORD for given in _parameters(function).values()):
        return
    known = [*_parameters(function), *others]
    for name, wanted in _parameters(reader).items():
        if name not in known and wanted.default is Parameter.empty:
            raise InputError(
                f"{_name(reader)} takes {name}, and a contract of {_name(function)} has only "
                f"{', '.join(known) or 'no values'}: use the same names in both"
            )


@cache
def _parameters(function: Condition) -> Mapping[str, Parameter]:
    return signature(function).parameters


@cache
def _defaults(function: Condition) -> Values:
    return {n: p.default for n, p in _parameters(function).items() if p.default is not p.empty}


def _bind(function: Condition, args: Arguments, kwargs: Values) -> Values:
    return {**_defaults(function), **dict(zip(_parameters(function), args, strict=False)), **kwargs}


def _select(function: Condition, values: Values) -> Values:
    return {name: values[name] for name in _parameters(function) if name in values}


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


def _report(name: str, condition: Condition, function: Condition, values: Values) -> str:
    lines = [f"{name} fails in {_name(function)}: {_statement(predicate_of(condition))}"]
    if false := false_comparison(condition, _select(condition, values)):
        sides = f"{_show(false.left)} {false.sign} {_show(false.right)}"
        lines.append(f"  {sides} is false, in {false.source}")
    return "\n".join([*lines, *(f"  {key} = {_show(value)}" for key, value in values.items())])


def _show(value: object) -> str:
    if not isinstance(value, tuple):
        return excerpt(str(value))
    rest = [f"... {len(value) - 6:,} more"] if len(value) > 6 else []
    return f"({', '.join([*map(_show, value[:6]), *rest])})"
