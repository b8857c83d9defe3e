"""When two labels name one class. Part of the trusted boundary: not translated to Coq."""

from unicodedata import normalize

from certron.verified.gmp import mpq


def class_key(label: mpq | str) -> mpq | str:
    """Equal for equal numbers, and for texts that differ in case, padding or Unicode form."""
    if isinstance(label, mpq):
        return label
    return " ".join(normalize("NFKC", label).split()).casefold()
