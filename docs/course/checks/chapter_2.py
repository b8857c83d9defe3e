from certron.testing import check_learner
from certron.verified import consb, dot, inner_perceptron_MCE, misclassified, qvec, training_set


def wrong_sign(LIAR_W, LIAR_X):
    """Get the sign wrong"""
    w, x = [float(a) for a in LIAR_W], [float(a) for a in LIAR_X]
    exact = dot(qvec(w), consb(qvec(x)))
    rounded = w[0]
    for weight, value in zip(w[1:], x, strict=True):
        rounded += weight * value
    assert rounded > 0 > exact, f"floats give {rounded} and the exact score is {exact}"


def the_papers_list(LIST_X, LIST_Y, LIST_W):
    """Spoil the list both ways"""
    T, w = training_set(LIST_X, LIST_Y), qvec(LIST_W)
    run = inner_perceptron_MCE(T, w)
    assert run is not None, "these weights separate the data, so both lists are empty"
    listed, wrong = set(run[0]), set(misclassified(T, w))
    assert listed - wrong, "every example that the pass lists is one that w gets wrong"
    assert wrong - listed, "the pass lists every example that w gets wrong"


def repair(certifier):
    """Repair a certifier"""
    report = check_learner(certifier=certifier)
    assert report, report
    # The lemma speaks only of the verdict, so the list needs a case of its own.
    T, w = training_set([[2], [3], [1]], [+1, +1, -1]), qvec([-1, 0])
    listed = [(qvec(x), label) for x, label in certifier(T, w)]
    assert listed == list(misclassified(T, w)), (
        "the verdict is right, but on [(2, +), (3, +), (1, -)] with w = (-1, 0) the list is not"
    )
