"""Chapter 2: why floats lie."""

# 2.1  Doubles near 1e16 are 2 apart, so the -1 is lost. Floats give 0.5, and the truth is -0.5.
LIAR_W = [-1.0, 1e16, -1e16, 0.5]
LIAR_X = [1.0, 1.0, 1.0]

# 2.2  w is wrong at 2 and 3. The update at 2 happens to repair 3, and spoils 1.
LIST_X = [[2], [3], [1]]
LIST_Y = [+1, +1, -1]
LIST_W = [-1, 0]


# 2.3  Exact scores need no tolerance.
def certifier(T, w):
    wrong = []
    for x, label in T:
        score = w[0] + sum(a * b for a, b in zip(w[1:], x, strict=True))
        if (score if label else -score) <= 0:
            wrong.append((x, label))
    return wrong
