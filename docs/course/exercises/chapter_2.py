"""Chapter 2: why floats lie."""

# 2.1  Floats: weights with the bias first, and one row.
LIAR_W = ...
LIAR_X = ...

# 2.2  Rows, labels and weights.
LIST_X = ...
LIST_Y = ...
LIST_W = ...


# 2.3  This certifier is wrong. Repair it.
def certifier(T, w):
    """The examples of T that w gets wrong, in order."""
    wrong = []
    for x, label in T:
        score = float(w[0]) + sum(float(a) * float(b) for a, b in zip(w[1:], x, strict=True))
        if (score if label else -score) < 1e-9:
            wrong.append((x, label))
    return wrong
