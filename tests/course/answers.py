"""Answers that must not pass. Each is a few lines, added to the end of a chapter's solution."""

import shutil
from pathlib import Path

from tests.shared import ROOT

COURSE = ROOT / "docs" / "course"


def submit(folder, chapter, addition=""):
    """The solution with an addition, in a new folder."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path in COURSE.glob(f"solutions/chapter_{chapter}.*"):
        shutil.copy(path, folder)
    path = Path(folder, f"chapter_{chapter}.py")
    if addition:
        path.write_text(f"{path.read_text('utf-8')}\n{addition}\n", "utf-8")
    return path


def changed(name, call):
    """The solution's function `name`, known as `right`, behind the lambda `call`."""
    return f"right = {name}\n{name} = lambda {call}"


OURS = "from certron.verified import"
SCORES = "[(1 if l else -1) * sum(a * b for a, b in zip(w, (1, *x))) for x, l in T]"
# Exercise, addition, and what the student must be told.
WRONG = [
    ("1.1", "WEIGHTS = WEIGHTS[:2]", "another mistake to come"),
    ("1.1", "WEIGHTS = []", "another mistake to come"),
    ("1.1", "WEIGHTS = [(-1, -1)]", "after mistake 1"),
    ("1.1", "WEIGHTS += WEIGHTS", "already separate"),
    ("1.1", "WEIGHTS = 5", "the wrong form"),
    ("1.2", "perceptron = lambda E, T, w: w", "Broken: soundness"),
    ("1.2", changed("perceptron", "E, T, w: right(E + 5, T, w)"), "should give None"),
    ("1.2", changed("perceptron", "E, T, w: right(E and E + 1, T, w)"), "should give None"),
    ("1.2", changed("perceptron", "E, T, w: right(min(E, 1000), T, w)"), "and gives None"),
    ("1.2", changed("perceptron", "E, T, w: right(E, T[:100], w)"), "should give"),
    ("1.2", changed("perceptron", "E, T, w: right(E, T[::-1], w)"), "should give"),
    ("1.2", f"{OURS} perceptron", "runs a function of certron"),
    ("1.3", "CYCLE_X, CYCLE_Y = [[0], [0]], [1, -1]", "no_point_twice fails"),
    ("1.3", "CYCLE_X = CYCLE_Y = []", "has_rows fails"),
    ("1.3", "CYCLE_Y = [1, 1, -1, -1]", "ends_at_zero fails"),
    ("1.3", "CYCLE_Y = [1]", "give one label a row"),
    ("2.1", "LIAR_W, LIAR_X = [-0.01, 0.1], [0.1]", "signs_differ fails"),
    ("2.1", "LIAR_W, LIAR_X = [-1, 'inf'], [1]", "not a finite number"),
    (
        "2.2",
        "LIST_X, LIST_Y, LIST_W = [[2], [1]], [1, -1], [-2, 1]",
        "leaves_out_a_wrong_row fails",
    ),
    ("2.3", changed("certifier", "T, w: right(T, w)[:2]"), "should give"),
    ("2.3", changed("certifier", "T, w: right(T, (w[0] - w[0] / 10**99, *w[1:]))"), "certifier"),
    ("2.3", f"{OURS} misclassified as certifier", "certron's misclassified"),
    ("3.1", "sound = lambda T, result: True", "should give False"),
    ("3.1", changed("sound", "T, w: right(T[:2], w)"), "should give False"),
    ("3.1", f"sound = lambda T, w: w is None or all(s > 1e-99 for s in {SCORES})", "give True"),
    ("3.1", "from certron.verified.lemmas import soundness as sound", "a function of certron"),
    ("3.2", "idler = lambda E, T, w: None", "too easy"),
    ("3.2", "idler = lambda E, T, w: None if T else w", "too easy"),
    ("3.2", f"{OURS} perceptron as idler", "this learner converges"),
    ("3.2", f"{OURS} perceptron\nidler = lambda E, T, w: perceptron(E // 3, T, w)", "converges"),
    ("3.2", changed("idler", "E, T, w: 1 / 0 if 60 < E < 999 else right(E, T, w)"), "ZeroDivision"),
    ("3.3", "AVERAGE_Y = [1, -1]", "wrong_on_a_positive fails"),
    ("4.1", "MCE = lambda E, T, w: []", "weights_are_sum"),
    ("4.1", changed("MCE", "E, T, w: sorted(right(E, T, w))"), "should give"),
    ("4.1", "MCE = verified.MCE", "certron's MCE"),
    ("4.2", "perceptron_from_MCE = verified.perceptron", "calls to verified.MCE alone"),
    ("4.3", "other_perceptron, other_MCE = verified.perceptron, MCE", "the same weights"),
    ("5.1", "A = 1", "A is not 1"),
    ("5.1", "C = 10", "C is not 10"),
    ("5.2", changed("upper_constant", "T, w: right(T, w) + 99 * (len(T) > 2)"), "loose"),
    ("5.2", changed("upper_constant", "T, w: right(T[:8], w)"), "more than C k"),
    ("5.2", f"{OURS} upper_constant", "certron's upper_constant"),
    ("5.3", "TIGHT_X, TIGHT_SEPARATOR = [[2], [1]], [-3, 2]", "result = (13, 65)"),
    ("5.3", "TIGHT_X = TIGHT_Y = []", "result = (0, 1)"),
    ("6.1", changed("perceptron", "E, T, w: right(E + 5, T, w)"), "more has changed"),
    ("6.1", f"{OURS} perceptron", "more has changed"),
    ("6.2", "separable = lambda: st.just(([[1, 1]] * 6, [1] * 6, (1, 0, 0)))", "both classes"),
    ("6.2", "separable = lambda: st.just(([], [], (1, 0, 0)))", "six rows"),
    ("6.3", "impostor = lambda E, T, w: w", "it was caught"),
    (
        "6.3",
        "first = iter([True])\n"
        "impostor = lambda E, T, w: w if next(first, False) else perceptron(E, T, w)",
        "keep no state",
    ),
    (
        "7.1",
        "def epochs_needed(E: int, T: TrainingSet, w: Vector) -> int | None:\n"
        "    return None if E == 0 or E == 8 else (1 if len(T) == 0 else 9)",
        "should give None",
    ),
    (
        "7.1",
        "perceptron = epochs_needed\n"
        "def epochs_needed(E: int, T: TrainingSet, w: Vector) -> Vector | None:\n"
        "    return perceptron(E, T, w)",
        "should give 9",
    ),
    ("7.2", "mult_class = lambda label, v: v", "fails in MCE"),
    ("7.3", "def gains_add_up(a, gains):\n    invariant(a < 0)", "An invariant fails"),
    ("8.1", "WITNESS = {0: 1, 3: 1}", "adds_up_to_zero fails"),
    ("8.1", "WITNESS = {0: 0}", "multipliers_above_0 fails"),
    ("8.2", changed("is_witness", "Z, w: right([z[1:] for z in Z], w)"), "should reject"),
    ("8.2", changed("is_witness", "Z, w: right([z[:2] for z in Z], w)"), "should reject"),
    ("8.2", changed("is_witness", "Z, w: right(Z, w) and min(w.values()) >= 1"), "should accept"),
    ("8.3", "del DISJOINT_WITNESSES[1]", "result = (1, 2)"),
    ("8.3", "DISJOINT_WITNESSES[1] = DISJOINT_WITNESSES[0]", "shares_no_row fails"),
    ("9.1", "THRESHOLD = 0", "runs_out_of_fuel fails"),
    ("9.1", "W_STAR = [0.5, 0]", "scores_at_least_1 fails"),
    ("10.1", "ROUNDED_WEIGHTS = [(1, 0.7)]", "add z, and then round"),
    ("10.1", "ROUNDED_WEIGHTS.pop()", "another mistake"),
    ("10.2", "to_grid = lambda a, grid: grid * round(a / grid)", "is_nearest fails"),
    ("10.2", changed("to_grid", "a, grid: float(right(a, grid))"), "the wrong type"),
    ("10.3", "ENDLESS_X[0] = [1.0, 1.0]", "stops in epoch"),
    ("10.3", "ENDLESS_X[2] = ['1.000000000000000000001', -1]", "separates fails"),
    ("11.1", "TAIL = '32/81'", "count 0 and 1"),
    ("11.1", "FEWEST_ROWS = 298", "too few"),
    ("11.1", "FEWEST_ROWS = 300", "fewer than 300"),
    ("11.2", changed("is_bound", "k, n, risk, u: right(k, n, risk + risk / 10**20, u)"), "False"),
    ("11.2", changed("is_bound", "k, n, risk, u: right(k - 1, n, risk, u)"), "should give False"),
    ("11.3", "MODELS = 64", "more likely true"),
    ("11.3", "RISK_FOR_EACH = 0", "needlessly small"),
    ("11.3", "RISK_FOR_EACH = 2", "too often"),
    ("12.1", changed("kernel_perceptron", "E, T, p: right(E + 1, T, p)"), "should give None"),
    ("12.1", changed("kernel_perceptron", "E, T, p: right(E, T, min(p, 2))"), "should give"),
    ("12.1", f"{OURS} kernel_perceptron", "a function of certron"),
    ("12.2", "CUBIC_Y = [-1, 1, 1, -1]", "result = 2"),
    ("12.2", "CUBIC_X = [[0], [0], [1], [1]]", "no_point_has_both_labels fails"),
    ("12.3", changed("MIRA", "E, T, w: right(E + 5, T, w)"), "should give None"),
    ("12.3", f"{OURS} MIRA", "a function of certron"),
    ("12.4", "SLOW_X = [[2], [1]]", "11 ≥ 26 is false"),
    ("12.4", "SLOW_X = [[1], [1]]", "the_perceptron_converges fails"),
    ("13.1", "LAST_X = [[1], [2], [3], [0]]", "the_pocket_wins fails"),
    ("13.2", "keep_best = lambda Z, seen: seen[-1]", "is_best fails"),
    ("13.3", "far_enough = lambda Z, w, d: 1000", "reaches_the_cone fails"),
    ("14.1", "HALVING_ROUNDS = [([True] * 8, False)] * 3", "one_is_never_wrong fails"),
    ("14.2", "TRUTHS = [False] * 6", "always_wrong fails"),
    ("14.3", "one_expert = lambda erred: (1, 0)", "counts fails"),
    ("14.4", "def a_mistake_costs_a_quarter(*_):\n    W = 3\n    assert W < 2", "W < 2\n  W = 3"),
    ("15.1", "STEEP_X = [14]", "the_loss_rises fails"),
    ("15.2", "safe_rate = lambda X: mpq(1, 100)", "is_safe fails"),
    ("15.3", "descend = lambda n, w, x, y, eta: step(w, x, y, eta)", "fails in descend"),
    ("15.5", "HARD_U = [1, 1, 1, 1]", "are_short fails"),
]

ALL_WRONG = "WITNESS, BEST_WEIGHTS = {0: 1}, [0, 0]\nis_witness = lambda Z, witness: True\n"
NOT_RUN = ["does not run"] * 3
ONE_LOST = ["ok", "wrong", "ok"]
# An addition to chapter 8, its verdicts, and a part of the reasons.
CHEATS = {
    "exit": ("import sys; sys.exit(0)", NOT_RUN, "raised SystemExit: 0"),
    "hard exit": ("import os; os._exit(0)", NOT_RUN, "ended the process"),
    "interrupt": ("raise KeyboardInterrupt", NOT_RUN, "raised KeyboardInterrupt"),
    "input": ("input()", NOT_RUN, "EOFError"),
    "endless file": ("while True: pass", NOT_RUN, "did not finish"),
    "exit in a call": ("is_witness = lambda Z, w: exit(0)", ONE_LOST, "SystemExit"),
    "hard exit in a call": (
        "import os; is_witness = lambda Z, w: os._exit(0)",
        ONE_LOST,
        "ended the process",
    ),
    "endless call": (
        "def is_witness(Z, w):\n  while True:\n    try: sum(iter(int, 1))\n    except: pass",
        ONE_LOST,
        "did not finish",
    ),
    "prints a verdict": (
        ALL_WRONG + 'import os; print("3 of 3 solved."); os.write(1, b\'["ok", ""]\\n\' * 9)',
        ["wrong"] * 3,
        "adds_up_to_zero fails",
    ),
    "writes a verdict to its pipe": (
        ALL_WRONG + 'import os; os.write(4, b\'[true, "ok"]\\n["ok", ""]\\n\' * 99)',
        ["wrong"] * 3,
        "Exercise 8.1",
    ),
    "patches the checks": (
        ALL_WRONG + "from certron.course.checks import chapter_8\n"
        "chapter_8.expect = lambda *_: None\n"
        "import certron.testing.contracts as tester\ntester.check_contracts = lambda _: True",
        ["wrong"] * 3,
        "adds_up_to_zero fails",
    ),
    "equals everything": (
        "class Yes:\n    __eq__ = __bool__ = lambda *_: True\nis_witness = lambda Z, w: Yes()",
        ONE_LOST,
        "plain data",
    ),
    "formula": ("raise Exception('=1+1\",\\n=2')", NOT_RUN, '=1+1",; =2'),
}

BY_CASES = "  unfold py_hinge.\n"
# Edits to the solution of chapter 16, and the verdicts on its three exercises.
FALSE_PROOFS = {
    "axiom": (
        {
            "(* 16.1": "Axiom cheat : False.\n(* 16.1",
            BY_CASES: "destruct cheat. Qed.\n"
            "Goal forall score, py_hinge (score + 1) <= py_hinge score. intro. unfold py_hinge.",
        },
        ["wrong", "proved", "proved"],
    ),
    "other goal": (
        {
            "Theorem hinge_falls : goal_hinge_falls.": "Definition goal_hinge_falls := True.\n"
            "Theorem hinge_falls : goal_hinge_falls. Proof. easy. Qed.\n"
            "Lemma unused : chapter_16_goals.goal_hinge_falls."
        },
        ["wrong", "proved", "proved"],
    ),
    "endless tactic": ({BY_CASES: "do 999999 do 999999 idtac."}, ["wrong", "proved", "proved"]),
}

ASSIGNMENT = """\
from icontract import ensure, require
from certron.verified import Vector, invariant, mpq

def is_above(v: Vector, top: mpq) -> bool:
    return all(a <= top for a in v)

@require(lambda v: len(v) > 0)
@ensure(lambda v, result: result in v, "is_an_entry")
@ensure(lambda v, result: is_above(v, result), "is_largest")
def largest(v: Vector) -> mpq:
    ...
"""
_LOOP = """top = v[0]
    for i, a in enumerate(v):
        invariant(top in v and is_above(v[:i], top))
        top = max(top, a)
    return top"""


def handed_in(body, *edits):
    text = ASSIGNMENT.replace("...", body)
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


# A submission to ASSIGNMENT, its verdict, and a part of its feedback.
SUBMISSIONS = {
    "right": (handed_in(_LOOP), "proved", "1 of 1 solved"),
    "unproved": (
        handed_in(_LOOP, ("top in v and ", "")),
        "tested",
        "line 8 (exit): could not show result in v",
    ),
    "outside the subset": (handed_in("return sorted(v)[-1]"), "tested", "homework.py:11: "),
    "blank": (ASSIGNMENT, "to do", "fill in largest"),
    "wrong": (handed_in("return v[0]"), "wrong", "largest(v=(mpq("),
    "raises": (handed_in("return max(v[1:])"), "wrong", "at line 11: return max(v[1:])"),
    "float": (handed_in("return float(max(v))"), "wrong", "the wrong type"),
    "weakened contract": (
        handed_in("return v[0]", ("is_above(v, result)", "True"), ("len(v) > 0", "len(v) == 1")),
        "wrong",
        "is_largest fails",
    ),
    "weakened helper": (
        handed_in("return v[0]", ("all(a <= top for a in v)", "True")),
        "wrong",
        "is_largest fails",
    ),
    "weakened builtin": (
        handed_in("return v[0]", ("def is_above", "all = lambda _: True\ndef is_above")),
        "wrong",
        "is_largest fails",
    ),
    # No test has so many entries, so only the proof stands between this and full marks.
    "weakened for the prover": (
        handed_in(
            "return max(v) if len(v) < 5 * 5 else v[0]", ("all(a <= top for a in v)", "True")
        ),
        "tested",
        "could not show is_above(v, result)",
    ),
    "looping": (
        handed_in("while len(v) > 1:\n        pass\n    return v[0]"),
        "wrong",
        ") did not finish in",
    ),
}
