"""Chapter 1: the perceptron by hand."""

# 1.1  The rows give z = (1, 0) and z = (-1, -1). The fourth epoch is clean.
WEIGHTS = [(1, 0), (0, -1), (1, -1), (0, -2), (1, -2)]


# 1.2
def perceptron(E, T, w):
    for _ in range(E):
        clean = True
        for x, label in T:
            z = [value if label else -value for value in (1, *x)]
            if sum(a * b for a, b in zip(w, z, strict=True)) <= 0:
                w, clean = [a + b for a, b in zip(w, z, strict=True)], False
        if clean:
            return w
    return None


# 1.3  Exclusive or. Its four z add up to 0, and in this order each of them is a mistake.
CYCLE_X = [[0, 0], [0, 1], [1, 1], [1, 0]]
CYCLE_Y = [+1, -1, +1, -1]
