"""Proofs from invariants, asserts and lemmas alone, and what is said of a goal that has none."""

import ast
import doctest
import json
import re
from pathlib import Path

import pytest

from certron.cli._main import run
from certron.prover import prove
from certron.prover.coq import INSTALL_HINT, has_coq
from tests.learners.slips import DRAFTS
from tests.learners.slips import SLIPS as ALL_SLIPS
from tests.shared import ROOT

pytestmark = pytest.mark.xdist_group("prover")

PROVED = ROOT / "tests" / "learners" / "proved"
MARGIN = ROOT / "tests" / "prover" / "margin.py"
SLIPS = [slip for slip in ALL_SLIPS if slip[0] != "kmeans"]  # Lloyd's step has no proof yet
ORIGINALS = [*(DRAFTS / f"{name}.py" for name, *_ in SLIPS), MARGIN]
PAGE = "".join((ROOT / name).read_text("utf-8") for name in ("docs/proving.md", "README.md"))
EXAMPLES = {
    name: (text, printed)
    for text, name, printed in re.findall(
        r"^```python\n(# (\S+)\n.*?)^```$.*?^```text\n(.*?)^```$", PAGE, re.M | re.S
    )
}
HEADER = """
from icontract import ensure, require
from certron.verified import TrainingSet, Vector, add, dot, invariant, mpq, normsq, scale, zero
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    if not has_coq():
        pytest.skip(INSTALL_HINT)
    monkeypatch.chdir(tmp_path)


def goals_of(text):
    Path("mine.py").write_text(HEADER + text)
    return prove("mine.py").goals


def contracts(path):
    functions = [node for node in ast.parse(path.read_text()).body if hasattr(node, "args")]
    return {f.name: [*map(ast.dump, [f.args, *f.decorator_list])] for f in functions}


@pytest.mark.parametrize("original", ORIGINALS, ids=lambda path: path.stem)
def test_a_proved_learner_has_the_contracts_of_its_draft(original):
    assert contracts(original).items() <= contracts(PROVED / original.name).items()


@pytest.mark.slow
@pytest.mark.parametrize("original", ORIGINALS, ids=lambda path: path.stem)
def test_a_learner_is_proved_with_no_coq_written(folder, original):
    goals = prove(PROVED / original.name).goals.values()
    assert {goal.name: goal.status for goal in goals if not goal.automatic} == {}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "right", "wrong", "label"), SLIPS, ids=[s[0] for s in SLIPS])
def test_a_learner_with_a_slip_is_false(folder, name, right, wrong, label):
    text = (PROVED / f"{name}.py").read_text()
    assert right in text
    Path("slip.py").write_text(text.replace(right, wrong, 1))
    goals = prove("slip.py").goals
    assert not goals[label.partition(".")[2]].proved
    assert "false" in {goal.status for goal in goals.values()}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_manual_prints_what_it_says(folder, capsys, name):
    text, printed = EXAMPLES[name]
    Path(name).write_text(text)
    assert run(["prove", name]) == (0 if printed.startswith("Proved") else 1)
    found = capsys.readouterr().out
    assert doctest.OutputChecker().check_output(printed, found, doctest.ELLIPSIS), found
    assert "\\n" not in found  # a reason of several lines is printed as lines
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.slow
def test_a_proof_by_hand_serves_the_callers_of_its_function(folder):
    caller = """
@ensure(lambda scores, result: result >= 0, "some_right")
def right(scores: Vector) -> int:
    return len(scores) - errors(scores)
"""
    Path("first_try.py").write_text(EXAMPLES["first_try.py"][0] + caller)
    Path("first_try.v").write_text(re.search(r"^```coq\n(.*?)^```$", PAGE, re.M | re.S)[1])
    goals = prove("first_try.py", "first_try.v").goals
    assert [goal.status for goal in goals.values()] == ["proved", "automatic"]
    assert {goal.status for goal in prove("first_try.py").goals.values()} == {"open"}


@pytest.mark.slow
def test_a_false_goal_has_its_counterexample_and_an_old_skeleton_blocks_nothing(folder, capsys):
    text = EXAMPLES["double.py"][0]
    Path("mine.py").write_text(text)
    Path("mine.v").write_text(
        "From Python Require Import mine_goals.\n"
        "Theorem grows : goal_grows. Admitted.\nTheorem gone : goal_gone. Admitted.\n"
    )
    assert run(["prove", "mine.py", "--json"]) == 1
    (goal,) = json.loads(capsys.readouterr().out)["goals"]
    assert (goal["status"], goal["counterexample"]["arguments"]) == ("false", {"n": "0"})

    added = '@ensure(lambda result: result % 2 == 1, "odd")\n@ensure'
    Path("mine.py").write_text(text.replace("2 * n", "2 * abs(n) + 1").replace("@ensure", added))
    assert run(["prove", "mine.py"]) == 0
    assert re.findall(r"automatic +(\w+)", capsys.readouterr().out) == ["odd", "grows"]


# Each is false only beyond the numbers that a test tries, or where it never looks.
FALSE_STEPS = """
@ensure(lambda result: result == 0, "from_a_false_start")
def start(n: int) -> int:
    k = 1
    for _ in range(n):
        invariant(k == 0)
        k = 0
    return k

@ensure(lambda result: result <= 10**40, "from_a_false_turn")
def turn(n: int) -> int:
    k = 0
    for _ in range(n):
        invariant(k <= 10**40)
        if n > 0:
            k += 1
    return k

@ensure(lambda result: result != 123456789**3 + 1, "from_a_false_assert")
def claimed(n: int) -> int:
    assert 7 * n + 3 != 123456789**3 + 1 + 6 * n + 3
    return n

@require(lambda n: n > 0)
@ensure(lambda n: n >= 1, "true_lemma")
def positive(n: int) -> None:
    pass

@ensure(lambda result: result >= 1, "from_an_unmet_lemma")
def unmet(n: int) -> int:
    positive(n)
    return n

@ensure(lambda n: n < n, "false_lemma")
def absurd(n: int) -> None:
    pass

@ensure(lambda n, result: result < n, "from_a_false_lemma")
def misled(n: int) -> int:
    absurd(n)
    return n
"""


@pytest.mark.slow
def test_nothing_is_proved_from_a_false_step(folder):
    goals = goals_of(FALSE_STEPS)
    proved = {name for name, goal in goals.items() if goal.proved}
    assert proved == {"true_lemma", "positive_is_callable"}
    assert goals["start_returns"].status == goals["unmet_returns"].status == "false"
    (step,) = goals["from_a_false_turn"].steps
    assert (step.line, step.step, step.needed) == (17, "turn", "k <= 10 ** 40")
    assert step.known[-3:] == ("17: k <= 10 ** 40", "18: n > 0", "19: k += 1")


@pytest.mark.slow
def test_each_kind_of_step_is_proved(folder):
    goals = prove(Path(__file__).with_name("true_contracts.py")).goals
    assert [name for name, goal in goals.items() if not goal.automatic] == []


@pytest.mark.slow
def test_a_call_of_the_library_gives_its_postconditions(folder):
    goals = goals_of("""
from certron.verified import correctly_classified, perceptron
from certron.verified.definitions import fits

def soundness(w: Vector) -> bool:  # hides the library's predicate
    return len(w) >= 0

@require(fits)
@ensure(lambda T, w, result: result == w or correctly_classified(T, result), "kept_or_sound")
@ensure(lambda T, result: correctly_classified(T, result), "always_sound")
def trained(T: TrainingSet, w: Vector) -> Vector:
    found = perceptron(2, T, w)
    return w if found is None else found
""")
    assert (goals["kept_or_sound"].status, goals["always_sound"].status) == ("automatic", "false")


@pytest.mark.slow
def test_a_name_may_start_as_the_generated_ones_do(folder):
    goals = goals_of("""
@ensure(lambda result: result >= 0)
def f(n: int) -> int:
    return 6 // (abs(n) + 1)

@ensure(lambda n, result: result >= 2 * n)
def returns_f(n: int) -> int:
    k = 0
    for i in range(n):
        invariant(k >= 2 * i)
        k += 2
    return k
""")
    assert {goal.status for goal in goals.values()} == {"automatic"}


@pytest.mark.slow
def test_a_failing_assert_hides_no_false_postcondition_and_a_failure_no_later_proof(folder):
    goals = goals_of("""
@ensure(lambda result: result >= 0, "natural")
@ensure(lambda n, result: result == n, "same")
def itself(n: int) -> int:
    assert n >= 0
    return n

@ensure(lambda n, result: result > n, "grows")
def successor(n: int) -> int:
    return n + 1
""")
    assert {name: goal.status for name, goal in goals.items()} == {
        "natural": "false",
        "same": "automatic",
        "grows": "automatic",
        "itself_returns": "false",
    }
    assert goals["natural"].counterexample.arguments == {"n": "-1"}


@pytest.mark.slow
def test_only_the_translated_files_are_run(folder):
    Path("helpers.py").write_text("def twice(n: int) -> int:\n    return 2 * n\n")
    Path("hypothesis.py").write_text("open('ran', 'w')\n")
    goals = goals_of("""
from helpers import twice

@ensure(lambda n, result: result > n, "grows")
def double(n: int) -> int:
    return twice(n)

if __name__ == "__main__":
    open("ran", "w")
""")
    assert goals["grows"].counterexample.arguments == {"n": "0"}
    assert {path.name for path in Path().iterdir()} == {"helpers.py", "hypothesis.py", "mine.py"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["w", "x_", "y_"])
def test_a_guard_on_sizes_means_the_same_whatever_the_parameters_are_called(folder, name):
    goals = goals_of(f"""
from certron.verified.guards import exact
@exact
def f(T: TrainingSet, {name}: Vector) -> int:
    assert len(T) == 0
    return 0
""")
    assert goals["f_returns"].status == "false"


@pytest.mark.slow
def test_preconditions_that_the_guard_rules_out_are_not_callable(folder):
    goals = goals_of("""
from certron.verified.guards import exact
@exact
@require(lambda n: n < 0)
def f(n: int) -> int:
    return n
""")
    assert goals["f_is_callable"].status == "open"


@pytest.mark.slow
def test_a_postcondition_that_a_float_breaks_is_false(folder):
    goals = goals_of("""
@ensure(lambda result: result <= 0 or result >= 1, "whole")
def f(k: int) -> int:
    return 2 ** k
""")
    assert (goals["whole"].status, goals["f_returns"].status) == ("false", "open")
    assert goals["whole"].counterexample.arguments == {"k": "-1"}


@pytest.mark.slow
def test_a_goal_names_the_callee_that_may_raise(folder):
    goals = goals_of("""
@require(lambda n: n >= 0)
def g(n: int) -> int:
    return 1 // n
def f(v: Vector) -> int:
    return g(len(v))
""")
    assert goals["g_returns"].status == "false"
    assert goals["f_returns"].words.endswith("f does not raise, unless g does")
