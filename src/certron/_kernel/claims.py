"""Claims as plain data: each is a statement about the rows z, with its evidence.

Nothing here is validated: the gate decides. docs/certificates.md has the rule for each.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from certron._support import Vector, mpq
from certron.verified.claims.span_oracle import Terms as Terms

Multipliers: TypeAlias = Mapping[int, mpq]  # row: λ, each λ > 0
Fate: TypeAlias = Literal["finite", "+inf", "-inf", "undetermined"]

FATES: Mapping[tuple[bool, bool], Fate] = {  # (can be positive, can be negative)
    (False, False): "finite",
    (True, False): "+inf",
    (False, True): "-inf",
    (True, True): "undetermined",
}


@dataclass(frozen=True)
class Separates:
    """The model is linear, and has w·z > 0 on every row."""


@dataclass(frozen=True)
class Errors:
    """The model errs on exactly `rows`, in increasing order. A score or tally of 0 is an error."""

    rows: tuple[int, ...]


@dataclass(frozen=True)
class ErrorBound:
    """The model errs on exactly `rows`, and so few errors put its true error at most at `bound`.

    That holds with this confidence, if the examples are independent and did not choose the model.
    """

    rows: tuple[int, ...]
    confidence: mpq
    bound: mpq


@dataclass(frozen=True)
class Inseparable:
    """No weights separate the data, because Σ λ z = 0 over the witness, which is not empty."""

    witness: Multipliers


@dataclass(frozen=True)
class SeparatedRows:
    """Exactly `rows`, in increasing order, are separated. `direction` scores above 0 on those."""

    rows: tuple[int, ...]
    direction: Vector
    balance: Multipliers
    normals: tuple[Vector, ...] = ()


@dataclass(frozen=True)
class Overlap:
    """What `SeparatedRows` says, from multipliers with Σ λ z only near 0.

    The tied rows are well conditioned along the axes, and score 0 on the normals. They are 0 in
    each column that leads neither.
    """

    rows: tuple[int, ...]
    direction: Vector
    multipliers: Multipliers
    axes: tuple[Terms, ...]
    normals: tuple[Terms, ...] = ()


@dataclass(frozen=True)
class MarginBounds:
    """lower_squared ≤ (the model's margin)² ≤ (the widest margin)² ≤ upper_squared."""

    lower_squared: mpq
    upper_squared: mpq
    hull: Multipliers


@dataclass(frozen=True)
class Ray:
    """A sign s is possible for coefficient j: this ray has all w·z ≥ 0, and s · w_j > 0."""

    index: int  # into `Coefficients.rays`


@dataclass(frozen=True)
class Blocked:
    """A sign s is impossible for coefficient j: Σ λ z = -s · e_j."""

    multipliers: Multipliers


@dataclass(frozen=True)
class Coefficient:
    """One coefficient's fate, with the evidence about each sign."""

    fate: Fate
    positive: Ray | Blocked
    negative: Ray | Blocked


@dataclass(frozen=True)
class Coefficients:
    """The fate of every coefficient, bias first, over the cone {w : all w·z ≥ 0}."""

    fates: tuple[Coefficient, ...]
    rays: tuple[Vector, ...]


@dataclass(frozen=True)
class OverlapFates:
    """An overlap and the fates. `Blocked` need only hold up to the span of the tied rows."""

    overlap: Overlap
    fates: tuple[Coefficient, ...]
    rays: tuple[Vector, ...]


@dataclass(frozen=True)
class Branch:
    """A case split. The subtree with `row` assumed wrong follows, then the one with it right."""

    row: int


@dataclass(frozen=True)
class Leaf:
    """A case that costs enough errors. `uses` maps a witness's index to a positive count."""

    uses: Mapping[int, int]


@dataclass(frozen=True)
class LowerBound:
    """All weights err on at least `errors` rows. `tree` is a binary tree in preorder."""

    errors: int
    witnesses: tuple[Multipliers, ...]
    tree: tuple[Branch | Leaf, ...]


TieClaim: TypeAlias = SeparatedRows | Overlap
Listing: TypeAlias = Errors | ErrorBound | SeparatedRows | Overlap | OverlapFates


@dataclass(frozen=True)
class Counted:
    """`claim` holds once its list, which is left empty, is filled from `count` of the table's rows.

    The list is of the rows that the model gets wrong, or that the direction scores above 0.
    """

    count: int
    claim: Listing


AboutModel: TypeAlias = Separates | Errors | ErrorBound | MarginBounds
Claim: TypeAlias = AboutModel | Listing | Inseparable | Coefficients | LowerBound | Counted
C = TypeVar("C", bound=Claim)


def bare(claim: Claim) -> Claim:
    """The claim that is counted, or else the claim itself."""
    return claim.claim if isinstance(claim, Counted) else claim


def without_fates(claim: C | OverlapFates) -> C | Overlap:
    return claim.overlap if isinstance(claim, OverlapFates) else claim


def listed_rows(claim: Claim) -> tuple[int, ...]:
    """The claim's list of errors or of separated rows. Other claims list none."""
    return without_fates(claim).rows if isinstance(claim, Listing) else ()
