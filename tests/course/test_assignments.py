"""A lecturer's own file of contracts. installed.py grades one with Coq."""

from pathlib import Path

import pytest

from certron.course._source import as_text, definitions, joined, needed_by, unsettled_names
from tests.course.answers import ASSIGNMENT, SUBMISSIONS, handed_in
from tests.course.test_commands import table

CONTRACT = "from icontract import ensure\n@ensure(lambda result: result > 0)\n"


def as_proved(tmp_path, submission):
    """The file that the prover is given."""
    ours, theirs = tmp_path / "ours.py", tmp_path / "theirs.py"
    ours.write_text(ASSIGNMENT)
    theirs.write_text(submission)
    known = joined(definitions(ours), definitions(theirs), {"largest"})
    return as_text([known[name] for name in needed_by("largest", known)])


@pytest.mark.parametrize("name", ["weakened contract", "weakened helper", "weakened builtin"])
def test_the_prover_gets_the_lecturers_contracts(tmp_path, name):
    honest = as_proved(tmp_path, handed_in("return v[0]"))
    assert "all(a <= top for a in v)" in honest
    assert as_proved(tmp_path, SUBMISSIONS[name][0]).split() == honest.split()


def test_the_prover_gets_the_helpers_that_are_used_on_their_own_lines(tmp_path):
    extra = "def first(v: Vector) -> mpq: return v[0]\nv = print('é')\n\n@require"
    submission = handed_in("return first(v)", ("@require", extra))
    text = as_proved(tmp_path, submission)
    assert "def first(v: Vector) -> mpq:\n return v[0]\n" in text
    assert "print" not in text
    line = "    return first(v)"
    assert text.splitlines().index(line) == submission.splitlines().index(line)


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("def f(n: int) -> int: ...", "hw.py:1: f has nothing to be marked by"),
        (f"{CONTRACT}def f(n) -> int: ...", "hw.py:3: f cannot be tested"),
        (f"{CONTRACT}def f(*n: int) -> int: ...", "needs plain parameters"),
        (f"{CONTRACT}def f(n: tuple[int, ...]) -> int: return 1", "asks for nothing"),
        ("def f(", "SyntaxError"),
        ("import beside", "No module named 'beside'"),
    ],
)
def test_a_faulty_assignment_is_refused(certron, source, says):
    outcome = certron("course grade . --assignment hw.py", **{"hw.py": source, "beside.py": ""})
    assert (outcome.code, says in outcome.err) == (2, True)


def test_feedback_replaces_no_other_file(certron):
    Path("feedback").mkdir()
    files = {"hw.py": ASSIGNMENT, "ada.py": ASSIGNMENT, "feedback/ada.txt": "my own remarks"}
    assert "is not a page of feedback" in certron("course grade . --assignment hw.py", **files).err
    assert Path("feedback/ada.txt").read_text() == "my own remarks"


@pytest.mark.slow
def test_values_and_functions_without_coq(certron, monkeypatch):
    monkeypatch.setenv("PATH", "")
    more = f"N = ...\n{CONTRACT}def positive(): return N\n"
    more += "@ensure(lambda v, result: result == -min(v, default=0))\n"
    more += "def depth(v: Vector) -> mpq: ...\n"
    answered = more.replace("N = ...", "N = 1").replace(
        "mpq: ...", "mpq: return largest(tuple(-a for a in v)) if v else 0"
    )
    Path("ada/old").mkdir(parents=True)
    files = {
        "hw.py": ASSIGNMENT + more,
        "ada/scratch.py": "",
        "ada/HW (2).py": handed_in("return max(v)") + answered,
        "bob_hw.py": ASSIGNMENT + answered.replace("N = 1", "N = 0"),
    }
    for _ in range(2):  # the second time, the folder holds the marks and the feedback too
        assert certron("course grade . --assignment hw.py -o marks.csv", **files).code == 0
        assert {name: cells[:-1] for name, cells in table().items()} == {
            "submission": ["solved", "only tested", "largest", "positive", "depth"],
            "ada": ["1", "2", "tested", "ok", "tested"],
            "bob": ["0", "0", "to do", "wrong", "to do"],
        }
    assert "depth to do\n    fill in largest in bob_hw.py" in Path("feedback/bob.txt").read_text()


@pytest.mark.parametrize(
    ("extra", "names"),
    [
        ("", []),
        ("v = 1\nv = 2\nfor k in range(3): print(k)\ndef sum(v): return 0", []),
        ("def max(v): return v[0]", ["max"]),
        ("from numpy import max", ["max"]),
        ("from numpy import *", ["*"]),
        ("EXTRA += 1", ["EXTRA"]),
        ("EXTRA = 1", ["EXTRA"]),
        ("def spoil():\n    global EXTRA\n    EXTRA = 1", ["EXTRA"]),
        ("if True:\n    def largest(v): return v[0]", ["largest"]),
    ],
)
def test_no_proof_counts_where_the_file_that_runs_may_mean_something_else(tmp_path, extra, names):
    text = as_proved(tmp_path, f"{handed_in('return max(v) + EXTRA')}\nEXTRA = 0\n{extra}\n")
    assert unsettled_names(tmp_path / "theirs.py", text) == names
