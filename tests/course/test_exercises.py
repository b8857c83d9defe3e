"""The solutions pass their checks. The starters and the tempting wrong answers do not."""

import pytest

from certron.course.checks import CHAPTERS, exercises
from certron.course.marking import marking
from certron.prover.coq import INSTALL_HINT, has_coq
from tests.course.answers import COURSE, NEED_COQ, WRONG, submit

EXERCISES = {exercise.name: exercise for chapter in CHAPTERS for exercise in exercises(chapter)}
SLOW = ("3.2", "4.1", "4.2", "4.3", "6.1", "6.3", "7.1", "7.3", "9.2", "9.3", "9.4", "9.5")
each_exercise = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in EXERCISES]
)
# What a starter that is not simply blank must be told.
COMPLAINTS = {
    "2.3": "Broken: certifier_decides",
    "4.2": "Broken: perceptron_MCE_eq_perceptron",
    "5.2": "Broken: AC_upper_bound",
    "6.1": "Broken: soundness",
    "6.2": "w_star separates in only",
    "7.1": "the translator refuses it",
    "7.2": "its answer is still right",
    "7.3": "only assumed",
    "8.2": "should reject the witness {}",
    "10.2": "to_grid(-3/4, 1) should give -1",
    "11.2": "should give False",
}
pytestmark = pytest.mark.xdist_group("course")


@pytest.fixture(scope="module")
def mark():
    def mark(name, folder):
        if name in NEED_COQ and not has_coq():
            pytest.skip(INSTALL_HINT)
        return marker.mark(EXERCISES[name], folder / f"chapter_{name.split('.')[0]}.py")[1:]

    with marking(600, quiet=True) as marker:
        yield mark


@each_exercise
def test_the_solution_passes(mark, name):
    assert mark(name, COURSE / "solutions") == ("ok", "")


@each_exercise
def test_the_starter_fails_and_says_why(mark, name):
    verdict, reason = mark(name, COURSE / "exercises")
    assert verdict == ("wrong" if name in COMPLAINTS else "to do")
    assert COMPLAINTS.get(name, "prove" if EXERCISES[name].is_in_coq else "fill in") in reason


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


@pytest.mark.parametrize("name", EXERCISES)
def test_the_chapter_sets_the_exercise(name):
    chapter, number = name.split(".")
    (page,) = COURSE.glob(f"{chapter}-*.md")
    assert f"\n{number}. **{EXERCISES[name].title}.**" in page.read_text("utf-8")
