"""A centre and a unit for each column, so that doubles can see the data."""

from dataclasses import dataclass, replace
from math import log10

import numpy as np

from certron.data._approximate import magnitude
from certron.data._examples import Examples
from certron.data._matrix import Floats, Indices, Matrix, to_float
from certron.separation._algebra import Sparse
from certron.verified.gmp import mpq
from certron.verified.number import rational

SAMPLE = 255  # rows that choose the centres and units
NOISE = 1e-13  # what the searches treat as zero, unless the cells themselves are less accurate
FAR = 1e6  # a column this many units from 0 loses too many digits if centred in doubles


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates z'[j] = (z[j] - centres[j] · z[anchor]) / units[j], with the bias counted in j.

    The anchor is the bias or a constant column. Without one, all centres are 0. In doubles, the
    features of z' are label · (cells - shift) · stretch.
    """

    anchor: int | None
    centres: list[mpq]
    units: list[mpq]
    cells: Floats
    shift: Floats
    stretch: Floats
    noise: float

    def axes(self) -> list[Sparse]:
        """The weights that score z'[j], for each j."""
        axes = [{j: 1 / unit} for j, unit in enumerate(self.units)]
        for axis, centre, unit in zip(axes, self.centres, self.units, strict=True):
            if centre and self.anchor is not None:
                axis[self.anchor] = -centre / unit
        return axes

    def locate(self, weights: Sparse) -> Sparse:
        """The combination of the axes that gives these weights."""
        located = {j: weight * self.units[j] for j, weight in weights.items()}
        if self.anchor is not None:
            moved = sum((weight * self.centres[j] for j, weight in weights.items()), mpq(0))
            located[self.anchor] = located.get(self.anchor, 0) + moved * self.units[self.anchor]
        return located

    def take(self, rows: Examples, part: Examples, chosen: Indices) -> "Frame":
        """The frame of `part`, which holds the chosen rows of `rows`."""
        shared = self.cells is rows.matrix.floats
        return replace(self, cells=part.matrix.floats if shared else self.cells[chosen])


def spaced(total: int, count: int) -> Indices:
    """About `count` of `total` rows, scattered so that neither order nor a period misleads."""
    if total <= count:
        return np.arange(total)
    return np.unique((np.arange(count) * 0.6180339887498949 % 1 * total).astype(np.intp))


def constant_columns(matrix: Matrix) -> dict[int, mpq]:
    """The columns that hold one value, and that value."""
    sample = matrix.floats[spaced(matrix.shape[0], SAMPLE)]
    found = {}
    for j in np.flatnonzero((sample == sample[0]).all(axis=0)).tolist():
        if (matrix.floats[:, j] == sample[0, j]).all():
            values = set(matrix.column(j)) if j in matrix.exact else {rational(sample[0, j])}
            if len(values) == 1:
                found[j] = values.pop()
    return found


def frame_of(rows: Examples) -> Frame:
    """Powers of ten for units and rounded medians for centres, so that weights stay short."""
    matrix, bias = rows.matrix, int(rows.intercept)
    constants = constant_columns(matrix)
    anchor = 0 if bias else next((j for j, value in constants.items() if value), None)
    level = mpq(1) if bias or anchor is None else constants[anchor]
    middles, spreads = _middles_and_spreads(matrix.floats, anchor is not None)
    cells, shift, stretch = matrix.floats, np.zeros(len(middles)), np.zeros(len(middles))
    centres, units, noise = [mpq(0)] * rows.width, [mpq(1)] * rows.width, NOISE
    for j, (middle, spread) in enumerate(zip(middles.tolist(), spreads.tolist(), strict=True)):
        if j in constants:
            centre, unit = constants[j], mpq(1)
            if not bias and j == anchor:
                centre, unit = mpq(0), level
        elif 1e-100 < spread < 1e100 and abs(middle) < FAR * spread:
            unit = mpq(10) ** round(log10(spread))
            stretch[j] = 1 / float(unit)
            centre = round(middle * float(stretch[j])) * unit
            shift[j], noise = float(centre), max(noise, 1e-15 * abs(middle) / spread)
        else:
            cells = cells.copy() if cells is matrix.floats else cells
            centre, unit, cells[:, j] = _centre_exactly(matrix, j, anchor is not None)
            stretch[j] = 1
        centres[j + bias], units[j + bias] = centre / level, unit
    if not np.isfinite(cells[:, list(matrix.exact)]).all():
        cells = np.nan_to_num(cells, posinf=1e200, neginf=-1e200)
    return Frame(anchor, centres, units, cells, shift, stretch, noise)


def _middles_and_spreads(cells: Floats, centred: bool) -> tuple[Floats, Floats]:
    """Each column's median, and the median of its non-zero distances from that."""
    sample = np.sort(cells[spaced(len(cells), SAMPLE)], axis=0)
    middles = sample[len(sample) // 2] if centred else np.zeros(cells.shape[1])
    distances = np.sort(np.abs(sample - middles), axis=0)
    zeros = (distances == 0).sum(axis=0)
    spreads = distances[(zeros + len(sample) - 1) // 2, np.arange(cells.shape[1])]
    for j in np.flatnonzero(spreads == 0):
        spreads[j] = np.abs(cells[:, j] - middles[j]).max()
    return middles, spreads


def _centre_exactly(matrix: Matrix, j: int, centred: bool) -> tuple[mpq, mpq, Floats]:
    """The centre, the unit and the new cells of a column that is not constant."""
    if centred and (decimals := matrix.select([j]).decimals()):
        integers, places = decimals[0][:, 0], decimals[1]
        middle = int(np.median(integers))
        power = round(log10(np.median(np.abs(integers - middle)[integers != middle])))
        cells = (integers - middle) / 10.0**power
        return mpq(middle, 10**places), mpq(10) ** (power - places), cells
    column = matrix.column(j)
    centre = sorted(column)[len(column) // 2] if centred else mpq(0)
    distances = sorted(abs(x - centre) for x in column if x != centre)
    unit = mpq(10) ** magnitude(3 * distances[(len(distances) - 1) // 2])
    centre = round(centre / unit) * unit
    return centre, unit, np.clip([to_float((x - centre) / unit) for x in column], -1e200, 1e200)
