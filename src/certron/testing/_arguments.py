"""Arguments for any annotated function: drawing them, changing them a little, and writing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from types import UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin

from hypothesis import reject
from hypothesis import strategies as st

from certron._hypothesis_plugin import KINDS
from certron._support import InputError, mpq
from certron.verified.boundary.number import as_fractions

Arguments: TypeAlias = dict[str, Any]
Annotations: TypeAlias = Mapping[str, Any]

NUMBERS = (int, mpq, Fraction, float)
# Few values make ties: among the least numbers, among those that doubles round, and across scales.
_FEW = [
    st.sampled_from([sign * mpq(text) for text in texts.split() for sign in (1, -1)])
    for texts in ("0 1", "1 3 1/10 1/5 3/10", "0 1 1e-12 300")
]
_COUNTS = [*range(7)] * 8 + [-1, -2, -3] * 2 + [*range(7, 20), *range(20, 64, 3), -10, 150]
_LENGTHS = [1, 2, 2, 3, 3, 4, 0, 1, 2, 3, 5, 8]


def as_number(kind: type, q: mpq) -> Any:
    return as_fractions(q) if kind is Fraction else kind(q)


def _item_annotation(annotation: object) -> Any:
    """X, for a sequence of any number of X. Otherwise None."""
    origin, parts = get_origin(annotation), get_args(annotation)
    return parts[0] if origin in (list, Sequence) or parts[1:] == (...,) else None


@st.composite
def drawn_arguments(
    draw: st.DrawFn,
    annotations: Annotations,
    defaults: Arguments,
    mentioned: Sequence[int],
    longest: int,
) -> Arguments:
    """Mostly, vectors have one length and numbers are of one kind. Some are near `mentioned`."""
    near = [n + step for n in mentioned for step in (-1, 0, 1)]
    counts = st.sampled_from(_COUNTS + near)
    numbers = draw(st.sampled_from([KINDS[0], *_FEW, *KINDS, counts.map(mpq), st.one_of(KINDS)]))
    lengths = st.sampled_from([*_LENGTHS, *range(9, longest, 3)])
    width = draw(st.sampled_from([*_LENGTHS, None, None, None]))

    def value(annotation: Any) -> object:
        origin, parts = get_origin(annotation), get_args(annotation)
        if annotation in NUMBERS:
            return draw(counts) if annotation is int else as_number(annotation, draw(numbers))
        if origin in (Union, UnionType):
            return value(draw(st.sampled_from(parts)))
        if item := _item_annotation(annotation):
            length = draw(lengths) if width is None or get_origin(item) else width
            return (list if origin is list else tuple)(value(item) for _ in range(length))
        if origin is tuple:
            return tuple(map(value, parts))
        if hasattr(origin or annotation, "__array__"):
            raise InputError(
                "an array's type gives no shape: take tuples, and make the array inside"
            )
        try:
            return draw(st.from_type(annotation))
        except (ValueError, AssertionError):  # a class refuses the fields that were drawn for it
            reject()

    drawn = {name: value(annotation) for name, annotation in annotations.items()}
    fitting = (name for name in drawn if type(defaults[name]) is type(drawn[name]))
    return drawn | {name: defaults[name] for name in fitting if draw(st.booleans())}


def sequence_annotations(annotation: object) -> Iterator[object]:
    """Those within an annotation whose length is free, from the outside in."""
    if _item_annotation(annotation):
        yield annotation
    for part in get_args(annotation):
        yield from sequence_annotations(part)


def with_sequences(value: Any, annotation: Any, change: Callable[[Any, object], Any]) -> Any:
    """The value after `change(sequence, its annotation)` on each sequence of free length in it."""
    parts = get_args(annotation)
    if get_origin(annotation) in (Union, UnionType):
        annotation = next((part for part in parts if get_origin(part) is type(value)), None)
        return with_sequences(value, annotation, change)
    if item := _item_annotation(annotation):
        return change(type(value)(with_sequences(each, item, change) for each in value), annotation)
    if get_origin(annotation) is tuple:
        return tuple(with_sequences(*pair, change) for pair in zip(value, parts, strict=True))
    return value


def neighbours(value: Any) -> Iterator[Any]:
    """The value with one number, truth value or letter in it changed, mostly to a simpler one."""
    kind = type(value)
    if kind in (tuple, list):
        for i, item in enumerate(value):
            yield from (kind([*value[:i], other, *value[i + 1 :]]) for other in neighbours(item))
    elif kind is bool:
        yield not value
    elif kind is str:
        yield from (value[:i] + value[i + 1 :] for i in range(len(value)))
    elif kind in (set, frozenset):
        yield from (value - {item} for item in sorted(value, key=repr))
    elif kind in NUMBERS:
        q = mpq(value)
        nearby: list[Any] = [
            0,
            1,
            -1,
            -q,
            int(q / 2),
            round(q),
            q - 1,
            q + 1,
            mpq(1, 2),
            round(q, 1),
        ]
        others = dict.fromkeys(as_number(kind, mpq(other)) for other in nearby)
        yield from (other for other in others if other != value)


def size(value: Any) -> int:
    """Small for what is easy to read: few items, and then whole numbers near 0."""
    if type(value) in (tuple, list):
        return sum(10**6 + size(item) for item in value)
    if type(value) in NUMBERS:
        q = mpq(value)
        return int(2 * abs(q.numerator) + 20 * (q.denominator - 1)) + (q < 0)
    return value is False if isinstance(value, bool) else len(repr(value))


def as_python(value: Any) -> str:
    """An expression for the value."""
    if type(value) in (tuple, list):
        items = ", ".join(map(as_python, value))
        return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
    return f"mpq({str(value).replace('/', ', ')})" if isinstance(value, mpq) else repr(value)
