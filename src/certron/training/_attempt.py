"""One run, taken in slices, so that it can be metered, reported on and interrupted."""

from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Protocol

from certron._support.progress import Progress, Reporter
from certron.training._ledger import Ledger

# Work is counted in ticks, of about a nanosecond each.
SHORTEST_SLICE, LONGEST_SLICE = 0.1e6, 20e6  # Ctrl-C is heard between slices
_SECONDS_BETWEEN_REPORTS = 0.1


class Advancing(Protocol):
    def advance(self, stop: int, ticks: float) -> float:
        """Go on towards visit `stop` for about `ticks`, and return the ticks used."""


@dataclass(eq=False)
class Attempt:
    """A run from the start, of at most `epochs` epochs and about `budget` ticks."""

    epochs: int
    budget: float
    ledger: Ledger
    progress: Reporter
    spent: float = 0.0
    reported_at: float = -inf

    @property
    def is_over(self) -> bool:
        return self.ledger.visit >= min(self.epochs * len(self.ledger.counts), self.ledger.clean_at)

    def take_slice(self, tier: Advancing) -> None:
        ledger, n = self.ledger, len(self.ledger.counts)
        ticks = min(max(self.spent, SHORTEST_SLICE), LONGEST_SLICE)
        before = ledger.mistakes
        self.spent += tier.advance(self.epochs * n, ticks)
        self.spent += (ledger.mistakes - before) * ledger.recorder.ticks
        if self.spent >= self.budget and ledger.visit < ledger.clean_at:
            self.epochs = min(self.epochs, _round_up(-(-ledger.visit // n)))
        if self.progress and monotonic() - self.reported_at >= _SECONDS_BETWEEN_REPORTS:
            self.reported_at = monotonic()
            total = self.epochs if self.budget == inf else None
            detail = f"{ledger.mistakes:,} mistakes"
            self.progress(Progress(ledger.visit // n, total, "epochs", detail))

    def finish(self, tier: Advancing) -> None:
        while not self.is_over:
            self.take_slice(tier)

    def ending(self) -> tuple[bool, int]:
        """Whether the run converged, and its epochs, a final clean one included."""
        ledger = self.ledger
        needed = ledger.last // len(ledger.counts) + 2 if ledger.mistakes else 1
        return needed <= self.epochs, min(needed, self.epochs)


def _round_up(epochs: int) -> int:
    """To two digits, so that the end of a budget seldom depends on how a processor rounds."""
    unit: int = 10 ** max(0, len(str(epochs)) - 2)
    return -(-epochs // unit) * unit
