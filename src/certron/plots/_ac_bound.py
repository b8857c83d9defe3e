"""Figure 2 of Murphy, Gray and Stewart (2017), from a real run. The replay shows its chart too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from certron._support import Floats, about, mpq
from certron._support.rationals import log_size
from certron.data.convert import as_dataset
from certron.plots import canvas as draw
from certron.plots._plane import Box, Scale
from certron.plots._run import SampledRun, run_of
from certron.training.trace import Step

_SAMPLES = 400
_POINTS = 60  # on a parabola


@dataclass(frozen=True, eq=False)
class Chart:
    """Points (k, squared length). On a logarithmic chart, each is given by its logarithms."""

    logarithmic: bool
    whole: bool  # whether only whole numbers make sense as ticks along k
    labels: tuple[str, str]
    box: Box
    upper: Floats
    lower: Floats  # at the same k, and along the bottom if there is no separator
    path: Floats  # one point for each step

    @classmethod
    def of(cls, run: SampledRun, steps: Sequence[Step]) -> "Chart":
        C = run.positive_C
        end = C / run.A if run.A else mpq(max(1, run.mistakes))
        ks, distances = [mpq(s.k) for s in steps], [run.distance(s.after) for s in steps]
        labels, whole = ("mistakes k", "squared length"), True
        if run.is_logarithmic:
            x = np.array([0, log_size(end)])
            upper, lower = log_size(C) + x, log_size(run.A) + 2 * x if run.A else np.full(2, np.inf)
            # A length of 0 has no logarithm, and is drawn on the bottom edge.
            logs = np.array([log_size(d) if d else np.inf for d in distances])
            low = min(upper[0], lower[0], logs.min())
            room = (upper[1] - low) * 0.06
            lower[np.isinf(lower)] = logs[np.isinf(logs)] = low - room
            path = np.column_stack([[log_size(k) for k in ks], logs])
            box = (-0.02 * x[1], 1.06 * x[1], low - room, upper[1] + room)
        else:
            across, up = (Scale.covering(mpq(0), top, shift=False) for top in (end, C * end))
            grid = [end * i / _POINTS for i in range(_POINTS + 1)]
            x, upper = across.place(grid), up.place([C * k for k in grid])
            lower = up.place([run.A * k * k for k in grid])
            path = np.column_stack([across.place(ks), up.place(distances)])
            labels = across.label(labels[0]), up.label(labels[1])
            box, whole = (0, 1.06 * x[-1], 0, 1.06 * upper[-1]), not across.power
        curves = np.column_stack([x, upper]), np.column_stack([x, lower])
        return cls(run.is_logarithmic, whole, labels, box, *curves, path)


def ac_bound(
    X: object,
    y: object = None,
    *,
    epochs: int | None = None,
    initial_weights: Iterable[object] | None = None,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Run the perceptron, and draw |w_k - w_0|² between A k² and C k over its mistakes k.

    The two curves cross at k = C / A, so the run must end by then. Inseparable data has no A.
    Without `epochs`, a run that does not converge is stopped after about a second's work, or
    after 20 epochs if it never can.
    """
    draw.require_matplotlib(ax)
    run = run_of(as_dataset(X, y, positive), bool(intercept), epochs, initial_weights)
    steps = run.steps(_SAMPLES)
    chart = Chart.of(run, steps)
    title = "The AC bound: why the perceptron must stop"
    if run.separator is None:
        title = "No separator, no lower bound: the run never ends"
    sampled = f" (sampled at {len(steps)} points)" * (len(steps) < run.mistakes)
    ax = draw.canvas(ax, title, run.ending + sampled, chart.labels)
    _draw_bounds(ax, run, chart)
    marker = "o" if len(steps) <= 40 else ""
    label = "$|w_k - w_0|^2$, this run"
    ax.plot(*chart.path.T, color=draw.INK, linewidth=1.8, marker=marker, markersize=4, label=label)
    if run.converged and steps:
        label = f"converged, k = {run.mistakes:,}"
        ax.plot(*chart.path[-1], "*", color=draw.INK, markersize=15, label=label)
    ax.set(xlim=chart.box[:2], ylim=chart.box[2:])
    draw.whole_ticks(ax, x=chart.whole, y=chart.logarithmic or chart.box[3] > 5)
    if chart.logarithmic:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(lambda power, _: f"$10^{{{round(power)}}}$")
    draw.legend_of_formulas(ax, "lower right" if chart.logarithmic and run.A else "upper left")
    return ax


def _draw_bounds(ax: draw.Axes, run: SampledRun, chart: Chart) -> None:
    (x, upper), lower = chart.upper.T, chart.lower[:, 1]
    ax.fill_between(x, lower, upper, color=draw.GREY, alpha=0.09, linewidth=0)
    label = f"$C\\,k$, with $C$ {about(run.C)}" if run.C > 0 else "$C\\,k$, with $C$ taken as 1"
    ax.plot(x, upper, "--", color=draw.ORANGE, linewidth=2.4, label=label)
    if run.bound is not None:
        label = f"$A\\,k^2$, with $A$ {about(run.A)}"
        ax.plot(x, lower, "-.", color=draw.BLUE, linewidth=2.4, label=label)
    if run.bound:
        label = f"no run passes $\\lfloor C/A \\rfloor$ {about(mpq(run.bound))}"
        ax.plot([x[-1]] * 2, [chart.box[2], upper[-1]], ":", color=draw.GREY, label=label)
