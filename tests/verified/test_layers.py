import random
import sys

import pytest

import certron
from certron.verified import (
    ABC,
    MCE,
    add,
    averaged_perceptron,
    certifier,
    class_of,
    correct_class,
    correctly_classified,
    fueled_perceptron,
    inner_perceptron,
    inner_perceptron_MCE,
    lower_constant,
    mistake_bound,
    perceptron,
    perceptron_criterion,
    perceptron_MCE,
    qvec,
    scale,
    sufficient_fuel,
    sum_class,
    training_set,
    upper_constant,
    voted_perceptron,
    voted_tally,
    zero,
)
from certron.verified.gmp import mpq

T = training_set([[2], [1]], [1, 0])
W = zero(2)


def test_the_two_point_run():
    mistakes, weights = perceptron_MCE(9, T, W)
    assert (len(mistakes), weights) == (13, qvec([-3, 2]))
    assert perceptron(9, T, W) == fueled_perceptron(T, W) == weights
    assert perceptron(8, T, W) is perceptron_MCE(8, T, W) is None
    assert [len(MCE(E, T, W)) for E in (0, 1, 2, 7, 8, 10**30)] == [0, 2, 3, 11, 13, 13]


def test_the_average_need_not_separate():
    average = averaged_perceptron(9, T, W)
    assert average == qvec(["-26/19", "28/19"])
    assert certifier(T, average) == T[1:]
    assert averaged_perceptron(8, T, W) is voted_perceptron(8, T, W) is None


def test_a_long_run_needs_no_recursion():
    slow = training_set([[100], [101], [102], [103]], [0, 0, 1, 1])
    assert perceptron_MCE(10_253, slow, W) is None
    mistakes, weights = perceptron_MCE(10_254, slow, W)
    assert (len(mistakes), weights) == (20_707, qvec([-203, 2]))


def test_many_rows_need_no_recursion():
    assert perceptron(9, T * sys.getrecursionlimit(), W) == qvec([-3, 2])


def test_iris_takes_the_published_four_epochs():
    data = certron.load("iris", positive="setosa")
    iris = training_set(data.rows(), data.labels())
    assert perceptron(3, iris, zero(5)) is None
    mistakes, weights = perceptron_MCE(4, iris, zero(5))
    assert (len(mistakes), weights) == (5, qvec([1, "13/10", "41/10", "-26/5", "-11/5"]))


def test_zero_predicts_positive_and_is_never_correct():
    assert class_of(mpq(0))
    assert not correct_class(mpq(0), True)
    assert not correct_class(mpq(0), False)


def test_updates_that_cancel_are_no_clean_pass():
    contradiction = training_set([[0], [0]], [1, 0])
    assert inner_perceptron(contradiction, W) == W
    assert perceptron(5, contradiction, W) is None


def test_no_rows_and_no_features():
    assert perceptron(0, (), W) is None
    assert perceptron(1, (), W) == W
    assert ABC((), W, W) == (1, 1, 1)
    assert perceptron(2, training_set([[]], [0]), zero(1)) == qvec([-1])


@pytest.mark.parametrize(
    ("examples", "w", "wrong", "papers"),
    [(T, qvec([-2, 1]), [0], [0, 1]), (training_set([[0], [1]], [1, 1]), W, [0, 1], [0])],
)
def test_the_certifier_holds_the_weights_fixed(examples, w, wrong, papers):
    assert certifier(examples, w) == tuple(examples[i] for i in wrong)
    assert inner_perceptron_MCE(examples, w)[0] == tuple(examples[i] for i in papers)


def test_the_criterion_sums_over_the_wrong_rows():
    assert perceptron_criterion(T, qvec([3, -2])) == 2
    assert perceptron_criterion(T, qvec([1, 1])) == 2
    assert perceptron_criterion(T, qvec([-3, 2])) == 0


def test_the_constants_by_hand():
    w_star = qvec([-3, 2])
    assert (lower_constant(T, w_star), upper_constant(T, W)) == (mpq(1, 13), 5)
    assert upper_constant(T, qvec([1, 1])) == 5 - 2 * -2
    assert ABC(T, W, w_star) == (1, 13, 65)
    assert (mistake_bound(T, W, w_star), sufficient_fuel(T, W, w_star)) == (65, 66)


def test_the_bound_is_tight_on_one_point():
    point = training_set([[0]], [1])
    assert sufficient_fuel(point, W, qvec([1, 0])) == 2
    assert perceptron(1, point, W) is None


def test_initial_weights_that_separate_need_one_epoch():
    w = qvec([-30, 20])
    assert upper_constant(T, w) < 0
    assert (ABC(T, w, w), sufficient_fuel(T, w, w)) == ((1, 13, 13), 1)


@pytest.mark.parametrize("seed", range(10))
def test_the_votes_weigh_the_average(seed):
    rng = random.Random(seed)
    X = [[rng.randint(-4, 4), rng.randint(-4, 4)] for _ in range(8)]
    examples = training_set(X, [2 * a - b > 0.5 for a, b in X])
    w = qvec(rng.randint(-3, 3) for _ in range(3))
    mistakes, votes = voted_perceptron(10**4, examples, w)
    voters = [sum_class(w, mistakes[:k]) for k in range(len(votes))]
    total = zero(3)
    for voter, count in zip(voters, votes, strict=True):
        total = add(total, scale(mpq(count), voter))
    assert averaged_perceptron(10**4, examples, w) == scale(mpq(1, sum(votes) + 1), total)
    assert correctly_classified(examples, voters[-1])


def test_a_voter_at_zero_votes_positive():
    point = training_set([[1]], [0])
    voted = voted_perceptron(2, point, W)
    assert voted == (point, (0, 2))
    assert [voted_tally(W, voted, qvec([x])) for x in (-2, -1, 0)] == [2, 2, -2]
