"""The file's schema. Its names belong to the format, and stay whatever the kernel calls things."""

from sys import float_info
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import astuple

from certron._design.families import MAX_DEGREE, FamilyName
from certron._kernel.claims import Fate
from certron._support import either, mpq

FORMAT = "certron-certificate"
VERSION = 3
MAX_COUNT = 2**53  # larger JSON numbers do not survive other languages' parsers
MAX_SHORT_LENGTH = 20_000_001  # of one short form: the widest sparse table, and a bias or label
MAX_SPELT_OUT = 125_000_000  # items in all of a file's short forms, which take 1 GB as tuples
MAX_CHANCE_LENGTH = 200  # the rule on a true error multiplies by these numbers for each row

Count: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_COUNT)]
SavedCounts: TypeAlias = tuple[Count, ...]
Text: TypeAlias = Annotated[str, Meta(pattern=r"\A[^\ud800-\udfff]*\Z")]
SavedTexts: TypeAlias = tuple[Text, ...]
Scalar: TypeAlias = Text | bool | Annotated[int, Meta(gt=-MAX_COUNT, lt=MAX_COUNT)]
Label: TypeAlias = Scalar | Annotated[float, Meta(ge=-float_info.max, le=float_info.max)]
Index: TypeAlias = Annotated[str, Meta(pattern=r"\A(?:0|[1-9][0-9]{0,14})\Z")]
ByRow: TypeAlias = dict[Index, mpq]
SavedFrame: TypeAlias = tuple[tuple[tuple[Count, mpq], ...], ...]


class Saved(Struct, forbid_unknown_fields=True): ...


class Short(Saved):
    """A list of `length` items, which are all `usual` but for `others`."""

    length: Count

    def __post_init__(self) -> None:
        if any(int(k) >= self.length for k in astuple(self)[2]):
            raise ValueError("has an index in 'others' that is not below 'length'")


class ShortVector(Short):
    usual: mpq
    others: dict[Index, mpq]


class SavedNames(Saved):
    """`length` names: x`first` and the next numbers, but for the `last` if that is given."""

    length: Annotated[int, Meta(ge=1, lt=MAX_COUNT)]
    first: Count
    last: Text | UnsetType = UNSET


SavedVector: TypeAlias = tuple[mpq, ...] | ShortVector


class SavedReading(Saved):
    format: Text | UnsetType = UNSET
    encoding: Text | UnsetType = UNSET
    sheet: Text | UnsetType = UNSET
    separator: Text | UnsetType = UNSET
    decimal: Text | UnsetType = UNSET
    all_digits: bool | UnsetType = UNSET
    skip_rows: Count | UnsetType = UNSET
    header: bool | UnsetType = UNSET
    row_names: bool | UnsetType = UNSET
    missing: SavedTexts | UnsetType = UNSET
    spelling: Text | UnsetType = UNSET
    drop_missing: bool | UnsetType = UNSET
    drop: SavedTexts | UnsetType = UNSET
    levels: tuple[tuple[Text, SavedTexts], ...] | UnsetType = UNSET
    file_columns: SavedTexts | SavedNames | UnsetType = UNSET


class SavedBinary(Saved, tag_field="name", tag="binary"): ...


class SavedMulticlass(Saved, tag_field="name", tag="multiclass"):
    classes: Annotated[tuple[Label, ...], Meta(min_length=2)]


class SavedPolynomial(Saved, tag_field="name", tag="kernel"):
    degree: Annotated[int, Meta(ge=1, le=MAX_DEGREE)]
    supports: tuple[SavedVector, ...]


class SavedRegression(Saved, tag_field="name", tag="regression"):
    model: FamilyName
    classes: tuple[Label, ...]
    sides: dict[Literal["failures", "time", "entry", "strata", "example_weights"], Text]
    terms: tuple[tuple[Text, tuple[tuple[Text, Count | Text], ...]], ...] | None
    effects: Count = 0
    absorbed: SavedTexts = ()


SavedFamily: TypeAlias = SavedBinary | SavedMulticlass | SavedPolynomial | SavedRegression


class SavedData(Saved):
    rows: Count
    columns: SavedTexts | SavedNames
    named: bool
    intercept: bool
    label: Text
    positive: Label
    negative: Label
    reading: SavedReading
    against_rest: bool = False
    digest: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")] | UnsetType = UNSET
    family: SavedFamily = field(default_factory=SavedBinary)


class SavedLinear(Saved, tag_field="kind", tag="linear"):
    weights: SavedVector


class SavedEnsemble(Saved, tag_field="kind", tag="ensemble"):
    voters: tuple[SavedVector, ...]
    votes: SavedVector

    def __post_init__(self) -> None:
        votes = self.votes.length if isinstance(self.votes, Short) else len(self.votes)
        if len(self.voters) != votes:
            raise ValueError(f"has {len(self.voters)} voters and {votes} votes")


class SavedVoted(Saved, tag_field="kind", tag="voted"):
    initial: SavedVector
    updates: tuple[SavedVector, ...]
    sequence: SavedCounts
    survivals: SavedCounts

    def __post_init__(self) -> None:
        if len(self.survivals) != len(self.sequence) + 1:
            raise ValueError(f"has {len(self.sequence)} steps and {len(self.survivals)} survivals")
        if max(self.sequence, default=-1) >= len(self.updates):
            raise ValueError(f"names an update beyond the {len(self.updates)} listed")
        if sum(self.survivals) >= 2**52:
            raise ValueError("has survivals whose total is not below 2**52")


class SavedSeparates(Saved, tag_field="claim", tag="separates"): ...


class SavedErrors(Saved, tag_field="claim", tag="errors"):
    rows: SavedCounts


class SavedErrorBound(Saved, tag_field="claim", tag="error-bound"):
    rows: SavedCounts
    confidence: mpq
    bound: mpq

    def __post_init__(self) -> None:
        if max(len(str(self.confidence)), len(str(self.bound))) > MAX_CHANCE_LENGTH:
            raise ValueError(f"has a confidence or bound of over {MAX_CHANCE_LENGTH} characters")


class SavedInseparable(Saved, tag_field="claim", tag="inseparable"):
    witness: ByRow


class SavedSeparatedRows(Saved, tag_field="claim", tag="separated-rows"):
    rows: SavedCounts
    direction: SavedVector
    balance: ByRow
    normals: tuple[SavedVector, ...]


class SavedOverlap(Saved, tag_field="claim", tag="overlap"):
    rows: SavedCounts
    direction: SavedVector
    multipliers: ByRow
    axes: SavedFrame
    normals: SavedFrame


class SavedMargin(Saved, tag_field="claim", tag="margin"):
    lower_squared: mpq
    upper_squared: mpq
    hull: ByRow


class Either(Saved):
    """An object with exactly one of its two fields."""

    def __post_init__(self) -> None:
        if astuple(self).count(UNSET) != 1:
            raise ValueError(f"needs exactly one of {either(map(repr, self.__struct_fields__))}")


class SavedSign(Either):
    index: Count | UnsetType = UNSET
    multipliers: ByRow | UnsetType = UNSET


class SavedFate(Saved):
    fate: Fate
    positive: SavedSign
    negative: SavedSign


class ShortFates(Short):
    usual: SavedFate
    others: dict[Index, SavedFate]


SavedFates: TypeAlias = tuple[SavedFate, ...] | ShortFates


class SavedCoefficients(Saved, tag_field="claim", tag="coefficients"):
    fates: SavedFates
    rays: tuple[SavedVector, ...]


class SavedOverlapFates(Saved, tag_field="claim", tag="overlap-fates"):
    # msgspec asks for the field "claim" only where there is a choice, so one is given and refused.
    overlap: SavedOverlap | SavedSeparatedRows
    fates: SavedFates
    rays: tuple[SavedVector, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.overlap, SavedOverlap):
            raise ValueError("has another claim in the place of its overlap")


class SavedNode(Either):
    row: Count | UnsetType = UNSET
    uses: dict[Index, Count] | UnsetType = UNSET


class SavedLowerBound(Saved, tag_field="claim", tag="lower-bound"):
    errors: Count
    witnesses: tuple[ByRow, ...]
    tree: tuple[SavedNode, ...]


class SavedCounted(Saved, tag_field="claim", tag="counted"):
    count: Count
    of: SavedErrors | SavedErrorBound | SavedSeparatedRows | SavedOverlap | SavedOverlapFates

    def __post_init__(self) -> None:
        if (self.of.overlap if isinstance(self.of, SavedOverlapFates) else self.of).rows:
            raise ValueError("counts its rows, and so must list none")


SavedModel: TypeAlias = SavedLinear | SavedEnsemble | SavedVoted | None
SavedClaim: TypeAlias = (
    SavedSeparates
    | SavedErrors
    | SavedErrorBound
    | SavedInseparable
    | SavedSeparatedRows
    | SavedOverlap
    | SavedOverlapFates
    | SavedMargin
    | SavedCoefficients
    | SavedLowerBound
    | SavedCounted
)


class Document(Saved):
    format: str
    version: Literal[1, 2, 3]
    data: SavedData
    model: SavedModel
    reported: dict[Text, Scalar]
    claims: tuple[SavedClaim, ...]
