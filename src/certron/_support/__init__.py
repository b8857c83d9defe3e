"""What every package above it needs, with one copy of each."""

from certron._support.arguments import require_count
from certron._support.arrays import Bools, Floats, Indices, Integers, Signs, blocks, sample_rows
from certron._support.files import write_atomically
from certron._support.number_text import about, in_full, number
from certron._support.progress import Progress, Reporter, run_interruptibly
from certron._support.rationals import dot, largest_size, magnitude, over_one_denominator, to_float
from certron._support.records import public
from certron._support.text import either, fold, hyperplane, listing, option, plural, show, some
from certron.verified.boundary.number import excerpt, rational
from certron.verified.errors import CertronError, InputError, MissingExtraError
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector

__all__ = ["Bools", "Floats", "Indices", "Integers", "Signs", "blocks", "sample_rows"]
__all__ += ["Progress", "Reporter", "public", "require_count", "run_interruptibly"]
__all__ += ["either", "excerpt", "fold", "hyperplane", "listing", "option", "plural", "show"]
__all__ += ["about", "in_full", "number", "some", "write_atomically"]
__all__ += ["Vector", "dot", "largest_size", "magnitude", "mpq", "over_one_denominator", "rational"]
__all__ += ["CertronError", "InputError", "MissingExtraError", "to_float"]
