import numpy as np
import pytest
from hypothesis import given, settings

from certron.testing import inseparable_problems, problems, separable_problems, vectors
from certron.verified import consb, correctly_classified, dot
from certron.verified.errors import InputError
from certron.verified.gmp import mpq


def sample(strategy, count):
    drawn = []
    settings(max_examples=count)(given(strategy)(lambda value: drawn.append(value)))()
    return drawn


@pytest.fixture(scope="module")
def drawn():
    return sample(problems(), 400)


AIMS = {
    "both classes, separable": lambda p: p.separator and len({label for _, label in p.T}) == 2,
    "inseparable": lambda p: p.separator is None,
    "no rows": lambda p: not p.T,
    "no features": lambda p: p.T and len(p.w0) == 1,
    "duplicates": lambda p: len(p.w0) > 1 and len(set(p.T)) < len(p.T),
    "zero start": lambda p: p.T and not any(p.w0),
    "other start": lambda p: any(p.w0) and not correctly_classified(p.T, p.w0),
    "start that separates": lambda p: p.T and correctly_classified(p.T, p.w0),
    "point on the boundary": lambda p: any(p.w0) and any(not dot(p.w0, consb(x)) for x, _ in p.T),
    "huge denominator": lambda p: any(a.denominator > 2**64 for x, _ in p.T for a in x),
}


@pytest.mark.parametrize("aim", AIMS)
def test_hard_cases_occur(drawn, aim):
    assert sum(bool(AIMS[aim](problem)) for problem in drawn) >= 3


def test_a_separator_separates(drawn):
    assert all(correctly_classified(p.T, p.separator) for p in drawn if p.separator is not None)


@given(inseparable_problems())
def test_inseparable_data_has_a_row_that_is_a_mean_of_the_other_class(problem):
    def is_mean(x, others):
        return x == tuple(sum(column) / len(others) for column in zip(*others, strict=True))

    assert any(
        is_mean(x, others)
        for x, label in problem.T
        for count in (1, 2, 3)
        if (others := [u for u, other in problem.T if other != label][:count])
    )


@pytest.mark.parametrize(("rows", "features"), [(0, 0), (2, 1), (3, 0), (np.int64(3), np.int64(1))])
def test_sizes_are_kept(rows, features):
    for problem in sample(separable_problems(max_rows=rows, max_features=features), 30):
        assert len(problem.T) <= rows
        assert len(problem.w0) <= features + 1


def test_impossible_sizes_are_refused():
    with pytest.raises(InputError, match="max_rows is 1: give a whole number of at least 2"):
        inseparable_problems(max_rows=1)


def test_vectors_are_exact():
    assert {tuple(map(type, v)) for v in sample(vectors(2), 20)} == {(mpq, mpq)}
