"""Chapter 6: theorems under Hypothesis."""

from hypothesis import strategies as st

from certron.verified import correctly_classified, misclassified, sum_class


# 6.1  It forgot the rows that were right once, although a later update can spoil them.
def perceptron(E, T, w):
    for _ in range(E):
        if correctly_classified(T, w):
            return w
        w = sum_class(w, misclassified(T, w)[:1])
    return None


# 6.2  Draw the separator, and let it give the labels. An odd bias and even weights make every score
# odd, so none is 0. The boundary passes next to the first row, so both classes tend to occur.
@st.composite
def separable(draw):
    pairs = st.tuples(st.integers(-9, 9), st.integers(-9, 9))
    X = draw(st.lists(pairs, min_size=6, max_size=6, unique=True))
    a, b = draw(pairs.filter(any))
    bias = 1 - 2 * (a * X[0][0] + b * X[0][1])
    y = [bias + 2 * a * x1 + 2 * b * x2 > 0 for x1, x2 in X]
    return X, y, (bias, 2 * a, 2 * b)


# 6.3  No generated problem has over a hundred rows.
def impostor(E, T, w):
    return perceptron(E, T[:100], w)


EXPOSE_X = [[1]] * 100 + [[0]]
EXPOSE_Y = [+1] * 100 + [-1]
