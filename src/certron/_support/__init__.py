"""What every package above it needs, with one copy of each. Its commonest names are here."""

from certron._support.arrays import Bools, Floats, Indices, Integers, Signs, blocks, sample_rows
from certron._support.records import public
from certron._support.text import fold, listing, option, plural, show, some
from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector

__all__ = [
    "Bools",
    "Floats",
    "Indices",
    "InputError",
    "Integers",
    "Signs",
    "Vector",
    "blocks",
    "fold",
    "listing",
    "mpq",
    "option",
    "plural",
    "public",
    "sample_rows",
    "show",
    "some",
]
