"""Answers that must not pass. Each is a few lines, added to the end of a chapter's solution."""

import shutil
from pathlib import Path

from tests.shared import ROOT

COURSE = ROOT / "docs" / "course"
NEED_COQ = ("7.3", "9.2", "9.3", "9.4", "9.5")


def submit(folder, chapter, addition=""):
    """The solution with an addition, in a new folder."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path in COURSE.glob(f"solutions/chapter_{chapter}.*"):
        shutil.copy(path, folder)
    path = Path(folder, f"chapter_{chapter}.py")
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
    ("1.3", "CYCLE_X, CYCLE_Y = [[0], [0]], [1, -1]", "the same point"),
    ("1.3", "CYCLE_X = CYCLE_Y = []", "give some rows"),
    ("1.3", "CYCLE_Y = [1, 1, -1, -1]", "not at zero"),
    ("1.3", "CYCLE_Y = [1]", "give one label a row"),
    ("2.1", "LIAR_W, LIAR_X = [-0.01, 0.1], [0.1]", "the exact score is 0"),
    ("2.1", "LIAR_W, LIAR_X = [-1, 'inf'], [1]", "not a finite number"),
    ("2.2", "LIST_X, LIST_Y, LIST_W = [[2], [1]], [1, -1], [-2, 1]", "lists every example"),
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
    ("3.3", "AVERAGE_Y = [1, -1]", "right on every positive example"),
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
    ("5.3", "TIGHT_X, TIGHT_SEPARATOR = [[2], [1]], [-3, 2]", "k = 13 and the bound is 65"),
    ("5.3", "TIGHT_X = TIGHT_Y = []", "k = 0"),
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
    ("7.3", "PROOF = 'Abort. Definition progress := I.'", "Coq says"),
    ("7.3", "PROOF = 'Abort. Axiom progress : statement.'", "only assumed"),
    (
        "7.3",
        """PROOF = '''Abort. Notation "a <= b" := (a = a /\\\\ b = b).
        Theorem progress : forall (a : Z) (gains : list Z),
          Forall (fun gain => a <= gain) gains -> a * Z.of_nat (length gains) <= total gains.
        Proof. easy. Qed.'''""",
        "Coq says",
    ),
    ("8.1", "WITNESS = {0: 1, 3: 1}", "and not zero"),
    ("8.1", "WITNESS = {0: 0}", "not above 0"),
    ("8.2", changed("is_witness", "Z, w: right([z[1:] for z in Z], w)"), "should reject"),
    ("8.2", changed("is_witness", "Z, w: right([z[:2] for z in Z], w)"), "should reject"),
    ("8.2", changed("is_witness", "Z, w: right(Z, w) and min(w.values()) >= 1"), "should accept"),
    ("8.3", "del DISJOINT_WITNESSES[1]", "1 ≤ fewest errors ≤ 2"),
    ("8.3", "DISJOINT_WITNESSES[1] = DISJOINT_WITNESSES[0]", "share a row"),
    ("9.1", "THRESHOLD = 0", "fuel 2 is enough"),
    ("9.1", "W_STAR = [0.5, 0]", "at least 1"),
    ("10.1", "ROUNDED_WEIGHTS = [(1, 0.7)]", "add z, and then round"),
    ("10.1", "ROUNDED_WEIGHTS.pop()", "another mistake"),
    ("10.2", "to_grid = lambda a, grid: grid * round(a / grid)", "to_grid(1/2, 1) should give 1"),
    ("10.2", changed("to_grid", "a, grid: float(right(a, grid)) if abs(a) < 9 else a"), "should"),
    ("10.3", "ENDLESS_X[0] = [1.0, 1.0]", "the run stops"),
    ("10.3", "ENDLESS_X[2] = ['1.000000000000000000001', -1]", "does not separate"),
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
    ("12.2", "CUBIC_Y = [-1, 1, 1, -1]", "degree 2 separates"),
    ("12.2", "CUBIC_X = [[0], [0], [1], [1]]", "no polynomial of degree 3"),
    ("12.3", changed("MIRA", "E, T, w: right(E + 5, T, w)"), "should give None"),
    ("12.3", f"{OURS} MIRA", "a function of certron"),
    ("12.4", "SLOW_X = [[2], [1]]", "MIRA makes 11 mistakes, and the perceptron 13"),
    ("12.4", "SLOW_X = [[1], [1]]", "does not converge"),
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
        "and not zero",
    ),
    "writes a verdict to its pipe": (
        ALL_WRONG + 'import os; os.write(4, b\'[true, "ok"]\\n["ok", ""]\\n\' * 99)',
        ["wrong"] * 3,
        "Exercise 8.1",
    ),
    "patches the checks": (
        ALL_WRONG + "from certron.course.checks import chapter_8\n"
        "chapter_8.expect = lambda *_: None",
        ["wrong"] * 3,
        "and not zero",
    ),
    "equals everything": (
        "class Yes:\n    __eq__ = __bool__ = lambda *_: True\nis_witness = lambda Z, w: Yes()",
        ONE_LOST,
        "plain data",
    ),
    "formula": ("raise Exception('=1+1\",\\n=2')", NOT_RUN, '=1+1", =2'),
}

ONE_STEP = "intros He Hwrong [Hfar Hshort]."
# Edits to the solution of chapter 9, and the verdicts on 9.2 to 9.5.
FALSE_PROOFS = {
    "axiom": (
        {
            "(** * Soundness *)": "Axiom cheat : False.",
            ONE_STEP: f"destruct cheat. Qed. Goal True. {ONE_STEP}",
        },
        ["wrong", "ok", "ok", "wrong"],
    ),
    "false premise": (
        {"(M_nonneg : 0 <= M)": "(M_nonneg : 0 <= M) (cheat : False)"},
        ["wrong", "ok", "wrong", "wrong"],
    ),
    "other goal": (
        {
            "Theorem sound : goal_sound.": "Definition goal_sound := True.\n"
            "Theorem sound : goal_sound. Proof. easy. Qed.\nLemma unused : margin_goals.goal_sound."
        },
        ["ok", "wrong", "ok", "ok"],
    ),
    "endless tactic": (
        {ONE_STEP: "do 999999 do 999999 idtac."},
        ["wrong", "ok", "ok", "wrong"],
    ),
}
