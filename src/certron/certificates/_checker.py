"""The checker: one rule for each claim. Each either returns or raises `CheckFailed`.

It decides with plain conditionals, so `python -O` changes nothing. It trusts gmpy2, NumPy, the
data as read, and the error bounds in `certron.data._signs` and `_decisions`.
"""

from collections.abc import Callable, Sequence
from math import isqrt
from typing import assert_never

import numpy as np

from certron.certificates._claims import (
    FATES,
    NAMES,
    Blocked,
    Claim,
    Coefficients,
    Errors,
    Inseparable,
    LowerBound,
    Margin,
    Ray,
    SeparatedRows,
    Separates,
)
from certron.certificates._clauses import (
    CheckFailed,
    as_mask,
    combination,
    require_scores,
    require_sum,
    require_width,
    require_witness,
)
from certron.certificates._decisions import decisions
from certron.certificates._lower_bound import check_lower_bound
from certron.certificates._models import Linear, Model, widths
from certron.certificates._rank import rank
from certron.certificates._text import number
from certron.data._examples import Examples
from certron.data._matrix import Bools, Vector, dot, over_one_denominator
from certron.data._signs import signs as signs_of
from certron.verified.gmp import mpq, mpz


def check_claims(
    claims: Sequence[Claim],
    model: Model | None,
    rows: Examples,
    rule: Callable[[Claim, Model | None, Examples], None],
) -> None:
    """Every claim holds by `rule`, and some claim vouches for the model."""
    for claim in claims:
        try:
            rule(claim, model, rows)
        except CheckFailed as failure:
            raise CheckFailed(
                f"claim '{NAMES[type(claim)]}' fails: {failure}", failure.row
            ) from None
    if not claims:
        raise CheckFailed("there is no claim")
    if model is not None and not any(isinstance(c, Separates | Errors | Margin) for c in claims):
        raise CheckFailed("no claim is about the model")


def check_claim(claim: Claim, model: Model | None, rows: Examples) -> None:
    match claim:
        case Separates():
            _separates(linear_weights(model, rows), rows)
        case Errors():
            _errors(claim, fitting_model(model, rows), rows)
        case Inseparable():
            require_witness("the witness", claim.witness, rows)
        case SeparatedRows():
            _separated_rows(claim, rows)
        case Margin():
            _margin_from_below(claim, linear_weights(model, rows), rows)
            _margin_from_above(claim, rows)
        case Coefficients():
            _coefficients(claim, rows)
        case LowerBound():
            check_lower_bound(claim, rows)
        case _:
            assert_never(claim)


def fitting_model(model: Model | None, rows: Examples) -> Model:
    """The model, once it is seen to exist and to have vectors as long as the rows."""
    if model is None:
        raise CheckFailed("it is about the model, and there is none")
    if wrong := widths(model) - {rows.width}:
        raise CheckFailed(f"the model has {min(wrong)} weights, and the data needs {rows.width}")
    return model


def linear_weights(model: Model | None, rows: Examples) -> Vector:
    model = fitting_model(model, rows)
    if not isinstance(model, Linear):
        raise CheckFailed("it needs a linear model, and this one votes")
    return model.weights


def wrong_rows(model: Model, rows: Examples) -> Bools:
    return np.asarray(decisions(model, rows.matrix, rows.intercept) * rows.labels <= 0)


def _separates(w: Vector, rows: Examples) -> None:
    require_scores("the model", w, rows, rows.signs(w) > 0, "> 0")


def _errors(claim: Errors, model: Model, rows: Examples) -> None:
    listed, wrong = as_mask("the list of errors", claim.rows, rows), wrong_rows(model, rows)
    if (listed != wrong).any():
        i = int(np.argmax(listed != wrong))
        found = "wrong, but not listed" if wrong[i] else "right, but listed as an error"
        if isinstance(model, Linear):
            found += f": w·z = {number(dot(model.weights, rows.z(i)))}"
        raise CheckFailed(f"row {i} is {found}", i)


def _separated_rows(claim: SeparatedRows, rows: Examples) -> None:
    separated, w = as_mask("the list of separated rows", claim.rows, rows), claim.direction
    require_width("the direction", w, rows)
    signs = rows.signs(w)
    require_scores("the direction", w, rows, ~separated | (signs > 0), "> 0, as it is listed")
    require_scores("the direction", w, rows, separated | (signs == 0), "0, as it is not listed")
    # Σ λ (w·z) = 0 and no w·z is negative, so the rows of the balance are tied.
    require_sum("the balance", claim.balance, rows, [0] * rows.width)
    if len(claim.balance) + len(claim.rows) == len(rows):
        return
    for k, normal in enumerate(claim.normals):
        require_width(f"normal {k}", normal, rows)
        require_scores(f"normal {k}", normal, rows, separated | (rows.signs(normal) == 0), "0")
    # The tied rows lie in the normals' orthogonal complement. The balance spans it if it has its
    # dimension.
    normals = np.array([over_one_denominator(v)[0] for v in claim.normals], dtype=object)
    dimension = rows.width - rank(normals, at_most=rows.width)
    listed, _ = rows.take(np.array(list(claim.balance), dtype=np.intp)).integers()
    found = rank(listed, at_most=dimension)
    if found != dimension:
        raise CheckFailed(f"the rows of the balance have rank {found}, expected {dimension}")


def _margin_from_below(claim: Margin, w: Vector, rows: Examples) -> None:
    _separates(w, rows)
    slopes = w[rows.intercept :]
    least_square = claim.lower_squared * dot(slopes, slopes)
    for i in _near_rows(w, least_square, rows):
        score = dot(w, rows.z(i))
        if score * score < least_square:
            found, expected = number(score * score), number(least_square)
            raise CheckFailed(f"row {i} has (w·z)² = {found}, expected ≥ {expected}", i)


def _near_rows(w: Vector, square: mpq, rows: Examples) -> list[int]:
    """All rows but those whose score is seen to exceed a rational t with t² ≥ `square`."""
    top, bottom = max(square.numerator, mpz(0)) << 128, square.denominator
    t = mpq(isqrt(top * bottom) + 1, bottom << 64)
    bias, slopes = w[0] if rows.intercept else mpq(0), w[rows.intercept :]
    above = signs_of(rows.matrix, slopes, bias - t) > 0
    below = signs_of(rows.matrix, slopes, bias + t) < 0
    return [int(i) for i in np.flatnonzero(~np.where(rows.positive, above, below))]


def _margin_from_above(claim: Margin, rows: Examples) -> None:
    v = combination("the hull", claim.hull, rows)
    if (total := sum(claim.hull.values(), mpq(0))) != 1:
        raise CheckFailed(f"the hull's multipliers add up to {number(total)}, expected 1")
    if rows.intercept and v[0] != 0:
        raise CheckFailed(f"the hull has Σ λ · label = {number(v[0])}, expected 0")
    if dot(v, v) > claim.upper_squared:
        found, expected = number(dot(v, v)), number(claim.upper_squared)
        raise CheckFailed(f"the hull has |Σ λ z|² = {found}, expected ≤ {expected}")


def _coefficients(claim: Coefficients, rows: Examples) -> None:
    if len(claim.fates) != rows.width:
        raise CheckFailed(f"there are {len(claim.fates)} fates, expected {rows.width}")
    for k, ray in enumerate(claim.rays):
        require_width(f"ray {k}", ray, rows)
        require_scores(f"ray {k}", ray, rows, rows.signs(ray) >= 0, "≥ 0")
    for j, entry in enumerate(claim.fates):
        shown = FATES[
            _possible(j, 1, entry.positive, claim.rays, rows),
            _possible(j, -1, entry.negative, claim.rays, rows),
        ]
        if entry.fate != shown:
            raise CheckFailed(f"coefficient {j} is called {entry.fate}, and shown to be {shown}")


def _possible(
    j: int, sign: int, evidence: Ray | Blocked, rays: tuple[Vector, ...], rows: Examples
) -> bool:
    """Whether coefficient j can have this sign, as the evidence shows."""
    what = f"the evidence on a {'positive' if sign > 0 else 'negative'} coefficient {j}"
    if isinstance(evidence, Blocked):
        require_sum(what, evidence.multipliers, rows, [-sign * (k == j) for k in range(rows.width)])
        return False
    if not 0 <= evidence.index < len(rays):
        raise CheckFailed(f"{what} names ray {evidence.index}, and there are {len(rays)}")
    if sign * (found := rays[evidence.index][j]) <= 0:
        raise CheckFailed(f"{what} is ray {evidence.index}, where it is {number(found)}")
    return True
