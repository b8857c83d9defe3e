"""What Coq's types do for the paper, done at run time. Part of the trusted boundary.

The guards are plain conditionals, so `python -O` keeps them. Only the outermost call is inspected:
the code behind it makes exact values from exact values, and zips vectors strictly. A guard also
names and lists the icontract conditions beneath it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import wraps
from inspect import BoundArguments, Parameter, signature
from itertools import chain, repeat
from numbers import Integral
from operator import is_
from types import UnionType
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast, get_args, get_origin

from certron.verified.boundary.contracts import UnmetPrecondition, explained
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
    """Refuse arguments that are not of the annotated types. A float is never an exact number.

    Any integer, such as an `mpz` or NumPy's, becomes the `int` or `mpq` that is asked for.
    """
    return _guard(function)


def exact(function: Callable[P, R]) -> Callable[P, R]:
    """As `typed`, and refuse negative counts and vectors whose lengths do not match.

    Features (an example's, or a vector named x) are one shorter than other vectors.
    """
    return _guard(function, _check_sizes)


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
    declared = signature(explained(function), eval_str=True)

    def admit(*args: object, **kwargs: object) -> BoundArguments:
        """The arguments as the function is to get them, unless they are refused."""
        bound = declared.bind(*args, **kwargs)
        bound.apply_defaults()
        kinds = {name: declared.parameters[name].annotation for name in bound.arguments}
        for name, kind in kinds.items():
            bound.arguments[name] = _as_type(name, bound.arguments[name], kind)
        for check in checks:
            check({name: (bound.arguments[name], kind) for name, kind in kinds.items()})
        return bound

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if _inside.get() is not None:
            return function(*args, **kwargs)
        bound = admit(*args, **kwargs)
        token = _inside.set({})
        try:
            return function(*bound.args, **bound.kwargs)
        finally:
            _inside.reset(token)

    vars(guarded)["admit"] = admit  # to the tester, one more precondition
    return guarded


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


def _as_type(place: str, value: Any, kind: Any) -> object:
    """The value, with its integers made into those that `kind` names."""
    if type(value) is kind or kind in (object, Any, Parameter.empty) or _all_are([value], kind):
        return value
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, UnionType):
        return _as_type(place, value, parts[0])
    if kind in (int, mpq) and isinstance(value, Integral) and not isinstance(value, bool):
        return kind(int(value))
    if origin in (tuple, list, set, frozenset) and isinstance(value, origin):
        uniform = origin is not tuple or parts[-1] is ...
        if uniform or len(parts) == len(value):
            items = enumerate(zip(value, repeat(parts[0]) if uniform else parts, strict=False))
            converted = [_as_type(f"{place}[{i}]", item, part) for i, (item, part) in items]
            return value if all(map(is_, converted, value)) else origin(converted)
    expected = _REMEDIES.get(kind, f"shaped like {kind}")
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
