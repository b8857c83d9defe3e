"""The learners beyond the paper's: values, ties to the plain perceptron, and refusals."""

import pytest
from hypothesis import given

from certron import InputError
from certron.testing import problems
from certron.verified import MCE, add, perceptron, qvec, scale, training_set, zero
from certron.verified.gmp import mpq
from certron.verified.learners.float_bound import float_mistake_bound
from certron.verified.learners.margin import margin_run
from certron.verified.learners.mira import MIRA, MIRA_run
from certron.verified.learners.multiclass import kesler_rows, multiclass_perceptron
from certron.verified.learners.rounded import rounded_perceptron, rounded_run
from certron.verified.learners.row_bounds import rows_of

PAIR = training_set([[2], [1]], [True, False])
LINE = tuple(
    (qvec([x]), label) for x, label in zip([2, 3, 5, 7, 11, 13], [0, 0, 1, 1, 2, 2], strict=True)
)


@given(problems(max_rows=4, max_features=2))
def test_at_a_threshold_of_zero_the_run_is_the_plain_one(problem):
    T, w = problem.T, problem.w0
    mistakes, last, converged = margin_run(12, rows_of(T), w, mpq(0))
    assert mistakes == rows_of(MCE(12, T, w))
    assert (last if converged else None) == perceptron(12, T, w)


def test_whole_rows_need_no_rounding_on_a_grid_of_one():
    assert rounded_run(9, PAIR, zero(2), mpq(1)) == margin_run(9, rows_of(PAIR), zero(2), mpq(0))


def test_a_tie_rounds_up():
    T = training_set([["1/2", "-1/2"]], [True])
    assert rounded_perceptron(2, T, zero(3), mpq(1)) == qvec([1, 1, 0])


def test_a_step_of_MIRA_is_the_shortest_to_a_score_of_one():
    assert MIRA_run(1, PAIR[:1], qvec([-4, 0]))[1] == qvec([-3, 2])
    assert MIRA(0, (), zero(2)) is None


def test_keslers_rows():
    assert kesler_rows(LINE[2:3], 3) == (qvec([-1, -5, 1, 5, 0, 0]), qvec([0, 0, 1, 5, -1, -5]))


def test_two_classes_get_the_plain_weights_and_their_negative():
    w = perceptron(9, PAIR, zero(2))
    T = tuple((x, int(label)) for x, label in PAIR)
    assert multiclass_perceptron(9, T, (zero(2),) * 2) == (scale(mpq(-1), w), w)
    assert multiclass_perceptron(8, T, (zero(2),) * 2) is None


def test_three_classes_in_a_row():
    first, second, third = multiclass_perceptron(999, LINE, (zero(2),) * 3)
    assert add(first, add(second, third)) == zero(2)  # each step adds to one what it takes from one


def test_no_rivals_or_no_examples_leave_the_weights_alone():
    W = (qvec([1, 2]),)
    assert multiclass_perceptron(1, LINE[:2], W) == W
    assert multiclass_perceptron(1, (), W * 3) == W * 3
    assert multiclass_perceptron(1, (), ()) == ()


@pytest.mark.parametrize(
    ("T", "W"),
    [
        (LINE, (zero(2),) * 2),
        (((qvec([1]), -1),), (zero(2),) * 2),
        (LINE, (zero(3),) * 3),
        ((), (zero(2), zero(3))),
        (PAIR, (zero(2),) * 2),
        (LINE, ((0.0, 0.0),) * 3),
    ],
)
def test_classes_that_do_not_fit_are_refused(T, W):
    with pytest.raises(InputError):
        multiclass_perceptron(9, T, W)


@pytest.mark.parametrize("grid", [mpq(0), mpq(-1), 0.5])
def test_a_grid_must_be_exact_and_positive(grid):
    with pytest.raises(InputError, match="grid"):
        rounded_perceptron(9, PAIR, zero(2), grid)


# On PAIR, M = 5 and A = 1/13, so the function's `size` is 3,575.
@pytest.mark.parametrize(
    ("unit", "tiny", "largest", "expected"),
    [
        (0, 0, 3575, 130),
        (0, 0, 3574, None),
        ("1/45760", 0, 3575, 130),
        ("1/45759", 0, 3575, None),
        (0, "1/29", 3575, 130),
        (0, "1/28", 3575, None),
    ],
)
def test_each_condition_of_the_float_bound_has_its_edge(unit, tiny, largest, expected):
    model = qvec([unit, tiny, largest])
    assert float_mistake_bound(rows_of(PAIR), qvec([-3, 2]), *model) == expected


def test_the_float_bound_needs_a_separator_and_a_model():
    Z = rows_of(PAIR)
    assert float_mistake_bound(Z, qvec([-2, 1]), *qvec([0, 0, 10**9])) is None
    with pytest.raises(InputError, match="unit"):
        float_mistake_bound(Z, qvec([-3, 2]), *qvec([-1, 0, 10**9]))
    with pytest.raises(InputError, match="has_width"):
        float_mistake_bound(Z, qvec([1]), *qvec([0, 0, 10**9]))
