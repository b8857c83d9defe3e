"""Chapter 12: the projects."""


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


# 12.1
def kernel_perceptron(E, T, degree):
    mistakes = []
    for _ in range(E):
        before = len(mistakes)
        for v, label in T:
            score = sum((1 if sign else -1) * (1 + dot(x, v)) ** degree for x, sign in mistakes)
            if (score if label else -score) <= 0:
                mistakes.append((v, label))
        if len(mistakes) == before:
            return mistakes
    return None


# 12.2  The labels change sign three times, and a quadratic has at most two roots.
CUBIC_X = [[-2], [-1], [1], [2]]
CUBIC_Y = [-1, +1, -1, +1]


# 12.3
def MIRA(E, T, w):
    for _ in range(E):
        clean = True
        for x, label in T:
            z = [value if label else -value for value in (1, *x)]
            if dot(w, z) <= 0:
                step = (1 - dot(w, z)) / dot(z, z)
                w, clean = [a + step * b for a, b in zip(w, z, strict=True)], False
        if clean:
            return w
    return None


# 12.4  The two z point almost opposite ways, so each repair undoes nearly all of the last.
SLOW_X = [[4], [3]]
SLOW_Y = [+1, -1]
