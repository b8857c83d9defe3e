"""The last steps from a shrunk counterexample to one that can be drawn."""

from collections.abc import Iterator
from dataclasses import replace

from certron._support import Vector, mpq
from certron.testing._strategies import Problem
from certron.verified import correctly_classified


def simpler_problems(problem: Problem) -> Iterator[Problem]:
    """Problems with a row fewer, or with a number of features that is nearer to one.

    Hypothesis cannot drop a row without moving the separator that was built from it, and it
    prefers no features at all.
    """
    T, features = problem.T, len(problem.w0) - 1
    if problem.separator is not None:  # without a row, inseparable data may become separable
        yield from (replace(problem, T=T[:i] + T[i + 1 :]) for i in range(len(T)))
    if features == 0:
        yield _with_a_feature(problem)
    for j in range(features if features > 1 else 0):
        narrower = _without_feature(problem, j)
        if narrower.separator is None or correctly_classified(narrower.T, narrower.separator):
            yield narrower


def _with_a_feature(problem: Problem) -> Problem:
    """The feature is 0 in every row, so no score changes."""
    T = tuple(((mpq(0),), label) for _, label in problem.T)
    return Problem(T, (*problem.w0, mpq(0)), problem.separator and (*problem.separator, mpq(0)))


def _without_feature(problem: Problem, j: int) -> Problem:
    T = tuple((_without(x, j), label) for x, label in problem.T)
    separator = problem.separator and _without(problem.separator, j + 1)
    return Problem(T, _without(problem.w0, j + 1), separator)


def _without(v: Vector, j: int) -> Vector:
    return v[:j] + v[j + 1 :]
