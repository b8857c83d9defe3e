"""From JSON to a `Certificate`. Parsing accepts a shape; it says nothing about truth."""

from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from certron.certificates._certificate import Certificate, Subject
from certron.certificates._claims import (
    FATES,
    NAMES,
    Blocked,
    Branch,
    Claim,
    Coefficient,
    Coefficients,
    Errors,
    Inseparable,
    Leaf,
    LowerBound,
    Margin,
    Multipliers,
    Ray,
    SeparatedRows,
    Separates,
)
from certron.certificates._json import Node
from certron.certificates._models import Ensemble, Linear, Model, Voted
from certron.data._matrix import Vector
from certron.data._reading import Reading

FORMAT = "certron-certificate"
VERSION = 1


def parse_certificate(root: Node) -> Certificate:
    root.tag("format", [FORMAT])
    version = root.record("version", optional=root.members())["version"]
    if version.count() != VERSION:
        version.refuse(f"{VERSION} (a later version needs a later certron)")
    top = root.record("format", "version", "data", "model", "claims", "reported")
    claims = top["claims"].each(_claim)
    if not claims:
        top["claims"].refuse("one with at least one claim")
    reported = {key: node.scalar() for key, node in top["reported"].members().items()}
    return Certificate(_subject(top["data"]), _model(top["model"]), claims, reported)


def _subject(node: Node) -> Subject:
    data = node.record(*(field.name for field in fields(Subject)))
    types = get_type_hints(Reading)
    reading = data["reading"].record(optional=types)
    return Subject(
        rows=data["rows"].count(),
        columns=data["columns"].each(Node.text),
        named=data["named"].flag(),
        intercept=data["intercept"].flag(),
        label=data["label"].text(),
        positive=data["positive"].scalar(),
        negative=data["negative"].scalar(),
        reading=Reading(**{key: _typed(item, types[key]) for key, item in reading.items()}),
    )


def _typed(node: Node, kind: Any) -> Any:
    """A field of `Reading`, by its annotation. A field that is not set is absent, never null."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (kind,) = (part for part in parts if part is not NoneType)
        return _typed(node, kind)
    if origin is not tuple:
        return {str: Node.text, bool: Node.flag, int: Node.count}[kind](node)
    items = node.each(lambda item: item)
    if parts[-1] is ...:
        parts = parts[:1] * len(items)
    if len(items) != len(parts):
        node.refuse(f"one of {len(parts)} items")
    return tuple(map(_typed, items, parts))


def _vector(node: Node) -> Vector:
    return node.each(Node.rational)


def _multipliers(node: Node) -> Multipliers:
    return node.by_index(Node.rational)


def _model(node: Node) -> Model | None:
    if node.value is None:
        return None
    match node.tag("kind", ["linear", "ensemble", "voted"]):
        case "linear":
            return Linear(_vector(node.record("kind", "weights")["weights"]))
        case "ensemble":
            f = node.record("kind", "voters", "votes")
            return Ensemble(f["voters"].each(_vector), _vector(f["votes"]))
        case _:
            f = node.record("kind", "initial", "updates", "sequence", "survivals")
            return Voted(
                _vector(f["initial"]),
                f["updates"].each(_vector),
                np.array(f["sequence"].counts(), dtype=np.int64),
                np.array(f["survivals"].counts(), dtype=np.int64),
            )


def _claim(node: Node) -> Claim:
    name = node.tag("claim", NAMES.values())
    kind = next(kind for kind in NAMES if NAMES[kind] == name)
    f = node.record("claim", *(field.name for field in fields(kind)))
    match name:
        case "separates":
            return Separates()
        case "errors":
            return Errors(f["rows"].counts())
        case "inseparable":
            return Inseparable(_multipliers(f["witness"]))
        case "separated-rows":
            direction, balance = _vector(f["direction"]), _multipliers(f["balance"])
            return SeparatedRows(f["rows"].counts(), direction, balance, f["normals"].each(_vector))
        case "margin":
            lower, upper = f["lower_squared"].rational(), f["upper_squared"].rational()
            return Margin(lower, upper, _multipliers(f["hull"]))
        case "coefficients":
            return Coefficients(f["fates"].each(_coefficient), f["rays"].each(_vector))
        case _:
            witnesses = f["witnesses"].each(_multipliers)
            return LowerBound(f["errors"].count(), witnesses, f["tree"].each(_tree_node))


def _coefficient(node: Node) -> Coefficient:
    f = node.record("fate", "positive", "negative")
    name = f["fate"].choice(FATES.values())
    fate = next(fate for fate in FATES.values() if fate == name)
    return Coefficient(fate, _evidence(f["positive"]), _evidence(f["negative"]))


def _evidence(node: Node) -> Ray | Blocked:
    if "index" in node.members():
        return Ray(node.record("index")["index"].count())
    return Blocked(_multipliers(node.record("multipliers")["multipliers"]))


def _tree_node(node: Node) -> Branch | Leaf:
    if "row" in node.members():
        return Branch(node.record("row")["row"].count())
    return Leaf(node.record("uses")["uses"].by_index(Node.count))
