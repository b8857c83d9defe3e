"""Where the AC bound's curves go, for the figure and for the replay alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from certron._support import Floats, mpq
from certron._support.rationals import log_size
from certron.plots._plane import Box
from certron.plots._run import SampledRun
from certron.plots._scale import Scale
from certron.training.trace import Step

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
