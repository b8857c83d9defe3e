"""A `Spec` as the `data` of a certificate's file, and back."""

from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from certron._design.plain_forms import spec_from, spec_state
from certron._design.spec import Spec
from certron._released import upgraded_spec
from certron._support import InputError
from certron._tables.names import spelt_out
from certron.certificates._schema import SavedData, SavedNames, SavedPolynomial
from certron.certificates._short_forms import listed_names, saved_names
from certron.certificates.codec import from_record, saved_label, to_record


def saved_data(spec: Spec, rows: int, digest: str | None) -> dict[str, Any]:
    state = spec_state(spec)
    family = state.pop("family")
    if "classes" in family:
        family["classes"] = tuple(map(saved_label, family["classes"]))
    if "supports" in family:
        family["supports"] = to_record(family["supports"])
    classes = {"positive": saved_label(spec.positive), "negative": saved_label(spec.negative)}
    facts = {"rows": rows, **state, "columns": saved_names(spec.columns), **classes}
    return facts | ({"digest": digest} if digest else {}) | {"family": family}


def spec_of(data: SavedData, version: int) -> Spec:
    reading = {name: v for name, v in asdict(data.reading).items() if v is not UNSET}
    if version < 3 and (later := reading.keys() & {"spelling", "all_digits"}):
        raise InputError(f"data.reading has {min(later)!r}, which version {version} lacks")
    layout, columns = reading.get("file_columns", ()), listed_names(data.columns)
    is_usual = isinstance(layout, SavedNames) and layout.length == len(columns) + 1
    if is_usual and isinstance(columns, range):  # the features, and then the label
        layout = ()
    elif isinstance(layout, SavedNames) and layout.last is UNSET:
        layout = replace(layout, last=f"x{layout.first + layout.length - 1}")
    reading["file_columns"] = spelt_out(listed_names(layout))
    family = {"name": data.family.__struct_config__.tag, **asdict(data.family)}
    if isinstance(data.family, SavedPolynomial):
        family["supports"] = from_record(data.family.supports)
    state = asdict(data) | {"columns": columns, "reading": reading, "family": family}
    spec = spec_from(upgraded_spec(state) if version < 3 else state)
    spec.require_sense()
    return spec
