"""The solutions pass their checks. The starters and some tempting wrong answers do not."""

import runpy
import subprocess
import sys

import pytest

from certron.prover.coq import INSTALL_HINT, has_coq
from tests.shared import ROOT

COURSE = ROOT / "docs" / "course"
CHECK = runpy.run_path(str(COURSE / "check.py"))
EXERCISES = {
    f"{chapter}.{number}": exercise
    for chapter in CHECK["CHAPTERS"]
    for number, exercise in enumerate(CHECK["exercises"](chapter), 1)
}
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
}
WRONG_ANSWERS = [
    ("1.1", {"WEIGHTS": [(1, 0), (0, -1)]}, "another mistake to come"),
    ("1.1", {"WEIGHTS": [(-1, -1)]}, "after mistake 1"),
    ("1.2", {"perceptron": lambda E, T, w: w}, "Broken: soundness"),
    ("1.3", {"CYCLE_X": [[0], [0]], "CYCLE_Y": [1, -1]}, "the same point"),
    ("1.3", {"CYCLE_Y": [1, 1, -1, -1]}, "not at zero"),
    ("1.3", {"CYCLE_Y": [1]}, "give one label a row"),
    ("2.1", {"LIAR_W": [-0.01, 0.1], "LIAR_X": [0.1]}, "the exact score is 0"),
    ("2.2", {"LIST_X": [[2], [1]], "LIST_Y": [1, -1], "LIST_W": [-2, 1]}, "lists every example"),
    ("3.1", {"sound": lambda T, result: True}, "should give False"),
    ("3.2", {"idler": lambda E, T, w: None}, "too easy"),
    ("3.3", {"AVERAGE_Y": [1, -1]}, "right on every positive example"),
    ("4.1", {"MCE": lambda E, T, w: []}, "weights_are_sum"),
    ("5.1", {"A": 1}, "A is not 1"),
    ("5.1", {"C": 10}, "C is not 10"),
    ("5.3", {"TIGHT_X": [[2], [1]], "TIGHT_SEPARATOR": [-3, 2]}, "k = 13 and the bound is 65"),
    ("6.3", {"impostor": lambda E, T, w: w}, "it was caught"),
    ("7.2", {"mult_class": lambda label, v: v}, "fails in MCE"),
    ("7.3", {"PROOF": "Abort. Definition progress := I."}, "Coq says"),
    ("8.1", {"WITNESS": {0: 1, 3: 1}}, "and not zero"),
    ("8.3", {"DISJOINT_WITNESSES": [{0: 1, 1: 2, 2: 1}]}, "1 ≤ fewest errors ≤ 2"),
    ("8.3", {"DISJOINT_WITNESSES": [{0: 1, 1: 2, 2: 1}] * 2}, "share a row"),
]


def mark(name, folder, **changes):
    if name == "7.3" and not has_coq():
        pytest.skip(INSTALL_HINT)
    path = COURSE / folder / f"chapter_{name[0]}.py"
    return CHECK["mark"](EXERCISES[name], runpy.run_path(str(path)) | changes, path)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes(name):
    assert mark(name, "solutions") == ("ok", "")


@pytest.mark.parametrize("name", EXERCISES)
def test_the_starter_fails_and_says_why(name):
    verdict, reason = mark(name, "exercises")
    assert verdict == ("wrong" if name in COMPLAINTS else "to do")
    assert COMPLAINTS.get(name, "fill in") in reason


@pytest.mark.parametrize(("name", "changes", "complaint"), WRONG_ANSWERS)
def test_a_wrong_answer_is_told_why(name, changes, complaint):
    verdict, reason = mark(name, "solutions", **changes)
    assert verdict == "wrong"
    assert complaint in reason


@pytest.mark.parametrize("name", EXERCISES)
def test_the_chapter_sets_the_exercise(name):
    (page,) = COURSE.glob(f"{name[0]}-*.md")
    assert f"\n{name[2]}. **{EXERCISES[name].__doc__}.**" in page.read_text("utf-8")


def test_the_command_prints_what_the_index_shows(tmp_path):
    command = [sys.executable, COURSE / "check.py", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"```text\n{done.stdout}```" in (COURSE / "README.md").read_text("utf-8")


def test_a_solved_file_exits_with_0():
    assert CHECK["main"](["8", str(COURSE / "solutions" / "chapter_8.py")]) == 0


@pytest.mark.parametrize(
    ("source", "status", "says"),
    [
        ("WITNESS = (", 2, "does not run. SyntaxError"),
        ("def is_witness(Z, witness):\n    return 1 / 0", 1, "at line 2: return 1 / 0"),
    ],
)
def test_an_error_in_the_file_is_placed(tmp_path, capsys, source, status, says):
    (tmp_path / "mine.py").write_text(source)
    assert CHECK["main"](["8", str(tmp_path / "mine.py")]) == status
    assert says in "".join(capsys.readouterr())
