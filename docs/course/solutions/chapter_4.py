"""Chapter 4: refinement and equitermination."""

from certron import verified


# 4.1
def MCE(E, T, w):
    mistakes = []
    for _ in range(E):
        before = len(mistakes)
        for x, label in T:
            z = [value if label else -value for value in (1, *x)]
            if sum(a * b for a, b in zip(w, z, strict=True)) <= 0:
                w = [a + b for a, b in zip(w, z, strict=True)]
                mistakes.append((x, label))
        if len(mistakes) == before:
            break
    return mistakes


# 4.2  The clean epoch has to be one of the E that were paid for.
def perceptron_from_MCE(E, T, w):
    mistakes = verified.MCE(E, T, w)
    if E > 0 and mistakes == verified.MCE(E - 1, T, w):
        return verified.sum_class(w, mistakes)
    return None


# 4.3  No lemma mentions the order of the rows.
def other_perceptron(E, T, w):
    return verified.perceptron(E, T[::-1], w)


def other_MCE(E, T, w):
    return MCE(E, T[::-1], w)
