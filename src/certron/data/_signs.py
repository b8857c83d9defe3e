"""The exact sign of every row's score. The checker trusts this file.

Doubles settle a sign only when a rigorous bound on their error leaves no doubt. The other rows
are scored in integers or rationals.
"""

from collections.abc import Sequence

import numpy as np

from certron.data._matrix import (
    Bools,
    Floats,
    Matrix,
    Signs,
    Vector,
    blocks,
    dot,
    over_one_denominator,
    to_float,
)
from certron.verified.gmp import mpq


def sign(value: mpq) -> int:
    return (value > 0) - (value < 0)


def signs(matrix: Matrix, weights: Sequence[mpq], bias: mpq) -> Signs:
    """The sign of bias + weights·x for each row x."""
    used = [j for j, weight in enumerate(weights) if weight]
    result = np.full(matrix.shape[0], sign(bias), dtype=np.int8)
    if not used:
        return result
    exact = (bias, *(weights[j] for j in used))
    largest = max(map(abs, exact))
    doubles = np.array([to_float(weight / largest) for weight in exact])
    for rows in blocks(matrix.shape[0], len(used)):
        block = matrix.take(rows)
        if len(used) < len(weights):
            block = block.select(used)
        result[rows], certain = _float_signs(block.floats, doubles)
        if not certain.all():
            doubtful = np.flatnonzero(~certain)
            result[rows][doubtful] = _exact_signs(block.take(doubtful), exact)
    return result


def _float_signs(cells: Floats, weights: Floats) -> tuple[Signs, Bools]:
    """Signs by floating point, and which of them are certain. No weight exceeds 1 in size.

    With u = 2**-53 and m terms, rounding the cells (2u), the weights (u) and the sum, in any
    order (m u), moves a score by less than (m + 4) u Σ|w||x|. The bound is four times that, which
    covers its own rounding. Lifting each |w| by 2**-500 covers weights that underflow, and the last
    term covers cells and products that do, even if flushed to zero. Overflow gives an infinite
    bound or a NaN, and so doubt.
    """
    slack = (len(weights) + 4) * 2.0**-51
    sizes = np.abs(weights) + 2.0**-500
    with np.errstate(all="ignore"):
        scores = cells @ weights[1:] + weights[0]
        bounds = (np.abs(cells) @ sizes[1:] + sizes[0]) * slack + 2.0**-900
        certain = (np.abs(scores) > bounds) & np.isfinite(scores)
    return np.where(scores > 0, 1, -1).astype(np.int8), certain


def _exact_signs(block: Matrix, weights: Vector) -> Signs:
    if decimals := block.decimals():
        cells, places = decimals
        bias, *slopes = over_one_denominator(weights)[0]
        bias *= 10**places
        reach = abs(bias) + (int(np.abs(cells).max()) + 1) * sum(map(abs, slopes))
        kind = np.int64 if reach < 2**63 else object
        scores = cells.astype(np.int64).astype(kind) @ np.array(slopes, dtype=kind) + bias
        return np.asarray(np.sign(scores), dtype=np.int8)
    rows = (block.row(i) for i in range(block.shape[0]))
    return np.array([sign(weights[0] + dot(weights[1:], row)) for row in rows], dtype=np.int8)
