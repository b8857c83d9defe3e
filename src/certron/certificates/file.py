"""Saving and opening certificates."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from msgspec import UNSET
from msgspec.structs import asdict

from certron._support import InputError, excerpt, show
from certron.certificates._families import require_fit
from certron.certificates._schema import FORMAT, Document, SavedData, SavedReading
from certron.certificates._short_forms import (
    listed_names,
    long_form_length,
    refuse_too_long,
    saved_names,
)
from certron.certificates.certificate import Certificate, Subject
from certron.certificates.codec import from_json, from_record, scalar, to_json, to_record
from certron.data.reading import Reading


def load_certificate(path: str | PathLike[str]) -> Certificate:
    """Open a saved result. Its shape is validated; its claims wait for `certron.check`."""
    try:
        return parse_certificate(parse_json(Path(path).read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except InputError as error:
        raise InputError(
            f"{path} is not a well-formed certificate: {error}. "
            "Give a file as certron saved it (-o FILE, or .save)"
        ) from None


def certificate_text(certificate: Certificate) -> str:
    """The JSON, with one line for each top-level field and each claim."""
    head = _document(certificate, certificate.digest)
    body = ",\n".join(f"    {json.dumps(claim)}" for claim in head.pop("claims"))
    lines = [f'  "{key}": {json.dumps(value)},' for key, value in head.items()]
    return "\n".join(["{", *lines, '  "claims": [', body, "  ]", "}", ""])


def reparsed(source: Certificate | Mapping[str, object]) -> Certificate:
    """A certificate from memory, held to the rules for a file, so that no float gets in."""
    try:
        if not isinstance(source, Certificate):
            return parse_certificate(dict(source))
        return replace(parse_certificate(_document(source, None)), digest=lambda: source.digest)
    except InputError as error:
        remedy = "Give one as certron made it"
        raise InputError(f"the certificate is not well formed: {error}. {remedy}") from None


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
    """Parsing accepts a shape. It says nothing about truth."""
    if not isinstance(root, dict) or root.get("format") != FORMAT:
        kind = type(root).__name__
        raise InputError(f'the top level is a {kind} without "format": "{FORMAT}"')
    if type(version := root.get("version")) is not int:
        raise InputError(f"version is {show(version)}, expected a whole number")
    if version > 2:
        raise InputError(f"version is {show(version)}, which needs a later certron")
    document = from_json(root, Document)
    data = document.data
    refuse_too_long(document)
    if version != _least_version(document):
        raise InputError(
            "data.digest must be there in version 2, and absent in version 1, "
            "unless a family, a claim or a short form that version 1 lacks makes it version 2"
        )
    if not document.claims:
        raise InputError("claims is empty, expected at least one claim")
    given = {k: v for k, v in asdict(data.reading).items() if v is not UNSET}
    given["file_columns"] = listed_names(given.get("file_columns", ()))
    reading = Reading(**given)
    facts = {k: v for k, v in asdict(data).items() if k not in ("digest", "reading", "family")}
    facts["columns"] = listed_names(data.columns)
    subject = Subject(**facts, reading=reading, family=from_record(data.family or None))
    model, claims = from_record(document.model), from_record(document.claims)
    require_fit(subject, model, claims)
    return Certificate(subject, model, claims, document.reported, data.digest or None)


def _document(certificate: Certificate, digest: str | None) -> dict[str, Any]:
    """As version 1 if it has no digest, and nothing else that is newer."""
    subject, unset = certificate.subject, vars(Reading())
    reading = SavedReading(**{k: v for k, v in vars(subject.reading).items() if v != unset[k]})
    facts: dict[str, Any] = vars(subject) | {"reading": reading, "digest": digest or UNSET}
    facts.update(positive=scalar(subject.positive), negative=scalar(subject.negative))
    facts.update(family=to_record(subject.family) or UNSET, columns=saved_names(subject.columns))
    reading.file_columns = saved_names(subject.reading.file_columns) or UNSET
    reported = {key: scalar(value) for key, value in certificate.reported.items()}
    model, claims = to_record(certificate.model), to_record(certificate.claims)
    document = Document(FORMAT, 2, SavedData(**facts), model, reported, claims)
    document.version = _least_version(document)
    return dict(to_json(document))


def _least_version(document: Document) -> Literal[1, 2]:
    return 2 if long_form_length(document) else document.least_version
