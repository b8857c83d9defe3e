"""Answers by Fourier-Motzkin elimination in Fractions, sharing no code with certron."""

from fractions import Fraction

from hypothesis import strategies as st


def exact(value):
    return Fraction(repr(value) if isinstance(value, float) else str(value))


def exact_fates(result, X):
    """A result's fates for the cells as given. Only a table with floats may have fragile ones."""
    assert not result.fragile or any(isinstance(x, float) for row in X for x in row)
    return tuple(fate.replace("fragile", "finite") for fate in result.coefficients)


def signed(X, y, intercept=True):
    rows = ([1] * intercept + [exact(x) for x in row] for row in X)
    return [tuple(x if label else -x for x in row) for row, label in zip(rows, y, strict=True)]


def dot(w, z):
    return sum(exact(a) * b for a, b in zip(w, z, strict=True))


def combine(multipliers, Z):
    return [sum(exact(m) * Z[i][j] for i, m in multipliers.items()) for j in range(len(Z[0]))]


def possible(Z, vector):
    """Whether some w has all w·z ≥ 0 and w·vector > 0."""
    system = {(z, False) for z in Z} | {(vector, True)}
    for _ in vector:
        above = [(z, strict) for z, strict in system if z[0] > 0]
        below = [(z, strict) for z, strict in system if z[0] < 0]
        system = {(z[1:], strict) for z, strict in system if z[0] == 0} | {
            (_unit([q * a[0] - p * b[0] for p, q in zip(a[1:], b[1:], strict=True)]), s or t)
            for a, s in above
            for b, t in below
        }
    return not any(strict for _, strict in system)


def _unit(z):
    size = Fraction(max(map(abs, z), default=0) or 1)
    return tuple(x / size for x in z)


def separated(Z):
    return tuple(i for i, z in enumerate(Z) if possible(Z, z))


def fates(Z):
    width = range(len(Z[0]))
    signs = [[possible(Z, tuple(s * (k == j) for k in width)) for s in (1, -1)] for j in width]
    return tuple(["finite", "-inf", "+inf", "undetermined"][2 * up + down] for up, down in signs)


SCALES = [1, 1, -1, Fraction(1, 10), Fraction(1, 3), 10**9, Fraction(1, 10**400), 10**400]
SHIFTS = [0, 0, 1, Fraction(-1, 7), 1_700_000_000_000, 2**70, 10**400]
NUDGES = [0] * 8 + [Fraction(1, 10**9), Fraction(-1, 10**14), Fraction(1, 10**30), 10**20, 10**350]


@st.composite
def hard_data(draw):
    """A small grid, where ties and dependences abound, then nudged, shifted and rescaled."""
    rows, width = draw(st.integers(2, 7)), draw(st.integers(1, 3))
    cell = st.integers(-2, 2)
    if draw(st.booleans()):
        cell = st.builds(lambda x, nudge: x + nudge, cell, st.sampled_from(NUDGES))
    columns = []
    for _ in range(width):
        kinds = [st.lists(cell, min_size=rows, max_size=rows)] * 4 + [st.just([1] * rows)]
        columns.append(draw(st.one_of(*kinds, *map(st.just, columns))))
    X = draw(moved([list(row) for row in zip(*columns, strict=True)]))
    return X, [0, 1, *draw(st.lists(st.integers(0, 1), min_size=rows - 2, max_size=rows - 2))]


@st.composite
def moved(draw, X):
    """X with each column shifted and rescaled."""
    maps = [(draw(st.sampled_from(SHIFTS)), draw(st.sampled_from(SCALES))) for _ in X[0]]
    return [[(x + a) * b for x, (a, b) in zip(row, maps, strict=True)] for row in X]


@st.composite
def float_data(draw):
    """Doubles of every size, the subnormal and the largest among them."""
    rows, width = draw(st.integers(2, 6)), draw(st.integers(1, 2))
    cell = st.floats(allow_nan=False, allow_infinity=False)
    X = draw(st.lists(st.lists(cell, min_size=width, max_size=width), min_size=rows, max_size=rows))
    return X, [i % 2 for i in range(rows)]
