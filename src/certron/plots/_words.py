"""Users' names and exact numbers as printable text."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact

from certron.data._dataset import Dataset
from certron.data._messages import printable
from certron.verified.gmp import mpq


def name(value: object, limit: int = 36) -> str:
    """One short line. Control characters, which XML forbids, are spelt as escapes."""
    text = printable(str(value))
    return text if len(text) <= limit else f"{text[: limit - 7]}…{text[-6:]}"


def class_names(data: Dataset) -> tuple[str, str]:
    """The negative class, then the positive. No name starts with `_`, which a legend would hide."""
    return f"negative: {name(data.negative, 24)}", f"positive: {name(data.positive, 24)}"


def about(value: mpq) -> str:
    """`= 0.5` or `≈ 0.3333`, whichever is true, for a number of any size."""
    if value.denominator == 1 and abs(value) < 10**12:
        return f"= {int(value):,}"
    short, is_exact = _decimal(value, 4)
    return f"{'=' if is_exact else '≈'} {short:{',f' if -5 < short.adjusted() < 9 else 'e'}}"


def exact(value: mpq) -> str:
    """A decimal if the number has one, and otherwise a fraction."""
    decimal, is_exact = _decimal(value, len(str(value)) + value.denominator.bit_length())
    if not is_exact:
        return str(value)
    plain, scientific = f"{decimal:f}", f"{decimal:e}"
    return plain if len(plain) < len(scientific) + 12 else scientific


def _decimal(value: mpq, digits: int) -> tuple[Decimal, bool]:
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    quotient = context.divide(Decimal(str(value.numerator)), Decimal(str(value.denominator)))
    return quotient.normalize(context), not context.flags[Inexact]
