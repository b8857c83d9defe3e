"""Changing drawn arguments until they meet the preconditions, which few do by chance.

The preconditions are cut into clauses at each `and`. A false clause is mended by the first change
that keeps the clauses before it true. This only guides the search: the preconditions still decide.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from itertools import chain, cycle, islice, product
from math import ceil, floor
from random import Random
from typing import Any, NamedTuple, cast

from certron._support import InputError, mpq, rational
from certron.testing._arguments import (
    NUMBERS,
    Annotations,
    Arguments,
    as_number,
    neighbours,
    sequence_annotations,
    size,
    with_sequences,
)
from certron.verified.boundary.conditions import Condition, Watcher, definition, visible_names

_LARGEST_COUNT = 10_000  # it may be the number of turns of a loop


class Requirement(NamedTuple):
    """A part of a precondition, as a function of the arguments that it `reads`."""

    test: Callable[..., object]
    reads: Mapping[str, str]  # for each parameter of the test, the argument that it gets
    watcher: Watcher
    is_about_lengths: bool = True

    def holds(self, arguments: Arguments) -> bool:
        self.watcher.forget()
        with suppress(Exception):
            return bool(self.test(**{key: arguments[name] for key, name in self.reads.items()}))
        return False

    def gap(self, arguments: Arguments) -> mpq | None:
        """By how much the comparison fails that makes the clause false, if there is one."""
        with suppress(InputError):
            if not self.holds(arguments) and (false := self.watcher.failure):
                difference = rational(false.left) - rational(false.right)
                return difference if false.sign in "<≤" else -difference
        return None


def clauses(condition: Condition, given: Mapping[str, str]) -> Iterator[Requirement]:
    """The clauses of a condition, whose parameters are the keys of `given` and get its values."""
    match definition(condition):
        case (
            ast.Lambda(body=body)
            | ast.FunctionDef(
                body=[ast.Return(body)] | [ast.Expr(ast.Constant()), ast.Return(body)]
            )
        ) if body and len(given) == len(signature(condition).parameters):
            yield from _split(body, visible_names(condition), given)
        case _:
            yield Requirement(condition, given, Watcher())


def _split(
    node: ast.expr, names: Mapping[str, Any], given: Mapping[str, str]
) -> Iterator[Requirement]:
    match node:
        case ast.BoolOp(ast.And(), parts):
            yield from chain.from_iterable(_split(part, names, given) for part in parts)
        case ast.Call(
            ast.Name("all") as every, [ast.GeneratorExp(ast.BoolOp(ast.And(), parts), loops)]
        ):
            for part in parts:
                yield from _split(
                    ast.Call(every, [ast.GeneratorExp(part, loops)], []), names, given
                )
        case ast.Call(ast.Name(name), passed, []) if (
            name in names
            and definition(names[name])
            and all(ast.unparse(each) in given for each in passed)
        ):
            values = (given[ast.unparse(each)] for each in passed)
            inner = zip(signature(names[name]).parameters, values, strict=False)
            yield from clauses(names[name], dict(inner))
        case _:
            used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            reads, watcher = {key: name for key, name in given.items() if key in used}, Watcher()
            # A collection is mended item by item, and so is tried while it is still short.
            lenient = {**names, "zip": lambda *columns, strict=False: zip(*columns, strict=False)}
            source = f"lambda {', '.join(reads)}: ({ast.unparse(node)})"
            test = watcher.compile(cast(ast.Lambda, ast.parse(source, mode="eval").body), lenient)
            yield Requirement(test, reads, watcher, "len" in used)


def repaired(
    arguments: Arguments, annotations: Annotations, wanted: Sequence[Requirement], random: Random
) -> Arguments:
    """Arguments like these that meet the clauses, or as many of them as could be mended."""
    ordered = sorted(wanted, key=lambda clause: (not clause.is_about_lengths, len(clause.reads)))
    for i, clause in enumerate(ordered):
        if clause.holds(arguments):
            continue
        for changed in _changes(clause, arguments, annotations, random):
            if all(each.holds(changed) for each in reversed(ordered[: i + 1])):
                arguments = changed
                break
        else:
            break
    return arguments


def _changes(
    clause: Requirement, arguments: Arguments, annotations: Annotations, random: Random
) -> Iterator[Arguments]:
    """Arguments of which one has changed, with the changes that lose least first."""
    names = _shuffled([*clause.reads.values()], random)
    names.sort(key=lambda name: type(arguments[name]) not in NUMBERS)
    overshoots = _shuffled([mpq(0), mpq(0), mpq(1, 8), mpq(1)], random)
    for name, overshoot in product(names, dict.fromkeys(overshoots)):
        yield from _solved(clause, arguments, name, overshoot)
    resized = (
        arguments | {name: value}
        for name in names
        for value in _resized(arguments[name], annotations[name])
    )
    if clause.is_about_lengths:
        yield from resized
    for name in names:
        if arguments[name] and annotations[name] in sequence_annotations(annotations[name]):
            yield from _item_by_item(clause, arguments, name, random)
    for name in names:
        others = _shuffled([*neighbours(arguments[name])], random)
        yield from (arguments | {name: other} for other in others[:30])
    yield from resized


def _solved(
    clause: Requirement, arguments: Arguments, name: str, overshoot: mpq
) -> Iterator[Arguments]:
    """Move a number, or scale a vector, to where the false comparison ties, or a bit further.

    This is the secant method, which is exact where the comparison is linear. Under `all` each
    step may meet another item, so a bound climbs to the largest of them.
    """
    value = arguments[name]
    kind, is_vector = type(value), type(value) in (tuple, list)
    if not all(type(a) in NUMBERS[is_vector:] for a in (value if is_vector else [value])):
        return

    def at(t: mpq) -> Arguments:
        if is_vector:
            return arguments | {name: kind(as_number(type(a), t * mpq(a)) for a in value)}
        return arguments | {name: as_number(kind, t)}

    t, step = mpq(1 if is_vector else value), mpq(1, 1 if kind is int else 1024)
    for _ in range(8):
        gap, further = clause.gap(at(t)), clause.gap(at(t + step))
        if gap is None or further is None or gap == further:
            yield at(t if gap is None else t + step)
            return
        slope = (further - gap) / step
        # A strict comparison is still false where it ties.
        move = -(1 + overshoot) * gap / slope or (overshoot or mpq(1, 64)) * -slope / abs(slope)
        t += (ceil if move > 0 else floor)(move) if kind is int else move
        too_long = abs(t) > _LARGEST_COUNT if kind is int else size(t).bit_length() > 500
        if too_long or (is_vector and t == 0):
            return


def _resized(value: Any, annotation: object) -> Iterator[Any]:
    """The value with all its sequences of one kind cut, or repeated, to one length."""
    lengths: list[int] = []
    with_sequences(value, annotation, lambda sequence, _: lengths.append(len(sequence)))
    nearest = sorted(range(13), key=lambda n: min((abs(n - m) for m in lengths), default=0))
    for length, chosen in product(nearest, sequence_annotations(annotation)):
        if length or chosen != annotation:  # an empty collection would meet it and test nothing
            yield with_sequences(value, annotation, partial(_to_length, length, chosen))


def _to_length(length: int, chosen: object, sequence: Any, annotation: object) -> Any:
    return type(sequence)(islice(cycle(sequence), length)) if annotation == chosen else sequence


def _item_by_item(
    clause: Requirement, arguments: Arguments, name: str, random: Random
) -> Iterator[Arguments]:
    """Keep each item with which the clause stays true, or else a neighbour of it, or else none."""
    kind, kept = type(arguments[name]), list[object]()
    for item in arguments[name]:
        for other in chain([item], _shuffled([*neighbours(item)], random)):
            if clause.holds(arguments | {name: kind([*kept, other])}):
                kept.append(other)
                break
    if kept:
        yield arguments | {name: kind(kept)}


def _shuffled(items: Sequence[Any], random: Random) -> list[Any]:
    return random.sample(items, len(items))
