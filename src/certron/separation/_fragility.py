"""Whether rounding hides separation. That may withhold an all-clear, and decides no claim."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certron._cone.evidence import evidence_rows, tie_claim
from certron._cone.fragility import DOUBLE, SINGLE, Suspects, is_plainly_robust
from certron._cone.routes import fragile_ties
from certron._cone.subspace import SAMPLE
from certron._design.dataset import Dataset
from certron._design.families import Inequalities
from certron._design.sparse_rows import table_rows
from certron._design.spec import Spec
from certron._kernel.claims import Claim
from certron._support import Floats, Indices, blocks, mpq, sample_rows
from certron._tables.matrix import Matrix, read_cell
from certron._tables.names import spelt_out
from certron._tables.sparse_matrix import SparseMatrix

_SHORT = {DOUBLE: 12, SINGLE: 6}  # a decimal of up to so many digits is taken to be exact
_TELLING = 20  # so many long cells do not all look like float32 by chance


class Fragility(NamedTuple):
    """The fields of a `Separation` that rounding bears on."""

    fragile_rows: Sequence[int] = ()
    fragile_columns: tuple[str, ...] = ()
    unsure: tuple[int, ...] = ()  # the coefficients that the last digits bear on
    spare: tuple[int, ...] = ()  # the columns that a refit does without, on their account

    @classmethod
    def of(cls, found: Suspects, spec: Spec, rows: Sequence[int]) -> "Fragility":
        return cls(rows, spec.weight_names(found.columns), found.unsure, found.spare)


def fragility_of(data: Dataset, claims: Sequence[Claim], is_single: bool) -> Fragility:
    if (found := suspects_in(data, claims, is_single)) is None:
        return Fragility()
    examples, ties = data.question.examples, tie_claim(claims)
    separated = ties.rows if ties and found.rows else ()
    jointly = {*examples([*separated, *found.rows])} - {*examples(separated)}  # a row may need both
    return Fragility.of(found, data.spec, tuple(sorted(jointly.union(examples(found.rows)))))


def suspects_in(data: Dataset, claims: Iterable[Claim], is_single: bool) -> Suspects | None:
    """None if the ties are robust, or if their evidence has exact cells in the columns at issue."""
    least = _spreads_before_pairing(data)
    if (ties := tie_claim(claims)) is None or is_plainly_robust(data.question.rows, ties, least):
        return None
    question, listed = data.question, np.fromiter(evidence_rows(ties), np.intp)
    if isinstance(question, Inequalities):
        members = [each[listed] for each in (question.owners, question.seconds) if each is not None]
        listed = np.unique(np.concatenate(members))
    numbers = data.cells.numbers
    change = SINGLE if is_single or _has_single_digits(numbers) else DOUBLE
    if not _has_rounded_cell(numbers, listed, _SHORT[change]):
        return None
    if (found := fragile_ties(question.rows, ties, change, least)) is None:
        return None
    at_issue = numbers.select(_sources(data.spec, found.unsure))
    return found if _has_rounded_cell(at_issue, listed, _SHORT[change]) else None


@np.errstate(all="ignore")
def _spreads_before_pairing(data: Dataset) -> Floats:
    """A difference has the rounding of its two cells. So give each column's typical distance.

    It is 0 for rows that are no differences, which show their own spreads.
    """
    question, spreads = data.question, np.zeros(data.question.rows.width)
    if isinstance(question, Inequalities) and question.seconds is not None:
        sample = data.design.take(sample_rows(len(data), SAMPLE))
        columns = np.array(table_rows(sample, False).filled_columns(), np.intp)
        cells = sample.select(columns).dense().floats
        distances = np.sort(np.abs(cells - np.median(cells, axis=0)), axis=0)
        middles = ((distances == 0).sum(axis=0) + len(cells) - 1) // 2  # of those above 0
        typical = np.nan_to_num(distances[middles, np.arange(len(columns))], posinf=0)
        spreads[len(spreads) - sample.shape[1] + columns] = typical
    return spreads


def _sources(spec: Spec, weights: Sequence[int]) -> list[int]:
    """The table's columns of numbers from which the terms of these weights are computed."""
    terms = spec.column_terms if spec.terms is None else spec.terms
    places = {name: j for j, name in enumerate(spelt_out(spec.numeric))}
    entries = spec.intercept + len(terms)
    own = (spec.family.entry_of(j, entries) - spec.intercept for j in weights)
    names = {name for k in own if k >= 0 for name, _ in terms[k][1]}
    return sorted(places[name] for name in names & places.keys())


def _has_rounded_cell(matrix: Matrix, rows: Indices, digits: int) -> bool:
    """Whether one of these rows has a decimal of more digits. A fraction such as 1/3 is none."""
    width = matrix.stored.size // max(1, matrix.shape[0])
    for block in (slice(5), *blocks(len(rows), width + 1)):  # the first few rows mostly tell
        part = matrix.take(rows[block])
        cells = (_stored_cell(part, k) for k in _long_places(part.stored.ravel(), digits).tolist())
        if any(10 ** x.denominator.bit_length() % x.denominator == 0 for x in cells):
            return True
    return False


def _stored_cell(matrix: Matrix, place: int) -> mpq:
    if isinstance(matrix, SparseMatrix):
        return matrix.cells(slice(place, place + 1))[0]
    dense, (i, j) = matrix.dense(), divmod(place, matrix.shape[1])
    return read_cell(dense.exact[j][i] if j in dense.exact else dense.floats[i, j])


@np.errstate(all="ignore")
def _long_places(values: Floats, digits: int) -> Indices:
    """Where there are doubles that are not whole, and that have more significant digits."""
    places = np.flatnonzero(values != np.rint(values))
    sizes = np.abs(values[places])
    scales = 10 ** (digits - 1 - np.floor(np.log10(sizes)))
    is_long = np.rint(sizes * scales) / scales != sizes
    tiny = np.flatnonzero(scales > 1e22)  # no double is such a power of ten
    is_long[tiny] = [x != float(f"{x:.{digits}g}") for x in sizes[tiny].tolist()]
    return places.compress(is_long)


def _has_single_digits(numbers: Matrix) -> bool:
    """Whether all long cells of a sample are float32, widened or as written in a file."""
    values = np.abs(numbers.take(sample_rows(numbers.shape[0], 100)).stored.ravel())
    values = np.unique(values[sample_rows(len(values), 500)])
    long = values[_long_places(values, _SHORT[SINGLE])]
    pairs = zip(long, long.astype(np.float32), strict=True)
    return len(long) >= _TELLING and all(x in (float(near), float(str(near))) for x, near in pairs)


def has_single_type(X: object) -> bool:
    """Whether an array, or any column of a data frame, has floats of at most 32 bits."""
    kinds = getattr(X, "dtypes", None)
    names = map(str, [getattr(X, "dtype", None)] if kinds is None else set(np.ravel(kinds)))
    return any(name.lower().endswith(("float32", "float16")) for name in names)


def holds_fractions(X: object) -> bool:
    """Whether a table in memory has fractions and no float. Even 1 + 1/10**15 is then exact."""
    kinds = set(map(type, np.asarray(X, object).flat))
    return bool(kinds & {Fraction, mpq}) and not any(issubclass(k, float) for k in kinds)
