"""Prove the contracts of one's own Python file in Coq. This is what `certron prove` runs.

`translator` turns the file into Gallina, and `coq` builds the theories that a proof may use.
"""

from certron.prover._attempt import Stop
from certron.prover._cache import cached_library
from certron.prover._counterexamples import FalsifyingCall
from certron.prover._open_steps import OpenStep
from certron.prover._prove import GoalStatus, ProofReport, prove
from certron.prover._script import THEORIES as SEARCH_THEORIES
from certron.prover._script import by_theorem
from certron.prover._workspace import write_project, write_skeleton

__all__ = [
    "SEARCH_THEORIES",
    "FalsifyingCall",
    "GoalStatus",
    "OpenStep",
    "ProofReport",
    "Stop",
    "by_theorem",
    "cached_library",
    "prove",
    "write_project",
    "write_skeleton",
]
