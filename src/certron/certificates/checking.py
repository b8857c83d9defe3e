"""`check`: a certificate against data, and an account of what was checked against what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from typing import Unpack

from certron._design.families import Multiclass, Regression
from certron._design.origin import Origin
from certron._design.reading import as_input
from certron._design.rereading import Located, levels_of, locate_in, read_plainly
from certron._design.sharded import Data, ShardedDataset, refusal
from certron._design.spec import Misfit, Spec
from certron._kernel.claims import LowerBound, MarginBounds
from certron._support import InputError, plural, public, show, some
from certron._support.records import OnDemand
from certron._tables.names import spelt_out
from certron._tables.reading import Options
from certron._tables.source import Input, Source
from certron._tables.tally import MOST_LISTED
from certron.certificates import matching
from certron.certificates._statements import statement
from certron.certificates.certificate import Certificate, is_about_new_rows
from certron.certificates.codec import claim_name
from certron.certificates.file import load_certificate, reparsed
from certron.certificates.issue import CheckFailed, check_claims, parts_of, refuse_huge
from certron.certificates.result import Result, Shown


@public("certron.certificates")
@dataclass(frozen=True, repr=False, kw_only=True)
class Check(Shown):
    """The checker's answer. It is truthy if every claim holds of this table."""

    valid: bool
    reason: str | None  # if not valid: which claim fails, where, and with what values
    row: int | None  # the row to blame, if there is one
    claims: tuple[str, ...]  # what the certificate claims, in words
    label: str  # from here on, the data that the claims were checked against
    positive: object
    negative: object
    intercept: bool
    columns: OnDemand[tuple[str, ...]] = field(default=OnDemand())
    rows: int
    left_out_columns: tuple[str, ...]
    left_out_lines: Sequence[int]
    read_as: Mapping[str, object]  # the sheet, the decimal mark, the label's position, ...
    reported: Mapping[str, str | int]  # the certificate's fields that are not claims
    not_plain: tuple[str, ...] = ()  # the options that would make this the certificate's table
    same_table: OnDemand[bool | None] = field(default=OnDemand(), compare=False)  # by the digest
    classes: tuple[object, ...] | None = None  # if the model chooses among many
    regression: str | None = None  # if the claims are about one: its family, columns and terms

    def __bool__(self) -> bool:
        return self.valid

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"columns": self.columns, "same_table": self.same_table}


def check(
    X: object,
    y: object = None,
    *,
    certificate: Certificate | Result | Mapping[str, object] | str | PathLike[str],
    positive: object = None,
    intercept: bool | None = None,
    reference: bool = False,
    example_weights: object = None,
    failures: object = None,
    time: object = None,
    entry: object = None,
    strata: object = None,
    order: Sequence[object] | None = None,
    **options: Unpack[Options],
) -> Check:
    """Check a certificate's claims against data, exactly.

    Args:
        X: The features, a `Dataset`, which needs no `y`, a file, or a table in shards.
        y: The labels, or the name of their column.
        certificate: A result, its certificate, the path of a saved one, or that file's parsed JSON.
        positive: The positive class. By default, the certificate's.
        intercept: Whether rows get a leading 1. By default, as the certificate says.
        reference: Run the same proved predicates with no bulk primitive, which is much slower.
        example_weights, failures, time, entry, strata: As for `separate`, unless X has them.
        order: The grades from the lowest, if you accept another order than the table's own.
        options: As `load` takes them. The table is read by these, and not by the certificate's.

    Raises:
        InputError: The data is bad or the certificate malformed. A false claim is no error.
    """
    saved = _certificate(certificate)
    sides = {
        "failures": failures,
        "time": time,
        "entry": entry,
        "strata": strata,
        "example_weights": example_weights,
    }
    given = as_input(X, y, sides, options)
    return check_input(given, saved, Accepted(positive, order, intercept), reference)[0]


@dataclass(frozen=True)
class Accepted:
    """What the caller of a check says of the model, in the place of what the certificate says."""

    positive: object = None
    order: Sequence[object] | None = None
    intercept: bool | None = None


@dataclass
class _CheckState:
    """How far a check has got. Its answer tells as much as is known."""

    spec: Spec
    source: Source | None = None
    found: Located | None = None
    data: Data | None = None
    digest: Callable[[], str | None] = lambda: None


def check_input(
    given: Input, saved: Certificate, accepted: Accepted, reference: bool
) -> tuple[Check, Data | None]:
    """The answer, and the data unless it did not fit. The claims are put to a plain reading."""
    intercept = saved.spec.intercept if accepted.intercept is None else bool(accepted.intercept)
    state = _CheckState(replace(saved.spec, intercept=intercept))
    given = replace(given, request=replace(given.request, levels=levels_of(saved.spec)))
    failure: Exception | None = None
    try:
        found = read_plainly(
            given, saved.spec.reading, partial(_read, given, saved, accepted, state)
        )
        _check(saved, found, accepted, state, reference)
    except (InputError, CheckFailed) as error:
        failure = error
    options, lost = _options_to_accept(given, saved, state, has_failed=failure is not None)
    if options:
        change = f"which leaves out {lost}" if lost else "which changes its cells"
        failure = CheckFailed(
            f"the certificate is about the table as read with {' and '.join(options)}, {change}: "
            f"to accept that, give {'those options' if len(options) > 1 else 'that option'}"
        )
    if failure is not None and not isinstance(failure, Misfit | CheckFailed):
        raise failure
    return _account(saved, state, failure, options), state.data


def _read(
    given: Input, saved: Certificate, accepted: Accepted, state: _CheckState, source: Source
) -> Located:
    state.source = source
    state.found = found = locate_in(source, state.spec, given)
    roles = {*found.source.head.apart} - {"label", *dict(saved.spec.sides)}
    if roles := roles - (set() if found.summary.weightless else {"example_weights"}):
        raise InputError(f"the certificate is about no {min(roles)}: leave out that option")
    positive = accepted.positive
    if positive is None and given.loaded and len(given.loaded.classes) > 2:
        is_its_own = given.loaded.origin.has_chosen_positive and not is_about_new_rows(saved)
        if is_its_own and not isinstance(saved.spec.family, Regression | Multiclass):
            positive = given.loaded.positive  # it was told its class, and so poses its own question
    if is_about_new_rows(saved):
        matching.require_labels_of_model(found, positive)
    else:
        matching.require_no_spare_column(found, given)
        found = found if positive is None else matching.with_positive(found, positive)
    state.found, state.data = found, found.encoded()
    state.digest = state.data.digest
    return found


def _check(
    saved: Certificate, found: Located, accepted: Accepted, state: _CheckState, reference: bool
) -> None:
    assert state.data is not None
    data = replace(state.data, storage="reference") if reference else state.data
    for claim in saved.claims if isinstance(data, ShardedDataset) else ():
        if isinstance(claim, MarginBounds | LowerBound):
            raise refusal(f"the claim '{claim_name(claim)}'")
    matching.require_no_missing_label(found)
    if not is_about_new_rows(saved):
        matching.require_same_values(found, accepted.order)
    if not reference:
        refuse_huge(saved.claims)
    parts, state.digest = parts_of(data)
    check_claims(parts, saved.model, saved.claims, reference)
    if len(data) != saved.rows:
        rows = plural(len(data), "row")
        raise CheckFailed(f"the data has {rows}, and the certificate is about {saved.rows:,}")


def _options_to_accept(
    given: Input, saved: Certificate, state: _CheckState, *, has_failed: bool
) -> tuple[list[str], str]:
    """The remembered options, if they make another table of this input than a plain reading does.

    With them come the lines that only they leave out, in words.
    """
    plain = given.request if state.source is None else state.source.head.request
    if not (options := matching.options_beyond(saved.spec, plain.reading, given)):
        return [], ""
    # Its author chooses the digest, and a prediction would use the remembered mark and sheet.
    own, digest = saved.spec.reading, state.digest()
    may_mislead = saved.model is not None and (own.decimal or own.sheet)
    if digest is not None and digest == saved.digest and not may_mislead:
        return [], ""
    if given.loaded:  # its cells are what they are, and only a failure needs a reason
        return options if has_failed else [], ""
    found = state.found
    other = matching.as_remembered(given, found.spec if found else state.spec)
    if other is None or other.digest() == digest:
        return [], ""
    usual = {*found.origin.left_out_lines[:MOST_LISTED]} if found else set()
    lost = [line for line in other.origin.left_out_lines[:MOST_LISTED] if line not in usual]
    return options, f"line{'s' * (len(lost) > 1)} {some(lost)}" if lost else ""


def _account(
    saved: Certificate, state: _CheckState, failure: Exception | None, options: Sequence[str]
) -> Check:
    found = state.found
    spec, origin = (found.spec, found.origin) if found else (state.spec, Origin())
    claims = saved.claims if found else ()  # whose lists may be far longer than the table is wide
    used = found.given.names_at(found.places.features) if found else ()  # as the table names them
    rows = found.summary.rows if found else len(state.source.head) if state.source else 0
    return Check(
        valid=failure is None,
        reason=None if failure is None else str(failure),
        row=getattr(failure, "row", None),
        claims=tuple(statement(claim, spec, used, origin.left_out_columns) for claim in claims),
        label=spec.label,
        positive=spec.positive,
        negative=spec.negative,
        intercept=spec.intercept,
        columns=partial(spelt_out, spec.columns),
        rows=rows,
        left_out_columns=origin.left_out_columns,
        left_out_lines=origin.left_out_lines,
        read_as=origin.read_as,
        reported=saved.reported,
        not_plain=tuple(options),
        same_table=partial(_is_same_table, saved, state),
        classes=spec.family.classes if isinstance(spec.family, Multiclass) else None,
        regression=spec.outline(with_terms=True) if isinstance(spec.family, Regression) else None,
    )


def _is_same_table(saved: Certificate, state: _CheckState) -> bool | None:
    """None if either has no digest."""
    if saved.digest is None:
        return None
    if state.data is None:
        return False
    return None if (digest := state.digest()) is None else digest == saved.digest


def _certificate(source: object) -> Certificate:
    if isinstance(source, str | PathLike):
        return load_certificate(source)
    if isinstance(source, Result):
        source = source.certificate
    if not isinstance(source, Certificate | Mapping):
        raise InputError(
            f"certificate is {show(source)}: give a result, its .certificate or a file's path"
        )
    return reparsed(source)
