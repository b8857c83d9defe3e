"""The solutions pass their checks. The starters and the tempting wrong answers do not."""

import pytest

from certron.course.exercises import CHAPTERS, exercises, sections
from certron.course.marking import marking
from certron.prover.coq import INSTALL_HINT, has_coq
from tests.course.answers import COURSE, WRONG, submit

EXERCISES = {each.name: each for chapter in sorted(CHAPTERS) for each in exercises(chapter)}
NEED_COQ = [name for name, exercise in EXERCISES.items() if exercise.wants_proof]
BY_CONTRACT = [name for name, exercise in EXERCISES.items() if exercise.function]
SLOW = ("3.2", "4.1", "4.2", "4.3", "6.1", "6.3", "7.1", *BY_CONTRACT[1:])
NAMES = [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in EXERCISES]
# What a starter that is not simply blank must be told.
COMPLAINTS = {
    "2.3": "Broken: certifier_decides",
    "4.2": "Broken: perceptron_MCE_eq_perceptron",
    "5.2": "Broken: AC_upper_bound",
    "6.1": "Broken: soundness",
    "6.2": "w_star separates in only",
    "7.1": "the translator refuses it",
    "7.2": "its answer is still right",
    "8.2": "should reject the witness {}",
    "10.2": "is_nearest fails",
    "11.2": "should give False",
}
pytestmark = pytest.mark.xdist_group("course")


@pytest.fixture(scope="module")
def mark():
    def mark(name, folder):
        if name.startswith("16.") and not has_coq():
            pytest.skip(INSTALL_HINT)
        return marker.mark(EXERCISES[name], folder / f"chapter_{name.split('.')[0]}.py")[1:]

    with marking(600, quiet=True) as marker:
        yield mark


@pytest.mark.parametrize("name", [each for each in NAMES if each.values[0] not in NEED_COQ])
def test_the_solution_passes(mark, name):
    """installed.py has those that need Coq."""
    assert mark(name, COURSE / "solutions") == ("ok", "")


@pytest.mark.parametrize("name", NAMES)
def test_the_starter_fails_and_says_why(mark, name):
    verdict, reason = mark(name, COURSE / "exercises")
    assert verdict == ("wrong" if name in COMPLAINTS else "to do")
    assert COMPLAINTS.get(name, "prove" if name.startswith("16.") else "fill in") in reason


@pytest.mark.slow
@pytest.mark.parametrize(("name", "addition", "complaint"), WRONG)
def test_a_wrong_answer_is_told_why(mark, tmp_path, name, addition, complaint):
    submit(tmp_path, name.split(".")[0], addition)
    verdict, reason = mark(name, tmp_path)
    assert verdict == "wrong"
    assert complaint in reason


@pytest.mark.slow
@pytest.mark.parametrize(
    "conversion",
    ["[Fraction(a) for a in w]", "numpy.array(w)", "(a for a in w)", "[str(a) for a in w]"],
)
def test_right_weights_pass_in_any_form(mark, tmp_path, conversion):
    addition = (
        "import numpy\nfrom fractions import Fraction\nright = perceptron\n"
        "def perceptron(E, T, w):\n"
        f"    w = right(E, T, w)\n    return None if w is None else {conversion}"
    )
    submit(tmp_path, 1, addition)
    assert mark("1.2", tmp_path) == ("ok", "")


@pytest.mark.parametrize("chapter", sorted(CHAPTERS))
def test_the_page_sets_each_exercise_of_the_starter(chapter):
    parts = sections((COURSE / "exercises" / f"chapter_{chapter}.py").read_text("utf-8"))
    assert ["", *(exercise.name for exercise in exercises(chapter))] == [*parts]
