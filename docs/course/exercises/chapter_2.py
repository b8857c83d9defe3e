"""Chapter 2: why floats lie."""

from icontract import ensure

from certron import verified

# 2.1  Floats: weights with the bias first, and one row.
LIAR_W = ...
LIAR_X = ...


@ensure(lambda result: result["in floats"] > 0 > result["exactly"], "signs_differ")
def two_scores():
    w, x = [float(a) for a in LIAR_W], [1.0, *map(float, LIAR_X)]
    exactly, rounded = verified.dot(verified.qvec(w), verified.qvec(x)), 0.0
    for weight, value in zip(w, x, strict=True):
        rounded += weight * value
    return {"in floats": rounded, "exactly": exactly}


# 2.2  Rows, labels and weights.
LIST_X = ...
LIST_Y = ...
LIST_W = ...


@ensure(lambda result: result["listed"] - result["wrong"], "lists_a_right_row")
@ensure(lambda result: result["wrong"] - result["listed"], "leaves_out_a_wrong_row")
def two_lists():
    T, w = verified.training_set(LIST_X, LIST_Y), verified.qvec(LIST_W)
    listed, wrong = verified.MCE(1, T, w), verified.misclassified(T, w)
    return {"listed": set(map(T.index, listed)), "wrong": set(map(T.index, wrong))}


# 2.3  This certifier is wrong. Repair it.
def certifier(T, w):
    """The examples of T that w gets wrong, in order."""
    wrong = []
    for x, label in T:
        score = float(w[0]) + sum(float(a) * float(b) for a, b in zip(w[1:], x, strict=True))
        if (score if label else -score) < 1e-9:
            wrong.append((x, label))
    return wrong
