"""The paper's lemmas, tested on a student's copy of `certron.verified`."""

from certron.course.answers import StudentFunction
from certron.course.checks import expect
from certron.testing import check_bounds, check_learner


def check(
    perceptron: StudentFunction,
    MCE: StudentFunction,
    perceptron_MCE: StudentFunction,
    inner_perceptron_MCE: StudentFunction,
    certifier: StudentFunction,
    averaged_perceptron: StudentFunction,
    voted_perceptron: StudentFunction,
    lower_constant: StudentFunction,
    upper_constant: StudentFunction,
    ABC: StudentFunction,
    mistake_bound: StudentFunction,
    sufficient_fuel: StudentFunction,
    normsq: StudentFunction,
) -> str:
    """The copy's contracts stay on. The tests judge it by the installed definitions."""
    learners = check_learner(
        perceptron,
        MCE,
        perceptron_MCE=perceptron_MCE,
        inner_perceptron_MCE=inner_perceptron_MCE,
        certifier=certifier,
        averaged_perceptron=averaged_perceptron,
        voted_perceptron=voted_perceptron,
    )
    expect(learners, learners)
    bounds = check_bounds(
        lower_constant=lower_constant,
        upper_constant=upper_constant,
        ABC=ABC,
        mistake_bound=mistake_bound,
        sufficient_fuel=sufficient_fuel,
        normsq=normsq,
    )
    expect(bounds, bounds)
    return f"The learners. {learners}\nThe bounds. {bounds}"
