"""Three ways for the compiled tier to find the next mistake, and what each costs.

Costs are counted in *ticks*, about a nanosecond each. They choose the scan and meter the budget,
and never touch an update.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from certron._support import blocks
from certron.training import _loops
from certron.training._gram_scan import BATCH, CEILING, GRAM_LIMIT, LOOK_COST, Tables, scan_by_gram
from certron.training._ledger import Ledger
from certron.training._loops import LoopState, Pause
from certron.training._simd import LANES, WINDOW, Shorts

T = TypeVar("T", bound=np.generic)

MAX_WIDTH = 2**17  # beyond it, rounding outgrows the room that the integer scans leave for it
MAX_GRAM_ROWS = 1024
MAX_GRAM_PRODUCTS = 2**31  # building the matrix cannot be interrupted
_CACHED_CELLS = 2**21  # larger tables come from main memory


class Scan(ABC):
    """Prices are per visit, per mistake, and per look at a row in doubles."""

    setup: float
    per_visit: float
    per_mistake: float
    per_look: float

    def __init__(self, state: LoopState) -> None:
        self.state = state
        self.n, self.width = len(state.flips), len(state.weights)
        self.spare_looks = 0.0  # per visit, beyond one for each mistake, when last used

    @abstractmethod
    def run(self, ledger: Ledger, stop: int, allowed: int) -> Pause:
        """Go on until `stop`, a doubt, a clean pass, or `allowed` looks and mistakes."""

    def dearest_step(self) -> float:
        """The most ticks that one unit of `allowed` can take."""
        return self.per_mistake + self.per_look

    def price(self, mistake_rate: float) -> float:
        """The ticks that a visit is expected to take."""
        return self.per_visit + mistake_rate * self.per_mistake + self.spare_looks * self.per_look


class PlainScan(Scan):
    """Look at every row."""

    def __init__(self, state: LoopState) -> None:
        super().__init__(state)
        self.setup = self.per_look = 0
        self.per_visit = 20 + self.width * (0.35 if state.cells.size < _CACHED_CELLS else 0.6)
        self.per_mistake = 35 + 0.4 * self.width

    def run(self, ledger: Ledger, stop: int, allowed: int) -> Pause:
        none = np.empty((0, LANES), np.int16)
        return _loops.stream(self.state, none, none, ledger.visit, ledger.last, stop, allowed)


class CodedScan(Scan):
    """Clear most rows by a copy in 16 bits, which is a quarter of the size."""

    def __init__(self, state: LoopState) -> None:
        super().__init__(state)
        large = state.cells.size >= _CACHED_CELLS
        self.setup = 50_000 + self.n * (10 + self.width)
        self.per_visit = 3.5 + self.width * (0.13 if large else 0.06)
        self.per_look = (100 + self.width) if large else (35 + 0.35 * self.width)
        self.per_mistake = self.per_look + 50 + self.width

    @cached_property
    def codes(self) -> tuple[Shorts, Shorts]:
        codes = _padded(self.n, self.width, np.int16)
        for rows in blocks(self.n, self.width // 16):
            _loops.encode_rows(self.state, codes, rows.start, rows.stop)
        return codes, _padded(1, self.width, np.int16)

    def run(self, ledger: Ledger, stop: int, allowed: int) -> Pause:
        limits = ledger.visit, ledger.last, stop, allowed
        visit, mistakes, looks, doubt = _loops.stream(self.state, *self.codes, *limits)
        return visit, mistakes, looks - mistakes, doubt


class GramScan(Scan):
    """Store all the margins. A mistake moves them by its row of the Gram matrix."""

    def __init__(self, state: LoopState) -> None:
        super().__init__(state)
        cells = self.n * self.width
        self.setup = 100_000 + 5 * cells + self.n**2 * (3 + 0.05 * self.width)
        self.per_visit = 0.1 + 2 / self.n
        self.per_mistake = 10 + 0.06 * self.n + (0.3 * cells + 5 * self.n) / BATCH
        self.per_look = 40 + self.n + 0.4 * self.width * min(self.n, 40)

    @cached_property
    def tables(self) -> Tables:
        """Row i is scaled by GRAM_LIMIT / (|z_i| max |z|), so Cauchy-Schwarz bounds each entry."""
        state = self.state
        z, scaled = (_padded(self.n, self.width, np.float64) for _ in range(2))
        z[:, : self.width - 1], z[:, self.width - 1] = state.cells, state.lead
        z *= state.flips[:, None]
        lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", z, z)), 2.0**-200)
        reach = GRAM_LIMIT / float(lengths.max())
        np.multiply(z, (reach / lengths)[:, None], out=scaled)
        gram = _padded(self.n + 1, self.n, np.int32)
        margins = _padded(1, self.n + WINDOW, np.int32)
        gram[:-1, : self.n] = np.rint(z @ scaled.T)
        margins[:] = CEILING * 3 // 2  # the padding is never low
        pending, scratch = np.zeros(self.n, np.int64), _padded(1, self.width, np.float64)[0]
        largest, anchors = np.abs(z).max(axis=0), np.zeros(self.n, np.int32)
        return Tables(z, largest, scaled, reach, gram, margins, anchors, pending, scratch)

    def dearest_step(self) -> float:
        return self.per_mistake + self.per_look / LOOK_COST

    def run(self, ledger: Ledger, stop: int, allowed: int) -> Pause:
        return scan_by_gram(self.state, self.tables, ledger.visit, ledger.last, stop, allowed)


def scans_for(state: LoopState) -> list[Scan]:
    """The scans whose bounds hold on this table, the plain one first."""
    n, width = len(state.flips), len(state.weights)
    if width > MAX_WIDTH:
        return [PlainScan(state)]
    few = n <= MAX_GRAM_ROWS and n * n * width <= MAX_GRAM_PRODUCTS
    if few and np.abs(state.cells).max(initial=0) < 2.0**200:
        return [PlainScan(state), CodedScan(state), GramScan(state)]
    return [PlainScan(state), CodedScan(state)]


def _padded(rows: int, columns: int, kind: type[T]) -> NDArray[T]:
    """A table of zeros that starts on a cache line, with whole groups of LANES in each row."""
    columns += -columns % LANES
    space = np.zeros(rows * columns + 64 + WINDOW, kind)  # a window may pass the last row
    start = -space.ctypes.data % 64 // space.itemsize
    return space[start : start + rows * columns].reshape(rows, columns)
