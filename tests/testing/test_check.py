"""The suite as a student meets it: with code that is plain, unfinished or plainly broken."""

import random
import runpy
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from certron import plots, verified
from certron.testing import Problem, _candidate, _check, check_bounds, check_learner
from certron.verified.errors import InputError
from proofs.gallery import bounds, learners
from proofs.gallery.loop import Learner
from tests.shared import ROOT

RIGHT = Learner()
PLAIN_PYTHON = runpy.run_path(str(ROOT / "docs/course/solutions/chapter_1.py"))["perceptron"]


@pytest.fixture
def few_cases(monkeypatch):
    monkeypatch.setattr(_check, "_EXAMPLES", 15)


def paste(code, **functions):
    """The value of the last line, after running the others."""
    *setup, last = code.splitlines()
    exec("\n".join(setup), functions)
    return eval(last, functions), functions


def with_fractions(E, T, w):
    return PLAIN_PYTHON(E, T, [Fraction(a) for a in w])


def with_arrays(E, T, w):
    weights = RIGHT.perceptron(E, T, w)
    return None if weights is None else np.array(weights, dtype=object)


class GloballyShuffled(Learner):
    def order(self, T, epoch):
        return random.sample(T, len(T))


@pytest.mark.usefixtures("few_cases")
@pytest.mark.parametrize("learner", [with_fractions, with_arrays])
def test_correct_code_in_other_number_types_passes(learner):
    report = check_learner(learner)
    assert report, str(report)
    assert set(report.met) == {"soundness", "perceptron_converges"}
    assert "give an MCE as well" in str(report)


@pytest.mark.usefixtures("few_cases")
def test_a_trace_may_be_a_generator_of_lists_with_signs_for_labels():
    def MCE(E, T, w):
        return ([list(x), 1 if label else -1] for x, label in RIGHT.MCE(E, T, w))

    assert check_learner(RIGHT.perceptron, MCE)


@pytest.mark.usefixtures("few_cases")
def test_a_global_shuffle_passes_and_the_generator_is_left_as_it_was():
    before = random.getstate()
    assert check_learner(GloballyShuffled().perceptron, GloballyShuffled().MCE)
    assert random.getstate() == before


def test_floats_are_judged_by_the_lemmas_with_a_note():
    def in_floats(E, T, w):
        weights = learners.FloatArithmetic().perceptron(E, T, w)
        return None if weights is None else [float(a) for a in weights]

    report = check_learner(in_floats)
    assert list(report.broken) == ["soundness"]
    assert "hold floats" in str(report)


def crashes_without_rows(E, T, w):
    return RIGHT.perceptron(E, T, w[: len(T[0][0]) + 1])


@pytest.mark.parametrize(
    ("learner", "says"),
    [
        (crashes_without_rows, "raised IndexError"),
        (crashes_without_rows, "of test_check.py: return RIGHT.perceptron"),
        (lambda T, w: w, "takes 2 positional arguments"),
        (lambda E, T, w: sys.exit(), "raised SystemExit"),
        (lambda E, T, w: w[1:], "a vector of length 2, the bias first"),
        (lambda E, T, w: False, "None means out of fuel"),
        (lambda E, T, w: (w, 3), "is not a finite number"),
        (lambda E, T, w: [float("nan")] * len(w), "nan is not a finite number"),
    ],
)
def test_a_malformed_learner_gets_a_report(learner, says):
    report = check_learner(learner)
    assert not report
    assert says in report.broken["well_formed"].reason


@pytest.mark.parametrize("MCE", [lambda E, T, w: None, lambda E, T, w: [0, 1]])
def test_a_malformed_trace_gets_a_report(MCE):
    assert "(x, label)" in check_learner(RIGHT.perceptron, MCE).broken["well_formed"].reason


@pytest.mark.parametrize("rows", [2, 3], ids=["a case by hand", "a generated case"])
@pytest.mark.slow
def test_a_learner_that_never_returns_gets_a_report(monkeypatch, rows):
    def spins(E, T, w):
        if len(T) >= rows:
            monkeypatch.setattr(_candidate, "PATIENCE", 0.05)
            while True:
                pass
        return RIGHT.perceptron(E, T, w)

    report = check_learner(spins, only=["soundness"])
    assert "does it stop after E epochs?" in report.broken["well_formed"].reason


def test_answers_that_vary_are_not_blamed_on_a_lemma():
    calls = iter(range(1, 10**6))
    report = check_learner(lambda E, T, w: [-next(calls)] * len(w))
    assert list(report.broken) == ["well_formed"]
    assert "keep no state between calls" in str(report)


def test_a_generated_counterexample_is_shrunk_seeded_and_ready_to_paste():
    def sees_two_rows(E, T, w):
        return RIGHT.perceptron(E, T[:2], w)

    found, again = (
        check_learner(sees_two_rows, only=["soundness"]).broken["soundness"] for _ in range(2)
    )
    assert found == again
    assert len(found.problem.T) == 3
    weights, names = paste(found.code, sees_two_rows=sees_two_rows)
    assert not verified.correctly_classified(names["T"], weights)


def test_code_for_a_learner_in_fractions_is_in_fractions():
    def one_short(E, T, w):
        return with_fractions(E - 1, T, w)

    code = check_learner(one_short, only="within_fuel").broken["within_fuel"].code
    assert "Fraction(0, 1)" in code
    assert paste(code.rpartition("\n")[0], one_short=one_short)[0] is None


@pytest.mark.parametrize("fault", [lambda w: w, lambda w: 1 / 0], ids=["unsound", "a crash"])
def test_a_counterexample_has_one_feature_where_one_will_do(fault):
    def fails_on_three_rows(E, T, w):
        return fault(w) if len(T) >= 3 else RIGHT.perceptron(E, T, w)

    (found,) = check_learner(fails_on_three_rows, only="soundness").broken.values()
    assert [len(x) for x, _ in found.problem.T] == [1, 1, 1]


def test_a_counterexample_keeps_the_features_that_it_needs():
    def fails_on_two_features(E, T, w):
        return w if len(w) > 2 else RIGHT.perceptron(E, T, w)

    found = check_learner(fails_on_two_features, only="soundness").broken["soundness"]
    assert [len(x) for x, _ in found.problem.T] == [2]


@pytest.mark.parametrize("label", [True, False])
def test_a_counterexample_of_one_class_can_be_drawn(label):
    problem = Problem(verified.training_set([["1/3"]], [label]), verified.qvec([0, 0]), None)
    data = problem.dataset()
    assert (data.rows(), data.labels()) == ([problem.T[0][0]], [1 if label else -1])
    ax = plots.boundary(data, weights=problem.w0, ax=Figure().add_subplot())
    assert ax.texts[0].get_text() == "The given weights misclassify 1 of 1 row"
    page = plots.replay(data, initial_weights=problem.w0)
    assert page.summary == "Converged after 1 mistake in 2 epochs."


def test_a_failed_assert_reads_well_in_pytest(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)  # it may name options of our own
    (tmp_path / "test_mine.py").write_text(
        "from certron.testing import check_learner\n"
        "def lazy(E, T, w): return w\n"
        "def test_lazy(): assert check_learner(lazy)\n"
    )
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--color=no"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    reason = "Here the weights (0, 0) are wrong on the example ((0,), True)"
    assert f"assert <Broken: soundness. {reason}>\n" in printed
    assert f"\n{check_learner(lambda E, T, w: w)}\n".replace("  perceptron(", "  lazy(") in printed
    assert "\\n" not in printed


def test_code_for_a_bound_names_the_separator():
    wrong = bounds.clean_epoch_not_counted
    code = check_bounds(sufficient_fuel=wrong).broken["perceptron_converges"].code
    fuel, names = paste(code, clean_epoch_not_counted=wrong)
    assert verified.perceptron(fuel, names["T"], names["w0"]) is None


@pytest.mark.usefixtures("few_cases")
def test_a_looser_bound_passes():
    report = check_bounds(upper_constant=lambda T, w: verified.upper_constant(T, w) + 1)
    assert report
    assert list(report.met) == ["AC_upper_bound"]


def test_deep_tries_more_and_larger_cases(monkeypatch):
    monkeypatch.setattr(_check, "_EXAMPLES", 4)
    sizes = []
    report = check_learner(lambda E, T, w: sizes.append(len(T)), only="soundness", deep=True)
    assert report.cases > 120
    assert max(sizes) > 8


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({}, "nothing to test"),
        ({"perceptron": (0, 0)}, "without calling it"),
        ({"averaged_perceptron": verified.averaged_perceptron}, "give perceptron too"),
        ({"perceptron": RIGHT.perceptron, "only": ["AC_upper_bound"]}, "choose from soundness"),
    ],
)
def test_bad_usage_is_an_input_error(arguments, says):
    with pytest.raises(InputError, match=says):
        check_learner(**arguments)


@pytest.mark.usefixtures("few_cases")
def test_a_numpy_seed_is_that_integer():
    def cases_for(seed):
        seen = []
        assert check_learner(lambda E, T, w: seen.append(T), only="soundness", seed=seed)
        return seen

    assert cases_for(np.int64(3)) == cases_for(3) != cases_for(4)


@pytest.mark.usefixtures("few_cases")
@settings(max_examples=2)
@given(st.integers(0, 9))
def test_it_works_inside_the_callers_given(seed):
    assert check_learner(RIGHT.perceptron, only="soundness", seed=seed).cases > 15
    assert check_bounds(normsq=verified.normsq, seed=seed)


def test_no_folder_is_left_and_the_callers_own_stays_in_its_place(tmp_path):
    (tmp_path / "mine.py").write_text("def gives_up(E, T, w):\n    return None\n")
    script = """
import os, mine, certron.testing as t, certron.verified as v, hypothesis.configuration as c
t._check._EXAMPLES = 15
assert t.check_learner(mine.gives_up, only="soundness") and t.check_bounds(normsq=v.normsq)
assert os.listdir() == ["mine.py"], os.listdir()
home = c.storage_directory()
assert str(getattr(home, "path", home)) == os.path.abspath(".hypothesis")
"""
    run = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
