"""The floating-point perceptron of Murphy, Gray and Stewart: an oracle for `certify` to judge."""

from sys import float_info

import numpy as np

from certron._cone.compilation import Loop
from certron._cone.decide import Witness, decide
from certron._cone.margin import find_widest
from certron._cone.rows import SearchRows
from certron._design.reading import as_dataset
from certron._support import Floats, InputError
from certron._support.arguments import require_count
from certron._support.rationals import read_binary
from certron.separation._foreign import FloatRun
from certron.verified.learners.float_bound import float_mistake_bound

LONGEST_CALL = 100_000_000  # cells visited between chances to obey Ctrl-C
# Rounding to nearest. The least normal number covers underflow, even where it is flushed to zero.
UNIT, TINY, LARGEST = map(read_binary, (2.0**-53, float_info.min, float_info.max))


def float_perceptron(
    X: object,
    y: object = None,
    *,
    positive: object = None,
    intercept: bool = True,
    epochs: int | None = 1_000_000,
) -> FloatRun:
    """Run the perceptron in doubles from zero weights, until an epoch is clean or `epochs` are up.

    With `epochs=None` it runs to a clean epoch, and refuses data on which none is bound to come.

    >>> float_perceptron([[2], [1]], [1, 0])
    FloatRun(weights=(-3.0, 2.0), epochs=9, mistakes=13, converged=True)
    """
    epochs = None if epochs is None else require_count("epochs", epochs)
    exact = as_dataset(X, y, positive).examples(bool(intercept))
    if epochs is None:
        if (bound := _mistake_bound(exact)) is None:
            raise InputError(
                "in doubles the perceptron may never stop, as the data has no margin, or one too "
                "narrow for their precision or range: give epochs, or use train, which is exact"
            )
        epochs = bound + 1
    rows = exact.floats()
    weights, done, mistakes, converged = np.zeros(rows.shape[1]), 0, 0, False
    while done < epochs and not converged:
        fuel = min(epochs - done, 1 + done, 1 + LONGEST_CALL // (1 + rows.size))
        with np.errstate(all="ignore"):
            ran, made, converged = _EPOCHS.for_work(fuel * rows.size)(rows, weights, fuel)
        done, mistakes = done + ran, mistakes + made
        if not np.isfinite(weights).all():
            raise InputError(
                "the weights overflow doubles: rescale the columns, or use train, which is exact"
            )
    return FloatRun(tuple(weights.tolist()), done, mistakes, converged)


def float_perceptron_bound(
    X: object, y: object = None, *, positive: object = None, intercept: bool = True
) -> int | None:
    """The most mistakes that `float_perceptron` can make. One more epoch than that is enough.

    None promises nothing: the data is inseparable, or the theorem does not reach its margin.

    >>> float_perceptron_bound([[2], [1]], [1, 0])
    130
    """
    return _mistake_bound(as_dataset(X, y, positive).examples(bool(intercept)))


def _mistake_bound(rows: SearchRows) -> int | None:
    """The data's widest separator is only a hint, judged on the doubles that the loop reads."""
    doubles = rows.floats()
    if not np.isfinite(doubles).all() or isinstance(decide(rows), Witness):
        return None
    Z = tuple(tuple(map(read_binary, z)) for z in doubles.tolist())
    return float_mistake_bound(Z, find_widest(rows, bias=False)[0], UNIT, TINY, LARGEST)


def _epochs(rows: Floats, weights: Floats, fuel: int) -> tuple[int, int, bool]:
    """Update the weights in place. Gives epochs, mistakes, and whether the last epoch was clean."""
    mistakes = 0
    for epoch in range(fuel):
        before = mistakes
        i = _next_mistake(rows, weights, 0)
        while i < len(rows):
            for j in range(len(weights)):
                weights[j] += rows[i, j]
            mistakes += 1
            i = _next_mistake(rows, weights, i + 1)
        if mistakes == before:
            return epoch + 1, mistakes, True
    return fuel, mistakes, False


def _next_mistake(rows: Floats, weights: Floats, start: int) -> int:
    """The first row from `start` on whose score is not above 0, or else the number of rows.

    Each score is summed from left to right, so that all machines agree. Four sums run side by side
    to keep the processor busy.
    """
    last = len(rows) - 1
    for i in range(start, last + 1, 4):
        second, third, fourth = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        a = b = c = d = 0.0
        for j in range(len(weights)):
            a += weights[j] * rows[i, j]
            b += weights[j] * rows[second, j]
            c += weights[j] * rows[third, j]
            d += weights[j] * rows[fourth, j]
        if not (a > 0 and b > 0):
            return second if a > 0 else i
        if not (c > 0 and d > 0):
            return fourth if c > 0 else third
    return last + 1


_EPOCHS = Loop(_epochs, _next_mistake)
