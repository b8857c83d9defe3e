"""Opening certificates. Parsing accepts a shape, and says nothing about truth."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from certron._design.families import Binary, Polynomial, Regression
from certron._design.spec import Spec
from certron._kernel import claims
from certron._kernel.models import Linear, Model
from certron._support import InputError, excerpt, show
from certron.certificates._saved_data import spec_of
from certron.certificates._schema import FORMAT, VERSION, Document
from certron.certificates._short_forms import listed_names, require_short_enough, short_lengths
from certron.certificates.certificate import Certificate, document_of
from certron.certificates.codec import claim_name, from_json, from_record

_ABOUT_THE_CONE = claims.Inseparable | claims.TieClaim | claims.Coefficients | claims.OverlapFates
_ABOUT_A_MODEL = claims.Separates | claims.Errors | claims.ErrorBound | claims.Inseparable


def load_certificate(path: str | PathLike[str]) -> Certificate:
    """Open a saved result. Its shape is validated; its claims wait for `certron.check`."""
    try:
        text = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    fault = f"{path} is not a well-formed certificate"
    with _malformed(fault, "Give a file as certron saved it (-o FILE, or .save)"):
        return parse_certificate(parse_json(text))


def reparsed(source: Certificate | Mapping[str, object]) -> Certificate:
    """A certificate from memory, held to the rules for a file, so that no float gets in."""
    with _malformed("the certificate is not well formed", "Give one as certron made it"):
        if not isinstance(source, Certificate):
            return parse_certificate(dict(source))
        return replace(parse_certificate(document_of(source, None)), digest=lambda: source.digest)


@contextmanager
def _malformed(fault: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{fault}: {error}. {remedy}") from None


def parse_json(text: bytes, **hooks: Any) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique, **hooks)
    except InputError:
        raise
    except RecursionError:
        raise InputError("the JSON is nested deeper than the format needs") from None
    except ValueError as error:
        raise InputError(f"it is not JSON ({excerpt(str(error), 100)})") from None


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the key {excerpt(key)!r} occurs twice in one object")
    return found


def parse_certificate(root: object) -> Certificate:
    if not isinstance(root, dict) or root.get("format") != FORMAT:
        kind = type(root).__name__
        raise InputError(f'the top level is a {kind} without "format": "{FORMAT}"')
    if type(version := root.get("version")) is not int:
        raise InputError(f"version is {show(version)}, expected a whole number")
    if version > VERSION:
        raise InputError(f"version is {show(version)}, which needs a later certron")
    document = from_json(root, Document)
    if not document.claims:
        raise InputError("claims is empty, expected at least one claim")
    data, voters = document.data, len(getattr(document.model, "voters", ()))
    require_short_enough([*short_lengths(data)], len(listed_names(data.columns)))
    spec, lengths = (
        spec_of(data, version),
        [*short_lengths(document.model), *short_lengths(document.claims)],
    )
    require_short_enough(lengths, max(spec.width + 1, voters))
    spelt_out = cache(partial(_model_and_claims, document, spec))
    if not lengths:
        spelt_out()
    parts = (lambda: spelt_out()[0]), (lambda: spelt_out()[1])
    return Certificate(spec, data.rows, *parts, document.reported, data.digest or None)


def _model_and_claims(
    document: Document, spec: Spec
) -> tuple[Model | None, tuple[claims.Claim, ...]]:
    model, held = from_record(document.model), from_record(document.claims)
    _require_fit(spec, document.data.rows, model, map(claims.bare, held))
    return model, held


def _require_fit(spec: Spec, rows: int, model: Model | None, held: Iterable[claims.Claim]) -> None:
    """A claim that is true of a family's rows, but would not mean what it says, is malformed."""
    if isinstance(family := spec.family, Binary):
        return
    if isinstance(family, Regression):
        if model or not all(isinstance(claim, _ABOUT_THE_CONE) for claim in held):
            raise InputError("a regression has no model, and only claims about all coefficients")
        return
    if not isinstance(model, Linear):
        raise InputError("data.family needs a linear model")
    if isinstance(family, Polynomial) and not (
        spec.intercept and all(len(v) == len(spec.columns) for v in family.supports)
    ):
        raise InputError("a kernel needs an intercept, and supports with an entry for each column")
    for claim in held:
        listed = claim.rows if isinstance(claim, claims.SeparatedRows) else ()
        if not (
            len(listed) == rows * (len(family.classes) - 1) or isinstance(claim, _ABOUT_A_MODEL)
        ):
            raise InputError(f"data.family does not take this claim '{claim_name(claim)}'")
