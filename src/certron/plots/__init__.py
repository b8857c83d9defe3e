"""Pictures of runs and of their proofs.

Each figure takes data and an optional Matplotlib `ax`, and returns the axes. Figures need the
`plot` extra, and `replay` does not.
"""

from certron.plots._ac_bound import ac_bound
from certron.plots._boundary import boundary
from certron.plots._bracket import bracket
from certron.plots._line_search import line_search
from certron.plots._replay import Replay, replay
from certron.plots._scores import scores
from certron.plots._witness import witness

__all__ = [
    "Replay",
    "ac_bound",
    "boundary",
    "bracket",
    "line_search",
    "replay",
    "scores",
    "witness",
]
