"""Named predicates as icontract conditions. Part of the trusted boundary."""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature
from typing import ParamSpec, TypeAlias, TypeVar

import icontract

from certron.verified.errors import CertronError, InputError
from certron.verified.number import excerpt

P = ParamSpec("P")
R = TypeVar("R")
Predicate: TypeAlias = Callable[..., bool]
Values: TypeAlias = Mapping[str, object]
Arguments: TypeAlias = tuple[object, ...]


class LemmaViolation(CertronError, icontract.ViolationError):
    """A postcondition failed. The message starts with its name."""


class UnmetPrecondition(InputError, icontract.ViolationError):
    """A precondition failed. The message starts with its name."""


def requires(predicate: Predicate) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A precondition on the arguments that `predicate` names. It stays on under `python -O`."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        def holds(_ARGS: Arguments, _KWARGS: Values) -> bool:
            return predicate(**_select(predicate, _bind(function, _ARGS, _KWARGS)))

        def error(_ARGS: Arguments, _KWARGS: Values) -> UnmetPrecondition:
            return UnmetPrecondition(_report(predicate, function, _bind(function, _ARGS, _KWARGS)))

        holds.__name__ = predicate.__name__
        return icontract.require(holds, predicate.__name__, enabled=True, error=error)(function)

    return decorate


def ensures(
    lemma: Predicate, **sources: Callable[..., object]
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A postcondition. `python -O` turns it off.

    Each parameter of `lemma` is an argument of the function, its `result`, or a key of `sources`.
    A source is a function that computes the value from the arguments and the result that it names.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        def values(args: Arguments, kwargs: Values, result: object) -> Values:
            known = {**_bind(function, args, kwargs), "result": result}
            return known | {name: get(**_select(get, known)) for name, get in sources.items()}

        def holds(_ARGS: Arguments, _KWARGS: Values, result: object) -> bool:
            return lemma(**_select(lemma, values(_ARGS, _KWARGS, result)))

        def error(_ARGS: Arguments, _KWARGS: Values, result: object) -> LemmaViolation:
            return LemmaViolation(_report(lemma, function, values(_ARGS, _KWARGS, result)))

        holds.__name__ = lemma.__name__
        return icontract.ensure(holds, lemma.__name__, error=error)(function)

    return decorate


@cache
def _parameters(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(signature(function).parameters)


def _bind(function: Callable[..., object], args: Arguments, kwargs: Values) -> Values:
    return {**dict(zip(_parameters(function), args, strict=False)), **kwargs}


def _select(function: Callable[..., object], values: Values) -> Values:
    return {name: values[name] for name in _parameters(function)}


def _report(predicate: Predicate, function: Callable[..., object], values: Values) -> str:
    statement = (predicate.__doc__ or "").partition("\n")[0]
    lines = [f"  {name} = {_show(value)}" for name, value in values.items()]
    return "\n".join([f"{predicate.__name__} fails in {function.__name__}: {statement}", *lines])


def _show(value: object) -> str:
    if not isinstance(value, tuple):
        return excerpt(str(value))
    rest = [f"... {len(value) - 6:,} more"] if len(value) > 6 else []
    return f"({', '.join([*map(_show, value[:6]), *rest])})"
