"""Figure 2 of Murphy, Gray and Stewart (2017), from a real run. The replay shows its chart too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from certron._design.reading import as_dataset
from certron._support import Floats, about, mpq
from certron._support.rationals import log_size
from certron.plots import canvas as draw
from certron.plots._plane import Box, Scale
from certron.plots._run import SHORT, SampledRun, run_of
from certron.training.trace import Step

_SAMPLES = 400
_POINTS = 60  # on a parabola
_CORNER = 4  # a short run that gets less than 1 / _CORNER of the way to C / A gets a close-up
_LABELS = "mistakes k", "squared length"
ChartPoints: TypeAlias = Sequence[tuple[mpq, mpq]]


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
    close_up: "Chart | None" = None  # of a run that fills only a corner
    title: str = ""  # of a close-up, which has no room for labels

    @classmethod
    def of(cls, run: SampledRun, steps: Sequence[Step]) -> "Chart":
        end = run.positive_C / run.A if run.A else mpq(max(1, run.mistakes))
        points = [(mpq(step.k), run.distance(step.after)) for step in steps]
        if run.is_logarithmic:
            return cls._logarithmic(run, points, end)
        whole = cls._linear(run, points, end, run.positive_C * end)
        if not 0 < run.mistakes <= SHORT or end <= _CORNER * run.mistakes:
            return whole
        top = max(distance for _, distance in points) * 5 / 4
        near = cls._linear(run, points, mpq(run.mistakes * 21, 20), top)
        title = near.labels[1].replace(_LABELS[1], "the run, close up")
        return replace(whole, close_up=replace(near, title=title))

    @classmethod
    def _linear(cls, run: SampledRun, points: ChartPoints, end: mpq, top: mpq) -> "Chart":
        C, ceiling = run.positive_C, 2 * top  # out of sight, the line goes no higher
        across, up = (Scale.covering(mpq(0), most, shift=False) for most in (end, top))
        grid = sorted({end * i / _POINTS for i in range(_POINTS + 1)} | {min(end, ceiling / C)})
        x = across.place(grid)
        upper = np.column_stack([x, up.place([min(C * k, ceiling) for k in grid])])
        lower = np.column_stack([x, up.place([run.A * k * k for k in grid])])
        ks, distances = [k for k, _ in points], [distance for _, distance in points]
        path = np.column_stack([across.place(ks), up.place(distances)])
        labels = across.label(_LABELS[0]), up.label(_LABELS[1])
        box = (0, 1.06 * x[-1], 0, 1.06 * up.place([top])[0])
        return cls(False, not across.power, labels, box, upper, lower, path)

    @classmethod
    def _logarithmic(cls, run: SampledRun, points: ChartPoints, end: mpq) -> "Chart":
        x = np.array([0, log_size(end)])
        upper = log_size(run.positive_C) + x
        lower = log_size(run.A) + 2 * x if run.A else np.full(2, np.inf)
        # A length of 0 has no logarithm, and is drawn on the bottom edge.
        logs = np.array([log_size(distance) if distance else np.inf for _, distance in points])
        low = min(upper[0], lower[0], logs.min())
        room = (upper[1] - low) * 0.06
        lower[np.isinf(lower)] = logs[np.isinf(logs)] = low - room
        path = np.column_stack([[log_size(k) for k, _ in points], logs])
        box = (-0.02 * x[1], 1.06 * x[1], low - room, upper[1] + room)
        curves = np.column_stack([x, upper]), np.column_stack([x, lower])
        return cls(True, True, _LABELS, box, *curves, path)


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
    _draw_chart(ax, run, chart)
    if run.bound:
        end, top = chart.upper[-1]
        label = f"no run passes $\\lfloor C/A \\rfloor$ {about(mpq(run.bound))}"
        ax.plot([end, end], [chart.box[2], top], ":", color=draw.GREY, label=label)
    if chart.close_up is not None:
        inset = ax.inset_axes((0.1, 0.56, 0.34, 0.37))  # above the line C k, where nothing is
        _draw_chart(inset, run, chart.close_up)
        size = 0.85 * float(ax.texts[0].get_fontsize())
        inset.set_title(chart.close_up.title, fontsize=size, color=draw.GREY, pad=3)
        inset.tick_params(labelsize=size, length=2, pad=2)
    draw.legend(ax, formulas=True)
    return ax


def _draw_chart(ax: draw.Axes, run: SampledRun, chart: Chart) -> None:
    _draw_bounds(ax, run, chart)
    dots = len(chart.path) <= 40
    label = "$|w_k - w_0|^2$, this run"
    ax.plot(*chart.path.T, "o-" if dots else "-", color=draw.INK, lw=1.8, markersize=4, label=label)
    if run.converged and run.mistakes:
        label = f"converged, k = {run.mistakes:,}"
        ax.plot(*chart.path[-1], "*", color=draw.INK, markersize=15, label=label, clip_on=False)
    ax.set(xlim=chart.box[:2], ylim=chart.box[2:])
    draw.whole_ticks(ax, x=chart.whole, y=chart.logarithmic or chart.box[3] > 5)
    if chart.logarithmic:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(lambda power, _: f"$10^{{{round(power)}}}$")


def _draw_bounds(ax: draw.Axes, run: SampledRun, chart: Chart) -> None:
    (x, upper), lower = chart.upper.T, chart.lower[:, 1]
    ax.fill_between(x, lower, upper, color=draw.GREY, alpha=0.09, linewidth=0)
    label = f"$C\\,k$, with $C$ {about(run.C)}" if run.C > 0 else "$C\\,k$, with $C$ taken as 1"
    ax.plot(x, upper, "--", color=draw.ORANGE, linewidth=2.4, label=label)
    if run.bound is not None:
        label = f"$A\\,k^2$, with $A$ {about(run.A)}"
        ax.plot(x, lower, "-.", color=draw.BLUE, linewidth=2.4, label=label)
