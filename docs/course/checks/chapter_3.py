from certron.testing import check_learner
from certron.verified import averaged_perceptron, misclassified, qvec, training_set, zero
from certron.verified.lemmas import soundness


def postcondition(sound):
    """Write a postcondition"""
    T = training_set([[2], [1]], [+1, -1])
    results = [[-3, 2], [-2, 1], [-1, 1], [0, 1], [-3, 1], [3, -2], ["-3e-40", "2e-40"]]
    for result in [None, *map(qvec, results)]:
        shown = result and f"({', '.join(map(str, result))})"
        assert bool(sound(T, result)) == soundness(T, result), (
            f"on T = (((2,), True), ((1,), False)) with result = {shown} "
            f"it should give {soundness(T, result)}"
        )
    assert sound((), zero(2)), "all weights separate a training set without rows"


def too_weak(idler):
    """Meet the contract and learn nothing"""
    report = check_learner(idler, only=["soundness"])
    assert report, report
    assert report.met["soundness"] > 0, "it never returns weights, which is too easy"
    assert not check_learner(idler, only=["perceptron_converges"]), "this learner converges"


def bad_average(AVERAGE_X, AVERAGE_Y):
    """Refute the contract again"""
    T = training_set(AVERAGE_X, AVERAGE_Y)
    assert T, "give some rows"
    average = averaged_perceptron(1000, T, zero(len(T[0][0]) + 1))
    assert average is not None, "the run does not converge in 1,000 epochs: is the data separable?"
    assert any(label for _, label in misclassified(T, average)), (
        f"the average ({', '.join(map(str, average))}) is right on every positive example"
    )
