"""The update w + z as arrows, in a plane of the weights' space.

The map to that plane is linear, so the arrows add up as the vectors do.
"""

from collections.abc import Sequence

import numpy as np

from certron._support import Floats, Vector, mpq
from certron._support.rationals import largest_size, scale_to_doubles
from certron.plots._plane import Scale, box_around, principal_direction, with_square_units
from certron.plots._run import SampledRun
from certron.training.trace import Step


def arrows(run: SampledRun, steps: Sequence[Step], terms: Sequence[str]) -> dict[str, object]:
    """As JSON. For each frame, `before` and `after` have w without and with that step's z."""
    vectors = [run.initial, *(s.after for s in steps), run.initial, *(s.before for s in steps)]
    scale = Scale.covering(mpq(0), max(map(largest_size, vectors)), shift=False)
    weights = np.array([scale.place(vector) for vector in vectors])
    axes, labels, note = _plane(run, weights, terms)
    points = weights @ axes
    after, before = np.split(points, 2)
    reach = np.abs(points).max() or 1.0
    box = box_around(np.vstack([points, np.full(2, reach / 8), np.full(2, -reach / 8)]), share=0.16)
    return {
        "box": with_square_units(box),
        "labels": [scale.label(label) if label else "" for label in labels],
        "note": note,
        "after": after.tolist(),
        "before": before.tolist(),
        "separator": None if run.separator is None else (_unit(run.separator) @ axes).tolist(),
    }


def _plane(
    run: SampledRun, weights: Floats, terms: Sequence[str]
) -> tuple[Floats, tuple[str, str], str]:
    """Two directions as columns, their names, and a remark on what the picture leaves out."""
    width, intercept = run.rows.width, run.rows.intercept
    names = [term if term == "bias" else f"weight of {term}" for term in terms]
    if width <= 2:
        names = [*names, "", ""]
        return np.eye(width, 2), (names[0], names[1]), ""
    if width == 3 and intercept:
        return np.eye(3)[:, 1:], (names[1], names[2]), "The bias is left out"
    first = _ahead(weights) if run.separator is None else _unit(run.separator)
    second = _ahead(weights - np.outer(weights @ first, first))
    second -= (second @ first) * first  # in case the run has no second direction
    along = "the run's main direction" if run.separator is None else "along a separator"
    return np.column_stack([first, second]), (along, "across it"), f"{width:,} weights, projected"


def _unit(vector: Vector) -> Floats:
    doubles = scale_to_doubles(vector)
    return np.asarray(doubles / np.linalg.norm(doubles))


def _ahead(weights: Floats) -> Floats:
    """The principal direction, signed so that most of the weights lie ahead."""
    direction = principal_direction(weights)
    return direction if (weights @ direction).sum() >= 0 else -direction
