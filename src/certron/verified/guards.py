"""What Coq's types do for the paper, done at run time. Part of the trusted boundary.

The guards are plain conditionals, so `python -O` keeps them. Only the outermost call is inspected:
the code behind it makes exact values from exact values, and zips vectors strictly. A guard also
has `explain` name and list the icontract conditions beneath it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from itertools import chain, repeat
from types import UnionType
from typing import ParamSpec, TypeAlias, TypeVar, cast, get_args, get_origin

from certron.verified.boundary.contracts import UnmetPrecondition, explain
from certron.verified.boundary.number import excerpt
from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from certron.verified.shapes import TrainingSet, Vector, Votes

P = ParamSpec("P")
R = TypeVar("R")
Given: TypeAlias = Mapping[str, tuple[object, object]]  # name: (value, annotation)
Calls: TypeAlias = list[tuple[object, object]]  # (arguments, result), the latest first

# None outside a guarded call. Inside one, the recent calls of each remembered function.
_inside: ContextVar[dict[object, Calls] | None] = ContextVar("inside", default=None)
_REMEMBERED = 16  # so that the layers share each epoch of a short run

_REMEDIES: Mapping[object, str] = {
    mpq: "an exact number: build vectors with qvec and examples with training_set",
    int: "an int",
    bool: "True or False: build examples with training_set",
    Vector: "a vector: build it with qvec",
    TrainingSet: "a training set: build it with training_set",
}


def typed(function: Callable[P, R]) -> Callable[P, R]:
    """Refuse arguments that are not exactly of the annotated types. A float never is."""
    return _guard(function, _check_types)


def exact(function: Callable[P, R]) -> Callable[P, R]:
    """As `typed`, and refuse negative counts and vectors whose lengths do not match.

    Features (an example's, or a vector named x) are one shorter than other vectors.
    """
    return _guard(function, _check_types, _check_sizes)


def remembered(function: Callable[P, R]) -> Callable[P, R]:
    """Reuse a recent result for equal arguments, until the outermost guarded call ends.

    Many contracts ask for the same values. A translated function is pure, so they cannot tell.
    """

    @wraps(function)
    def recalling(*args: P.args, **kwargs: P.kwargs) -> R:
        memory = _inside.get()
        if memory is None or kwargs:
            return function(*args, **kwargs)
        recent = memory.setdefault(function, [])
        for arguments, known in recent:
            if arguments == args:
                return known  # type: ignore[return-value]
        result = function(*args, **kwargs)
        recent[:] = (args, result), *recent[: _REMEMBERED - 1]
        return result

    return recalling


def _guard(function: Callable[P, R], *checks: Callable[[Given], None]) -> Callable[P, R]:
    declared = signature(function, eval_str=True)
    explain(function)

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if _inside.get() is not None:
            return function(*args, **kwargs)
        given = declared.bind(*args, **kwargs).arguments
        arguments = {name: (given[name], declared.parameters[name].annotation) for name in given}
        for check in checks:
            check(arguments)
        token = _inside.set({})
        try:
            return function(*args, **kwargs)
        finally:
            _inside.reset(token)

    return guarded


def _check_types(arguments: Given) -> None:
    for name, (value, kind) in arguments.items():
        _check_type(name, value, kind)


def _all_are(values: Sequence[object], kind: object) -> bool:
    """The types of many values at once, which spares a call for each entry of long evidence."""
    parts, found = get_args(kind), set(map(type, values))
    if isinstance(kind, UnionType):  # always of the form `... | None`
        return _all_are([value for value in values if value is not None], parts[0])
    if get_origin(kind) is not tuple or not found <= {tuple}:
        return found <= {kind}
    tuples = cast("Sequence[tuple[object, ...]]", values)
    if parts[-1] is ...:
        return _all_are(list(chain.from_iterable(tuples)), parts[0])
    alike = set(map(len, tuples)) <= {len(parts)}
    return alike and all(map(_all_are, zip(*tuples, strict=True), parts))


def _check_type(place: str, value: object, kind: object) -> None:
    if type(value) is kind or _all_are([value], kind):
        return
    parts = get_args(kind)
    if isinstance(kind, UnionType):
        _check_type(place, value, parts[0])
        return
    if get_origin(kind) is tuple and isinstance(value, tuple):
        uniform = parts[-1] is ...
        if uniform or len(parts) == len(value):
            kinds = repeat(parts[0]) if uniform else parts
            for i, (item, part) in enumerate(zip(value, kinds, strict=False)):
                _check_type(f"{place}[{i}]", item, part)
            return
    expected = _REMEDIES.get(kind, f"a tuple shaped like {kind}")
    raise InputError(
        f"{place} is the {type(value).__name__} {excerpt(repr(value))}, and must be {expected}"
    )


def _check_sizes(arguments: Given) -> None:
    for name, (value, kind) in arguments.items():
        if kind is int and cast(int, value) < 0:
            raise UnmetPrecondition(f"{name} is {value}, and must be a count: give 0 or more")
    vectors = _vectors(arguments)
    first, length, bias = next(vectors, ("", 0, 0))
    for place, found, extra in vectors:
        if found + extra != length + bias:
            rule = "weights need a bias, then one entry for each feature"
            raise UnmetPrecondition(
                f"{place} has length {found} and {first} has length {length}: "
                f"{rule if extra != bias else 'give them the same length'}"
            )


def _vectors(arguments: Given) -> Iterator[tuple[str, int, int]]:
    """Each vector's place and length, and 1 if it lacks the bias entry."""
    for name, (value, kind) in arguments.items():
        if kind == Votes:
            value, votes = cast(Votes, value)
            if len(votes) != len(value) + 1:
                raise UnmetPrecondition(
                    f"{name} has {len(value)} mistakes and {len(votes)} votes: "
                    "give the result of voted_perceptron"
                )
        if kind == Vector:
            yield name, len(cast(Vector, value)), int(name == "x")
        elif kind in (TrainingSet, Votes):
            for i, (x, _) in enumerate(cast(TrainingSet, value)):
                yield f"example {i} of {name}", len(x), 1
