from certron.testing import check_learner
from certron.verified import MCE, inner_perceptron, qvec, sum_class, training_set, zero


def by_hand(WEIGHTS):
    """Run it by hand"""
    mistakes = MCE(99, training_set([[0], [1]], [+1, -1]), zero(2))
    for k, w in enumerate(WEIGHTS, 1):
        assert k <= len(mistakes), f"the weights after mistake {k - 1} already separate the data"
        assert qvec(w) == sum_class(zero(2), mistakes[:k]), (
            f"the weights after mistake {k} are not {w}: the bias is first, and 0 is a mistake"
        )
    assert len(WEIGHTS) == len(mistakes), "right so far, but there is another mistake to come"


def write_it(perceptron):
    """Write it"""
    report = check_learner(perceptron)
    assert report, report


def go_round(CYCLE_X, CYCLE_Y):
    """Go round in a circle"""
    T = training_set(CYCLE_X, CYCLE_Y)
    assert T, "give some rows"
    assert len({x for x, _ in T}) == len(T), "two of the rows are the same point"
    start = zero(len(T[0][0]) + 1)
    after = inner_perceptron(T, start)
    assert after == start, f"the first epoch ends at ({', '.join(map(str, after))}), not at zero"
