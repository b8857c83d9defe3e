"""Small data with many ties, and answers by brute force."""

from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
from hypothesis import strategies as st

from certron._design.reading import as_dataset
from certron._kernel.gate import Question
from certron.certificates import decisions
from certron.training._own_learner import ask_learner
from certron.zero_one.learners import fit as learners

SMALL = st.integers(-2, 2)


@st.composite
def tables(draw, cells=SMALL, most_rows=9, most_columns=3):
    """(X, y) with both classes."""
    width = draw(st.integers(1, most_columns))
    X = draw(
        st.lists(st.lists(cells, min_size=width, max_size=width), min_size=2, max_size=most_rows)
    )
    y = draw(st.lists(st.integers(0, 1), min_size=len(X) - 2, max_size=len(X) - 2))
    return X, [0, 1, *y]


def fewest_errors(X, y, intercept=True):
    """The least size of a set of rows without which the rest separate."""
    rows = [
        tuple(Fraction(x) * (2 * label - 1) for x in [1] * intercept + list(row))
        for row, label in zip(X, y, strict=True)
    ]
    for dropped in sorted(product([False, True], repeat=len(rows)), key=sum):
        if _feasible({z for z, gone in zip(rows, dropped, strict=True) if not gone}):
            return sum(dropped)
    raise AssertionError("no rows at all are always separable")


def _feasible(rows):
    """Whether some w has all w·z > 0, by Fourier-Motzkin elimination."""
    if not rows or not all(any(z) for z in rows):
        return not rows
    above = [[x / z[0] for x in z[1:]] for z in rows if z[0] > 0]
    below = [[x / -z[0] for x in z[1:]] for z in rows if z[0] < 0]
    sums = {tuple(map(sum, zip(a, b, strict=True))) for a in above for b in below}
    return _feasible(sums | {z[1:] for z in rows if z[0] == 0})


def noisy(rows, columns, flipped, seed=0):
    """Rounded normal features, labelled by a plane, with the first `flipped` labels turned."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).round(3)
    y = X @ rng.normal(size=columns) > 0.1
    y[:flipped] ^= True
    return X, y.astype(int)


def examples(X, y, intercept=True):
    return as_dataset(X, y).examples(intercept)


def question(rows):
    return Question(rows, rows.intercept, rows.positive)


def errors_of(model, rows):
    return decisions.errors_of(model, rows, question(rows).ties)


def fit(settings, rows, **options):
    return learners.fit(settings, rows, ask_learner=partial(ask_learner, rows), **options)


def errors_after(settings, rows, **options):
    return len(errors_of(fit(settings, rows, **options).model, rows).rows)
