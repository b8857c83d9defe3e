"""Chapter 3: contracts."""


# 3.1
def sound(T, result):
    if result is None:
        return True
    for x, label in T:
        score = sum(a * b for a, b in zip(result, (1, *x), strict=True))
        if (score if label else -score) <= 0:
            return False
    return True


# 3.2  It never learns. Soundness says nothing of the runs that return None.
def idler(E, T, w):
    return w if sound(T, w) else None


# 3.3  The chapter's example with its labels swapped: every vector of the run changes sign.
AVERAGE_X = [[2], [1]]
AVERAGE_Y = [-1, +1]
