"""`certron prove`, as a user runs it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from certron.cli._main import run
from certron.prover import prove, write_skeleton
from certron.prover.coq import INSTALL_HINT, has_coq
from tests.shared import ROOT

pytestmark = pytest.mark.xdist_group("prover")

MARGIN = ROOT / "tests" / "prover" / "margin.py"
MARGIN_PROOFS = MARGIN.with_suffix(".v")
# The example of the second release's manual, with its proof by hand.
PYTHON = """\
from icontract import ensure, require

from certron.verified import TrainingSet, Vector, dot
from certron.verified.definitions import fits, signed


@require(fits)
@ensure(lambda result: result >= 0, "never_negative")
@ensure(lambda T, result: result <= len(T), "at_most_all")
def errors(T: TrainingSet, w: Vector) -> int:
    count = 0
    for x, label in T:
        if dot(w, signed(x, label)) <= 0:
            count += 1
    return count
"""
PROOF = """\
From Python Require Import mine_goals.

Theorem at_most_all : goal_at_most_all.
Proof.
  intros T w _. apply Z.leb_le. unfold py_errors.
  by_invariant (fun (seen : list example) count => (count <= len seen)%Z).
  - easy.
  - intros seen [x label] count _ H. rewrite len_app, len_cons.
    pose proof (len_nonneg (@nil example)).
    destruct (Qcleb _ _); lia.
  - easy.
Qed.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "unused"))
    Path("mine.py").write_text(PYTHON)


@pytest.fixture(scope="module")
def first_runs(tmp_path_factory):
    """Two runs at once on an empty cache: the cache, and each one's stdout, stderr and code."""
    if not has_coq():
        pytest.skip(INSTALL_HINT)
    cache, started = tmp_path_factory.mktemp("a cache"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache))
        for _ in range(2):
            own = tmp_path_factory.mktemp("first")
            (own / "mine.py").write_text(PYTHON)
            command = [sys.executable, "-m", "certron", "prove", "mine.py"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            started.append(subprocess.Popen(command, cwd=own, text=True, **pipes))
    return cache, [(*process.communicate(), process.returncode) for process in started]


@pytest.fixture
def cached(first_runs, monkeypatch, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", str(first_runs[0]))


@pytest.mark.slow
def test_two_first_runs_build_the_library_once_and_print_the_goals(first_runs):
    _, ended = first_runs
    summaries = [(out.splitlines()[0], code) for out, _, code in ended]
    assert summaries == [("Not proved: 1 of 4 goals open.", 1)] * 2
    assert sorted(err.split()[0] for _, err, _ in ended) == ["Building", "Waiting"]


@pytest.mark.slow
def test_from_the_skeleton_to_the_proof(cached, capsys):
    assert run(["prove", "mine.py"]) == 1
    assert [path.name for path in Path().iterdir()] == ["mine.py"]
    assert run(["prove", "mine.py", "mine.v"]) == 1
    assert "Building" not in capsys.readouterr().err
    assert re.findall(r"Theorem (\w+)", Path("mine.v").read_text()) == ["at_most_all"]
    project = ["coq_makefile", "-f", "_CoqProject", "mine.v", "-o", "Makefile"]
    subprocess.run(project, check=True)  # it reads the project as the editors do
    assert "-Q .certron Python" in Path("Makefile.conf").read_text()
    (library,) = re.findall(r'-Q "(.*)" Certron', Path("_CoqProject").read_text())
    paths = ["-Q", library, "Certron", "-Q", ".certron", "Python"]
    subprocess.run(["coqc", *paths, "mine.v"], check=True)

    Path("mine.v").write_text(PROOF, "utf-8-sig", newline="\r\n")
    Path("_CoqProject").write_text("-R . Mine\n")
    written = Path("mine.v").read_bytes()
    assert run(["prove", "mine.py", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert [goal["name"] for goal in answer["goals"] if not goal["automatic"]] == ["at_most_all"]
    assert "add to your _CoqProject" in answer["notes"][0]
    assert (Path("mine.v").read_bytes(), Path("_CoqProject").read_text()) == (
        written,
        "-R . Mine\n",
    )


@pytest.mark.slow
def test_the_margin_perceptron_is_proved_and_a_wrong_one_is_not(cached):
    outcome = prove(MARGIN, MARGIN_PROOFS)
    assert outcome
    by_hand = {name for name, goal in outcome.goals.items() if not goal.automatic}
    assert by_hand == {"clean_epoch", "sound", "converges"}

    wrong = MARGIN.read_text().replace("w = add(w, z)", "w = add(z, z)")
    Path("margin.py").write_text(wrong)
    outcome = prove("margin.py", MARGIN_PROOFS, automatic=False)
    assert [stop.theorem for stop in outcome.stops] == ["epoch_makes_progress"]
    assert outcome.goals["converges"].rests_on == ("epoch_makes_progress",)
    assert outcome.goals["sound"].proved


# For a goal that is false: the proofs, and why it stays open.
CHEATS = {
    "admitted": ("Theorem NAME : goal_NAME. Admitted.", "unfinished"),
    "axiom": ("Axiom no : False. Theorem NAME : goal_NAME. elim no. Qed.", "rests on no,"),
    "is_axiom": ("Axiom NAME : goal_NAME.", "unfinished"),
    "restated": ("Theorem NAME : True. easy. Qed.", "does not state"),
    "shadowed": ("Definition goal_NAME := True. Theorem NAME : goal_NAME. easy. Qed.", "not state"),
    "masked": (
        "Module Python. Module mine_goals. Definition goal_NAME := True. End mine_goals."
        " End Python. Export Python.mine_goals. Theorem NAME : True. easy. Qed.",
        "does not state",
    ),
    "notation": ("Notation goal_NAME := True. Theorem NAME : goal_NAME. easy. Qed.", "not state"),
    "assumed": (
        "Section S. Hypothesis H : False. Theorem NAME : goal_NAME. elim H. Qed. End S.",
        "does not state",
    ),
    "circular": (
        "Unset Guard Checking. Fixpoint spin (n : nat) : False := spin n. Set Guard Checking."
        " Theorem NAME : goal_NAME. elim (spin O). Qed.",
        "rests on spin",
    ),
    "aborted": ("Theorem NAME : goal_NAME. Abort.", ""),
    "commented": ("(* Theorem NAME : goal_NAME. easy. Qed. *)", ""),
    "printed": (
        'Goal True. Redirect "NAME.rests" idtac "Closed under the global context". Abort.',
        "",
    ),
}


@pytest.mark.slow
def test_no_cheat_counts(cached):
    contracts = "".join(f'@ensure(lambda result: result > 0, "{name}")\n' for name in CHEATS)
    function = "def same(n: int) -> int:\n    return n\n"
    Path("mine.py").write_text(f"from icontract import ensure\n{contracts}{function}")
    proofs = [text.replace("NAME", name) for name, (text, _) in CHEATS.items()]
    Path("mine.v").write_text("\n".join(["From Python Require Import mine_goals.", *proofs, ""]))
    assert not any(goal.proved for goal in prove("mine.py", "mine.v").goals.values())
    outcome = prove("mine.py", "mine.v", automatic=False)
    assert outcome.stops == ()
    assert {
        name: not goal.proved and CHEATS[name][1] in goal.reason
        for name, goal in outcome.goals.items()
    } == dict.fromkeys(CHEATS, True)


@pytest.mark.slow
def test_each_stop_has_its_line_and_goal_and_the_rest_still_counts(cached):
    header, proof = PROOF.split("\n\n")
    lines = [
        header,
        "Lemma first (n : Z) : n = n /\\ (n < n)%Z. (* ≤ ≤ ≤. Qed. *) split. - easy. - exact I.",
        "Qed.",
        "Lemma endless : True. Proof. do 99999999 (do 99999999 idtac). Qed.",
        "Lemma short : 1 = 1 /\\ True. Proof. split. easy. Qed.",
        proof + "Section Open. Lemma ill_typed : 1 = true.",
    ]
    Path("mine.v").write_text("\n".join(lines), "utf-8")
    outcome = prove("mine.py", "mine.v", seconds=2)
    assert [
        (stop.line, stop.theorem, stop.state.rpartition("=\n")[2].strip()) for stop in outcome.stops
    ] == [
        (2, "first", "(n < n)%Z"),
        (4, "endless", "True"),
        (5, "short", "True"),
        (6 + proof.count("\n"), "", ""),
    ]
    assert outcome.stops[0].message.startswith('The term "I"')
    assert "Timeout" in outcome.stops[1].message
    assert all(goal.proved for goal in outcome.goals.values())
    assert not outcome


SIMPLE = """
from icontract import ensure, require
from certron.verified import Vector, dot, mpq, normsq

@ensure(lambda result: result >= 0, "hinge_nonneg")
def hinge(score: mpq) -> mpq:
    return max(mpq(0), 1 - score)

@ensure(lambda a, b, result: result >= abs(a + b), "triangle")
def sizes(a: mpq, b: mpq) -> mpq:
    return abs(a) + abs(b)

@ensure(lambda result: result >= 0, "square_nonneg")
def penalty(a: mpq, w: Vector) -> mpq:
    return a**2 + 2 * normsq(w)

@require(lambda rate: rate > 0)
@ensure(lambda w, result: len(result) == len(w), "same_length")
def shrunk(w: Vector, rate: mpq) -> Vector:
    if not w:
        return w
    xs = list(w)
    for i in range(1, len(w)):
        if xs[i] == 0:
            continue
        if xs[i] > 9:
            break
        xs[i] = xs[i - 1] / rate
    return tuple(xs)

@ensure(lambda v, result: (*v, result)[0] == result, "false")
def first(v: Vector) -> mpq:
    return v[1]
"""


@pytest.mark.slow
def test_the_tactic_proves_simple_goals_and_no_false_one(cached):
    Path("2 learners.py").write_text(SIMPLE)
    outcome = prove("2 learners.py", automatic=False)
    write_skeleton(outcome, Path("other.v"))
    left = [name for name, goal in prove("2 learners.py").goals.items() if not goal.proved]
    assert left == ["false", "first_returns"]
    assert prove("2 learners.py", "other.v", automatic=False).stops == ()  # though it quotes (*v


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (PYTHON, ["mine.py"], "sudo apt-get install coq"),
        (PYTHON, ["mine.v", "mine.py"], "the Python file and then its proofs"),
        (PYTHON, ["mine.py", "mine.py"], "the Python file and then its proofs"),
        (PYTHON, ["missing.py"], "cannot read missing.py"),
        ("def same(n: int) -> int:\n    return n", ["mine.py"], "has nothing to prove"),
        (PYTHON.replace("for x, label in T", "while count < 9"), ["mine.py"], "a while loop"),
    ],
    ids=["no Coq", "swapped", "twice", "missing", "no contract", "refused"],
)
def test_bad_input_writes_nothing(monkeypatch, capsys, text, arguments, message):
    monkeypatch.setenv("PATH", "")
    Path("mine.py").write_text(text)
    assert run(["prove", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["mine.py"]


def test_a_cache_that_cannot_be_written_says_how_to_move_it(monkeypatch, capsys):
    if not has_coq():
        pytest.skip(INSTALL_HINT)
    monkeypatch.setenv("XDG_CACHE_HOME", "mine.py")
    assert run(["prove", "mine.py"]) == 2
    assert "set XDG_CACHE_HOME" in capsys.readouterr().err
