"""Between the kernel's models and claims, the schema's records, and plain JSON values."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import astuple

from certron._kernel import claims, models
from certron._support import InputError, excerpt, mpq
from certron._tables.cells import number_in
from certron._tables.spelling import level_name
from certron._tables.tally import FirstRows
from certron.certificates import _schema as schema
from certron.certificates._short_forms import long_form, short_form
from certron.verified.gmp import mpz

T = TypeVar("T")

MAX_DIGITS = 1_000_000
RATIONAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:/[1-9][0-9]*)?")

# Each class of the kernel, and its record. Fields pair off in order, or with the one that is named.
_RECORDS: dict[type, tuple[Any, ...]] = {
    models.Linear: (schema.SavedLinear,),
    models.Ensemble: (schema.SavedEnsemble,),
    models.Voted: (schema.SavedVoted,),
    claims.Separates: (schema.SavedSeparates,),
    claims.Errors: (schema.SavedErrors,),
    claims.ErrorBound: (schema.SavedErrorBound,),
    claims.Inseparable: (schema.SavedInseparable,),
    claims.SeparatedRows: (schema.SavedSeparatedRows,),
    claims.Overlap: (schema.SavedOverlap,),
    claims.OverlapFates: (schema.SavedOverlapFates,),
    claims.MarginBounds: (schema.SavedMargin,),
    claims.Coefficients: (schema.SavedCoefficients,),
    claims.Coefficient: (schema.SavedFate,),
    claims.Ray: (schema.SavedSign, "index"),
    claims.Blocked: (schema.SavedSign, "multipliers"),
    claims.LowerBound: (schema.SavedLowerBound,),
    claims.Counted: (schema.SavedCounted,),
    claims.Branch: (schema.SavedNode, "row"),
    claims.Leaf: (schema.SavedNode, "uses"),
}


_SHORT_FORMS: dict[type, type] = {mpq: schema.ShortVector, claims.Coefficient: schema.ShortFates}


def claim_name(claim: claims.Claim) -> str:
    """What the file calls the claim, or the one that it counts."""
    return str(_RECORDS[type(claims.bare(claim))][0].__struct_config__.tag)


def to_json(value: object) -> Any:
    """A value as JSON holds it, with exact numbers as strings."""

    def encode(item: object) -> object:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, FirstRows):
            return item.first
        if len(text := str(item)) > MAX_DIGITS:
            raise InputError(f"a number has over {MAX_DIGITS:,} digits: round the data and rerun")
        return text

    return msgspec.to_builtins(value, enc_hook=encode, str_keys=True)


def from_json(value: object, kind: type[T]) -> T:
    """Parsed JSON as a record of the schema. A mismatch names its place."""
    try:
        return msgspec.convert(value, kind, dec_hook=_rational)
    except (msgspec.ValidationError, UnicodeError) as error:
        reason, _, place = str(error).partition(" - at `")
        place = place.replace("`", "").replace("$.", "").replace("key in", "a key of")
        reason = re.sub(r" matching regex .*", " of the form that the format gives", reason)
        reason = excerpt(reason.replace("`", "'"), 150)
        joint = " " if reason[0].islower() else ": "
        message = f"{place or 'the top level'}{joint}{reason[0].lower()}{reason[1:]}"
        raise InputError(message) from None


def _rational(_: type, value: object) -> mpq:
    expected = 'an integer or a fraction in quotes, such as "-13/10"'
    if isinstance(value, str) and len(value) > MAX_DIGITS:
        expected = f"a number of at most {MAX_DIGITS:,} digits"
    elif isinstance(value, str) and RATIONAL.fullmatch(value):
        return mpq(value)
    raise ValueError(f"is {excerpt(repr(value))}, expected {expected}")


def saved_label(label: object) -> str | float:
    """A label as the file holds it: as a number, if JSON has one that equals it."""
    number = None if isinstance(label, str | bytes | int) else number_in(label)
    if number is not None and number.denominator == 1 and abs(number) < schema.MAX_COUNT:
        return int(number)
    return label if number is not None and isinstance(label, float) else scalar(label)


def scalar(value: object) -> str | int:
    """A value as text, unless it is an integer that JSON holds."""
    if not isinstance(value, int):
        return level_name(value)
    return value if abs(value) < schema.MAX_COUNT else str(mpz(value))


def to_record(value: Any) -> Any:
    """A model, a claim or a tuple of them, as the schema's records."""
    if isinstance(value, Mapping):
        return dict(zip(map(str, value), value.values(), strict=True))
    kind = _SHORT_FORMS.get(type(value[0])) if isinstance(value, tuple) and value else None
    if kind and (short := short_form(value, kind, to_record)):
        return short
    if isinstance(value, tuple) and value and not isinstance(value[0], int | mpq):
        return tuple(map(to_record, value))
    if type(value) not in _RECORDS:
        return value
    record, *names = _RECORDS[type(value)]
    parts = [to_record(getattr(value, name)) for name in value.__match_args__]
    return record(**dict(zip(names or record.__struct_fields__, parts, strict=True)))


def from_record(value: Any) -> Any:
    match value:
        case schema.SavedSign(index, multipliers):
            return claims.Blocked(from_record(multipliers)) if index is UNSET else claims.Ray(index)
        case schema.SavedNode(row, uses):
            return claims.Leaf(from_record(uses)) if row is UNSET else claims.Branch(row)
        case schema.SavedVoted(initial, updates, sequence, survivals):
            counts = (np.array(listed, np.int64) for listed in (sequence, survivals))
            return models.Voted(from_record(initial), from_record(updates), *counts)
        case schema.Short():
            return long_form(value, from_record)
        case schema.Saved():
            made = next(kind for kind in _RECORDS if _RECORDS[kind][0] is type(value))
            return made(*map(from_record, astuple(value)))
        case dict():
            return dict(zip(map(int, value), value.values(), strict=True))
        case tuple() if value and not isinstance(value[0], int | mpq):
            return tuple(map(from_record, value))
    return value
