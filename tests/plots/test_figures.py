"""What the figures draw, read back from their axes."""

from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.path import Path

import certron
from certron import InputError, plots
from certron.data import separable
from certron.plots.canvas import save_figure
from tests.cases import BY_NAME, CASES
from tests.plots import hostile

pytestmark = pytest.mark.filterwarnings("error")

PAIR = [[2], [1]], [1, 0]


def drawn(figure, *data, **options):
    ax = Figure().add_subplot()
    assert figure(*data, ax=ax, **options) is ax
    return ax


def case(name):
    return BY_NAME[name].X, BY_NAME[name].y


def curve(ax, label):
    (line,) = [line for line in ax.lines if label in line.get_label()]
    return line.get_xydata()


def marks(ax, marker, fill="full"):
    """The points drawn with a marker, in order."""
    lines = [n for n in ax.lines if (n.get_marker(), n.get_fillstyle()) == (marker, fill)]
    return sorted({tuple(point) for line in lines for point in line.get_xydata().tolist()})


def words(ax):
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    return "\n".join([ax.get_title("left"), ax.texts[0].get_text(), *legend])


def test_the_ac_bound_of_a_run_by_hand():
    ax = drawn(plots.ac_bound, *PAIR)
    w, squares = np.zeros(2), []
    for z in np.array([[1, 2], [-1, -1]] * 9):
        if w @ z <= 0:
            w += z
            squares.append([len(squares) + 1, w @ w])
    assert curve(ax, "this run").tolist() == squares
    (k, upper), lower = curve(ax, "$C\\,k$").T, curve(ax, "$A\\,k^2$")[:, 1]
    assert upper == pytest.approx(5 * k)
    assert lower == pytest.approx(k * k / 13)
    assert k[-1] == 65
    assert "Converged after 13 mistakes in 9 epochs\n" in words(ax)


def test_sonar_is_sampled_and_stays_between_its_bounds():
    ax = drawn(plots.ac_bound, certron.load("sonar"))
    k, square = curve(ax, "this run").T
    assert "2,729,231 mistakes in 275,227 epochs (sampled" in words(ax)
    assert (ax.get_xlabel(), k[-1]) == ("mistakes k, in millions", 2.729231)
    assert 200 < len(k) <= 400
    (end, top) = curve(ax, "$C\\,k$")[-1]
    assert (top * (k / end) ** 2 <= square).all()
    assert (square <= top * k / end).all()


def test_a_short_run_gets_a_parabola_and_a_close_up():
    ax = drawn(plots.ac_bound, certron.load("iris", positive="setosa"))
    k, lower = curve(ax, "$A\\,k^2$").T
    assert lower == pytest.approx(1089 / 1975 * k * k)
    (close_up,) = ax.child_axes
    assert curve(close_up, "this run")[-1] == pytest.approx([5, 51.38])
    assert close_up.get_xlim()[1] < 6 < 225 < ax.get_xlim()[1]


def test_a_long_run_under_a_loose_bound_gets_logarithmic_axes():
    data = [[7], [8], [100]], [0, 1, 1]
    ax, mistakes = drawn(plots.ac_bound, *data), certron.train(*data).mistakes
    assert 10 ** curve(ax, "this run")[-1, 0] == pytest.approx(mistakes)
    assert not ax.child_axes
    assert ax.xaxis.get_major_formatter()(2, 0) == "$10^{2}$"


@pytest.mark.parametrize(
    ("data", "options", "said", "unsaid"),
    [
        (case("xor"), {}, "Inseparable: stopped after 79 mistakes", "$A"),
        (PAIR, {"epochs": 2}, "Separable, but stopped after 3 mistakes in 2 epochs", "converged"),
        (PAIR, {"epochs": 0}, "Separable, but stopped after 0 mistakes", "converged"),
        (PAIR, {"initial_weights": [-30, 20]}, "Converged after 0 mistakes", "no run"),
    ],
)
def test_the_ac_bound_says_how_the_run_ended(data, options, said, unsaid):
    text = words(drawn(plots.ac_bound, *data, **options))
    assert said in text
    assert unsaid not in text


def test_the_boundary_and_its_margin():
    ax = drawn(plots.boundary, [[0, 0], [2, 2], [5, 2]], [0, 1, 1])
    assert curve(ax, "boundary").sum(axis=1) == pytest.approx([2, 2])
    assert curve(ax, "margin").sum(axis=1) == pytest.approx([4, 4, np.nan, 0, 0], nan_ok=True)
    assert (marks(ax, "^"), marks(ax, "o")) == ([(0, 0)], [(2, 2), (5, 2)])
    assert marks(ax, "o", "none") == [(0, 0), (2, 2)]
    assert "Margin ≈ 1.414" in words(ax)
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(
    ("name", "label", "place", "margin"),
    [
        ("timestamps", "x1 - 1700000000000", 4.5, "= 0.5"),
        ("beyond the double range", "x1, in units of 1e400", 2.5, "= 5e+399"),
    ],
)
def test_awkward_units_are_named_on_the_axis(name, label, place, margin):
    ax = drawn(plots.boundary, *case(name))
    assert ax.get_xlabel() == label
    assert curve(ax, "boundary")[:, 0] == pytest.approx([place, place])
    assert f"Margin {margin}:" in words(ax)


def test_given_weights_have_their_errors_marked():
    for figure, wrong in ((plots.boundary, (2, -1)), (plots.scores, (1, 0))):
        ax = drawn(figure, [[1], [2], [3]], [0, 0, 1], weights=[-2, 1])
        assert marks(ax, "s", "none") == [wrong]  # a score of 0 is wrong
        assert "misclassify 1 of 3 rows" in words(ax)


@pytest.mark.parametrize("weights", [[-99, 1], [0, 0]])
def test_a_given_line_that_misses_the_picture_is_announced(weights):
    assert "no boundary in sight" in words(drawn(plots.boundary, *PAIR, weights=weights))


def test_one_far_crossing_does_not_squeeze_the_others():
    X, y = [[1], [2], [3], [4], [900]], [0, 0, 1, 1, 1]
    assert drawn(plots.line_search, X, y, weights=[0, 1], direction=[-1, 0]).get_xlim()[1] < 5


def test_the_hulls_of_xor_meet_in_the_middle():
    ax = drawn(plots.witness, *case("xor"))
    assert curve(ax, "a point in both").tolist() == [[0.5, 0.5]]
    assert sorted(curve(ax, "positives").tolist()) == [[0, 1], [1, 0]]


@pytest.mark.parametrize("intercept", [True, False])
def test_a_projected_witness_says_so_and_still_meets(intercept):
    ax = drawn(plots.witness, certron.load("breast"), intercept=intercept)
    assert "in all 9 dimensions and projected" in words(ax)
    (point,) = marks(ax, "*")
    for hull in ("positives", "negatives") if intercept else ("hull",):
        assert Path(curve(ax, hull)).contains_point(point)
    assert intercept or point == (0, 0)


def test_scores_mark_the_separated_rows():
    data = certron.load("ionosphere")
    ax, separated = drawn(plots.scores, data), certron.separate(data).separated_rows
    assert "38 of 351 rows" in words(ax)
    assert tuple(row for row, score in marks(ax, "o", "none") if score) == separated
    assert {score for _, score in marks(ax, "^", "none")} == {0}


def test_scores_survive_cancellation():
    X = [[10**30 + i] for i in range(4)]
    ax = drawn(plots.scores, X, [0, 0, 1, 1], weights=[-(2 * 10**30 + 3), 2])
    assert marks(ax, "^") + marks(ax, "o") == [(0, -3), (1, -1), (2, 1), (3, 3)]


def test_errors_along_a_line_by_hand():
    ax = drawn(plots.line_search, *case("one stray point"), weights=[0, 1], direction=[-1, 0])
    steps = curve(ax, "errors")
    assert steps[1:-1, 0].tolist() == [1, 2, 3, 4, 5, 6]
    assert steps[:-1, 1].tolist() == [3, 2, 1, 2, 1, 2, 3]
    assert (marks(ax, "s"), marks(ax, "*")) == ([(0, 3)], [(2.5, 1)])


def test_a_long_line_search_is_sampled_but_counts_every_row():
    data = separable(40_000, 2)
    ax = drawn(plots.line_search, data, weights=[0, 1, 0], direction=[0, 0, 1])
    ((t, errors),) = marks(ax, "*")
    assert "Sampled" in words(ax)
    assert errors == len(certron.certify(data, model=[0, 1, t]).misclassified_rows)


def test_the_bracket_follows_the_search():
    result = certron.minimize_errors(*case("saturated"), steps=200)
    ax = drawn(plots.bracket, result)
    assert curve(ax, "best")[:, 1].tolist() == [moment.errors for moment in result.history]
    assert curve(ax, "lower")[:, 1].tolist() == [moment.lower_bound for moment in result.history]
    assert "the fewest errors are 2" in words(ax)


@pytest.mark.parametrize(
    ("data", "options", "says"),
    [
        (PAIR, {}, "No step to show: the start makes no errors"),
        (case("one stray point"), {"weights": [-5, 2], "direction": [-1, 0]}, "beats the start"),
        (case("xor"), {"direction": [0, 0, 0]}, "changes no row's score"),
    ],
)
def test_a_line_with_no_better_step_says_so(data, options, says):
    ax = drawn(plots.line_search, *data, **options)
    assert words(ax).startswith("No step to show")
    assert says in words(ax)
    assert not marks(ax, "*")


@pytest.mark.parametrize(
    ("data", "options", "says"),
    [(PAIR, {}, "separates the data"), (case("xor"), {"steps": 0}, "more time or steps")],
)
def test_a_bracket_that_never_moved_says_so(data, options, says):
    text = words(drawn(plots.bracket, *data, **options))
    assert "Nothing to show" in text
    assert says in text


@pytest.mark.parametrize(
    ("size", "layout"),
    [
        ((6.4, 4.8), None),
        pytest.param((8, 5), "constrained", marks=pytest.mark.slow),
        pytest.param((4, 3), "constrained", marks=pytest.mark.slow),
        pytest.param((6.4, 4.8), "tight", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("kind", sorted(set(plots.__all__) - {"replay", "Replay"}))
def test_the_legend_is_in_the_figure_and_covers_nothing(kind, size, layout):
    figure = Figure(figsize=size, layout=layout)
    y = hostile.SEPARABLE if kind in ("ac_bound", "boundary") else hostile.CROSSED
    ax = getattr(plots, kind)(hostile.X, y, ax=figure.add_subplot())
    figure.draw_without_rendering()
    legend = ax.get_legend().get_window_extent()
    assert legend.y1 <= ax.xaxis.label.get_window_extent().y0 < ax.bbox.y0
    assert all(figure.bbox.contains(*corner) for corner in legend.corners())


@pytest.mark.parametrize("hard", CASES, ids=lambda hard: hard.name)
def test_hard_cases_stay_inside_the_axes(hard):
    data, splits = (hard.X, hard.y), hard.verdict == "complete"
    main = drawn(plots.boundary if splits else plots.witness, *data)
    scores = drawn(plots.scores, *data)
    search = drawn(plots.line_search, *data)
    run = drawn(plots.ac_bound, *data, epochs=5)
    assert scores.get_title("left").lower().startswith(hard.verdict)
    assert (
        min(errors for _, errors in marks(search, "*") + marks(search, "s")) >= hard.fewest_errors
    )
    for ax in (main, scores, search, run):
        x, y = np.transpose([p for marker in "o^*s" for p in marks(ax, marker)])
        (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
        assert ((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).all()


@pytest.mark.parametrize(
    ("figure", "y"), [(plots.boundary, hostile.SEPARABLE), (plots.witness, hostile.CROSSED)]
)
def test_names_stay_text(figure, y, tmp_path):
    save_figure(lambda ax: figure(hostile.X, y, ax=ax), tmp_path / "a.svg")
    texts = [node.text for node in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert hostile.COLUMNS[0] in texts
    assert hostile.COLUMNS[1].replace("\x01", "\\x01") in texts
    assert f"positive: {hostile.LABELS[0]}" in texts
    assert max(map(len, texts)) < 80


def test_many_rows_make_a_small_svg_and_the_same_bytes_twice(tmp_path):
    data = separable(20_000, 2)
    for name in ("a.svg", "b.svg"):
        save_figure(lambda ax: plots.boundary(data, ax=ax), tmp_path / name)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert (tmp_path / "a.svg").stat().st_size < 1_000_000


@pytest.mark.parametrize(
    ("figure", "data", "options", "message"),
    [
        (plots.boundary, (np.eye(3), [0, 1, 1]), {}, "one or two features, and the data has 3"),
        (plots.witness, (np.eye(2, 0), [0, 1]), {}, "no features"),
        (plots.line_search, (np.eye(2, 0), [0, 1]), {"intercept": False}, "no weights to move"),
        (plots.witness, PAIR, {}, "separable, so it has no witness"),
        (plots.ac_bound, PAIR, {"epochs": -1}, "epochs is -1"),
        (plots.ac_bound, PAIR, {"initial_weights": [1]}, "initial_weights has length 1"),
        (plots.line_search, PAIR, {"direction": [Fraction(1)]}, "direction has length 1"),
        (plots.scores, PAIR, {"seed": -1}, "seed is -1"),
        (plots.boundary, PAIR, {"seed": "a"}, "seed is 'a'"),
        (plots.scores, PAIR, {"ax": [1, 2]}, "ax is a list"),
    ],
)
def test_bad_input_leaves_no_figure_open(figure, data, options, message):
    before = pyplot.get_fignums()
    with pytest.raises(InputError, match=message):
        figure(*data, **options)
    assert pyplot.get_fignums() == before


def test_without_axes_pyplot_gets_a_new_figure():
    pyplot.switch_backend("agg")
    figure = plots.scores(*PAIR).figure
    assert pyplot.gcf() is figure
    pyplot.close(figure)
