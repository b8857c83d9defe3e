"""The file's schema. Its names belong to the format, and stay whatever the kernel calls things."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import astuple

from certron._kernel.claims import Fate
from certron._support import Vector, either, mpq

FORMAT = "certron-certificate"
MAX_COUNT = 2**53  # larger JSON numbers do not survive other languages' parsers

Count: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_COUNT)]
Counts: TypeAlias = tuple[Count, ...]
Text: TypeAlias = Annotated[str, Meta(pattern=r"\A[^\ud800-\udfff]*\Z")]
Texts: TypeAlias = tuple[Text, ...]
Scalar: TypeAlias = Text | bool | Annotated[int, Meta(gt=-MAX_COUNT, lt=MAX_COUNT)]
Index: TypeAlias = Annotated[str, Meta(pattern=r"\A(?:0|[1-9][0-9]{0,14})\Z")]
ByRow: TypeAlias = dict[Index, mpq]


class Record(Struct, forbid_unknown_fields=True): ...


class SavedReading(Record):
    format: Text | UnsetType = UNSET
    encoding: Text | UnsetType = UNSET
    sheet: Text | UnsetType = UNSET
    separator: Text | UnsetType = UNSET
    decimal: Text | UnsetType = UNSET
    skip_rows: Count | UnsetType = UNSET
    header: bool | UnsetType = UNSET
    row_names: bool | UnsetType = UNSET
    missing: Texts | UnsetType = UNSET
    drop_missing: bool | UnsetType = UNSET
    drop: Texts | UnsetType = UNSET
    levels: tuple[tuple[Text, Texts], ...] | UnsetType = UNSET
    file_columns: Texts | UnsetType = UNSET


class SavedData(Record):
    rows: Count
    columns: Texts
    named: bool
    intercept: bool
    label: Text
    positive: Scalar
    negative: Scalar
    reading: SavedReading
    digest: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")] | UnsetType = UNSET


class SavedLinear(Record, tag_field="kind", tag="linear"):
    weights: Vector


class SavedEnsemble(Record, tag_field="kind", tag="ensemble"):
    voters: tuple[Vector, ...]
    votes: Vector


class SavedVoted(Record, tag_field="kind", tag="voted"):
    initial: Vector
    updates: tuple[Vector, ...]
    sequence: Counts
    survivals: Counts


class SavedSeparates(Record, tag_field="claim", tag="separates"): ...


class SavedErrors(Record, tag_field="claim", tag="errors"):
    rows: Counts


class SavedInseparable(Record, tag_field="claim", tag="inseparable"):
    witness: ByRow


class SavedSeparatedRows(Record, tag_field="claim", tag="separated-rows"):
    rows: Counts
    direction: Vector
    balance: ByRow
    normals: tuple[Vector, ...]


class SavedMargin(Record, tag_field="claim", tag="margin"):
    lower_squared: mpq
    upper_squared: mpq
    hull: ByRow


class Either(Record):
    """An object with exactly one of its two fields."""

    def __post_init__(self) -> None:
        if astuple(self).count(UNSET) != 1:
            raise ValueError(f"needs exactly one of {either(map(repr, self.__struct_fields__))}")


class SavedSign(Either):
    index: Count | UnsetType = UNSET
    multipliers: ByRow | UnsetType = UNSET


class SavedFate(Record):
    fate: Fate
    positive: SavedSign
    negative: SavedSign


class SavedCoefficients(Record, tag_field="claim", tag="coefficients"):
    fates: tuple[SavedFate, ...]
    rays: tuple[Vector, ...]


class SavedNode(Either):
    row: Count | UnsetType = UNSET
    uses: dict[Index, Count] | UnsetType = UNSET


class SavedLowerBound(Record, tag_field="claim", tag="lower-bound"):
    errors: Count
    witnesses: tuple[ByRow, ...]
    tree: tuple[SavedNode, ...]


SavedModel: TypeAlias = SavedLinear | SavedEnsemble | SavedVoted | None
SavedClaim: TypeAlias = (
    SavedSeparates
    | SavedErrors
    | SavedInseparable
    | SavedSeparatedRows
    | SavedMargin
    | SavedCoefficients
    | SavedLowerBound
)


class Document(Record):
    format: str
    version: Literal[1, 2]
    data: SavedData
    model: SavedModel
    reported: dict[Text, Scalar]
    claims: tuple[SavedClaim, ...]
