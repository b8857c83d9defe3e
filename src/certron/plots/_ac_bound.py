"""Figure 2 of Murphy, Gray and Stewart (2017), from a real run."""

from collections.abc import Iterable

from certron._support import mpq
from certron._support.number_text import about
from certron.data.convert import as_dataset
from certron.plots import _canvas as draw
from certron.plots._chart import Chart
from certron.plots._run import SampledRun, run_of

_SAMPLES = 400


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
