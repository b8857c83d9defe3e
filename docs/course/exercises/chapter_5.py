"""Chapter 5: Cauchy-Schwarz and the AC bound."""

from icontract import ensure

from certron import verified

# 5.1  Exact numbers, such as 7 or "2/3".
A = ...
C = ...
MISTAKE_BOUND = ...


# 5.2  This is right only when w is zero. Repair it.
def upper_constant(T, w):
    if not T:
        return 1
    return max(1 + sum(value * value for value in x) for x, label in T)


# 5.3  Rows, labels and a separator.
TIGHT_X = ...
TIGHT_Y = ...
TIGHT_SEPARATOR = ...


@ensure(lambda result: result[0] == result[1] >= 2, "attains_the_bound")
def mistakes_and_bound():
    T, w_star = verified.training_set(TIGHT_X, TIGHT_Y), verified.qvec(TIGHT_SEPARATOR)
    assert verified.correctly_classified(T, w_star), "separates"
    w0 = verified.zero(len(w_star))
    return len(verified.MCE(1000, T, w0)), verified.mistake_bound(T, w0, w_star)
