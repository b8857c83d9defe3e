"""Hypothesis strategies for training sets, aimed at the places where learners go wrong."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from certron._design.dataset import Dataset
from certron._hypothesis_plugin import KINDS
from certron._support import InputError, mpq, public, require_count
from certron._tables.category import Category
from certron._tables.memory import exact_matrix
from certron._tables.names import by_number
from certron.verified import TrainingSet, Vector, consb, dot, scale, zero


@public("certron.testing")
@dataclass(frozen=True)
class Problem:
    """A training set `T` and initial weights `w0`. `separator` is None only if there is none."""

    T: TrainingSet
    w0: Vector
    separator: Vector | None

    def dataset(self) -> Dataset:
        """T as data for `certron.plots`. Its classes are False and True, even if one has no row."""
        if not self.T:
            raise InputError("the problem has no rows, so there is nothing to draw")
        X, labels = zip(*self.T, strict=True)
        classes = Category((False, True), np.array(labels, np.intp))
        return Dataset.of_matrix(exact_matrix(X), classes, 1, by_number(len(X[0])))


def rationals() -> st.SearchStrategy[mpq]:
    """Small integers, tenths, small fractions, and fractions with huge denominators."""
    return st.one_of(KINDS)


def vectors(length: int) -> st.SearchStrategy[Vector]:
    """Vectors of `length` rationals."""
    return _vectors(rationals(), length)


def separable_problems(*, max_rows: int = 8, max_features: int = 3) -> st.SearchStrategy[Problem]:
    """Separable data with a separator. There may be no rows, no features, or repeated rows."""
    max_rows = require_count("max_rows", max_rows)
    max_features = require_count("max_features", max_features)
    scattered = _scattered(max_rows, max_features)
    if max_rows < 2 or max_features < 1:
        return scattered
    return _mostly(scattered, slow_problems(max_rows))


def inseparable_problems(*, max_rows: int = 8, max_features: int = 3) -> st.SearchStrategy[Problem]:
    """Data in which one row is the mean of rows of the other class, so that nothing separates."""
    max_rows = require_count("max_rows", max_rows, least=2)
    return _overlapping(max_rows, require_count("max_features", max_features))


def problems(*, max_rows: int = 8, max_features: int = 3) -> st.SearchStrategy[Problem]:
    """Separable problems, which most lemmas assume, and now and then an inseparable one."""
    sizes = {"max_rows": max_rows, "max_features": max_features}
    return _mostly(separable_problems(**sizes), inseparable_problems(**sizes))


def _mostly(
    usual: st.SearchStrategy[Problem], rare: st.SearchStrategy[Problem]
) -> st.SearchStrategy[Problem]:
    return st.sampled_from([usual, usual, usual, rare]).flatmap(lambda chosen: chosen)


@st.composite
def _scattered(draw: st.DrawFn, max_rows: int, max_features: int) -> Problem:
    numbers = draw(st.sampled_from(KINDS))
    features = draw(st.integers(0, max_features))
    points = draw(_points(numbers, features, 0, max_rows))
    normal = draw(_vectors(numbers, features))
    # The boundary goes halfway between two neighbouring heights, or just outside them all.
    heights = sorted({dot(normal, x) for x in points}) or [mpq(0)]
    cuts = [(low + high) / 2 for low, high in pairwise(heights)]
    cut = draw(st.sampled_from([*cuts, heights[0] - 1, heights[-1] + 1]))
    T = tuple((x, dot(normal, x) > cut) for x in points)
    separator = (-cut, *normal)
    return Problem(T, draw(_initial_weights(numbers, points, separator)), separator)


@st.composite
def slow_problems(draw: st.DrawFn, max_rows: int) -> Problem:
    """Neighbours on a line, away from the origin: tens of mistakes, and still a modest bound."""
    edge, label = draw(st.sampled_from([1, 2, 3, 4])), draw(st.booleans())
    others = draw(st.lists(st.integers(0, edge + 1), max_size=min(2, max_rows - 2)))
    T = tuple(((mpq(x),), (x > edge) == label) for x in (edge, edge + 1, *others))
    separator = scale(mpq(1 if label else -1), (mpq(-2 * edge - 1), mpq(2)))
    return Problem(T, draw(_vectors(KINDS[0], 2)), separator)


@st.composite
def _overlapping(draw: st.DrawFn, max_rows: int, max_features: int) -> Problem:
    numbers = draw(st.sampled_from(KINDS))
    features = draw(st.integers(0, max_features))
    points = draw(_points(numbers, features, 1, max_rows - 1))
    rows = [(x, draw(st.booleans())) for x in points]
    label = rows[0][1]
    hull = [x for x, other in rows if other == label][: draw(st.integers(1, 3))]
    mean = tuple(sum(column, mpq(0)) / len(hull) for column in zip(*hull, strict=True))
    rows.insert(draw(st.integers(0, len(rows))), (mean, not label))
    guess = draw(_vectors(numbers, features + 1))
    return Problem(tuple(rows), draw(_initial_weights(numbers, points, guess)), None)


def _vectors(numbers: st.SearchStrategy[mpq], length: int) -> st.SearchStrategy[Vector]:
    return st.tuples(*[numbers] * length)


@st.composite
def _points(
    draw: st.DrawFn, numbers: st.SearchStrategy[mpq], features: int, fewest: int, most: int
) -> list[Vector]:
    # Left alone, Hypothesis would spend a third of its cases on the empty list.
    fewest = min(most, max(fewest, draw(st.sampled_from([0, 1, 2, 2, 3, 3, 4]))))
    points = draw(st.lists(_vectors(numbers, features), min_size=fewest, max_size=most))
    if 0 < len(points) < most and draw(st.booleans()):
        points.append(draw(st.sampled_from(points)))
    return points


@st.composite
def _initial_weights(
    draw: st.DrawFn, numbers: st.SearchStrategy[mpq], points: list[Vector], guess: Vector
) -> Vector:
    start = draw(st.sampled_from(["zero", "any", "scaled", "touching", "touching"]))
    if start == "zero":
        return zero(len(guess))
    if start == "any" or not points:
        return draw(_vectors(numbers, len(guess)))
    if start == "scaled":
        # A multiple of a separator is right on every row, or wrong on every row.
        return scale(mpq(draw(st.sampled_from([1, -1, 20, -20]))), guess)
    # Slide the boundary onto its nearest point, whose score is then exactly 0, or all but.
    nearest = min((dot(guess, consb(x)) for x in points), key=abs)
    graze = mpq(draw(st.sampled_from([0, 0, 1, -1])), 10**30)
    return (guess[0] - nearest + graze, *guess[1:])
