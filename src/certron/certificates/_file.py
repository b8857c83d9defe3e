"""Saving and opening certificates."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from os import PathLike
from pathlib import Path

import numpy as np

from certron.certificates._certificate import Certificate
from certron.certificates._claims import NAMES
from certron.certificates._json import MAX_COUNT, MAX_DIGITS, Node, parse_json
from certron.certificates._parse import FORMAT, VERSION, parse_certificate
from certron.verified.errors import InputError
from certron.verified.gmp import mpq, mpz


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
    head, claims = _document(certificate)
    lines = [f'  "{key}": {json.dumps(value)},' for key, value in head.items()]
    body = ",\n".join(f"    {json.dumps(claim)}" for claim in claims)
    return "\n".join(["{", *lines, '  "claims": [', body, "  ]", "}", ""])


def reparsed(source: Certificate | Mapping[str, object]) -> Certificate:
    """A certificate from memory, held to the rules for a file, so that no float gets in."""
    if isinstance(source, Certificate):
        head, claims = _document(source)
        source = head | {"claims": claims}
    try:
        return parse_certificate(Node(dict(source), ""))
    except InputError as error:
        raise InputError(
            f"the certificate is not well formed: {error}. Give one as certron made it"
        ) from None


def _document(certificate: Certificate) -> tuple[dict[str, object], list[dict[str, object]]]:
    subject, model = certificate.subject, certificate.model
    data = _fields(subject) | {
        "positive": _scalar(subject.positive),
        "negative": _scalar(subject.negative),
        "reading": {
            field.name: plain(getattr(subject.reading, field.name))
            for field in fields(subject.reading)
            if getattr(subject.reading, field.name) != field.default
        },
    }
    head: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "data": data,
        "model": model and {"kind": type(model).__name__.lower()} | _fields(model),
        "reported": {key: _scalar(value) for key, value in certificate.reported.items()},
    }
    return head, [{"claim": NAMES[type(c)]} | _fields(c) for c in certificate.claims]


def plain(value: object) -> object:
    """A value as JSON holds it, with exact numbers as strings."""
    if isinstance(value, mpq | mpz):
        if len(text := str(value)) > MAX_DIGITS:
            raise InputError(f"a number has over {MAX_DIGITS:,} digits: round the data and rerun")
        return text
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return _fields(value) if is_dataclass(value) else value


def _fields(value: object) -> dict[str, object]:
    return {name: plain(item) for name, item in vars(value).items()}


def _scalar(value: object) -> str | int:
    if not isinstance(value, int):
        return str(value)
    return value if abs(value) < MAX_COUNT else str(mpz(value))
