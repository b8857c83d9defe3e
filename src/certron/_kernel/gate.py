"""The gate: a `Checked` exists only if its claim's predicate in `certron.verified` said True.

It decides with plain conditionals, so `python -O` changes nothing.
"""

from dataclasses import dataclass

from certron._kernel._oracles import fast_oracle, plain_oracle
from certron._kernel.claims import (
    FATES,
    NAMES,
    Blocked,
    Branch,
    Claim,
    Coefficient,
    Coefficients,
    Errors,
    Inseparable,
    LowerBound,
    Margin,
    Multipliers,
    Ray,
    SeparatedRows,
    Separates,
)
from certron._kernel.models import Ensemble, Linear, Model, Voted
from certron._kernel.rows import Rows
from certron._support import Bools
from certron.verified import bound_claim, claims, error_claims, separated_claim
from certron.verified.errors import CertronError
from certron.verified.oracle import Oracle


@dataclass(frozen=True, eq=False)
class Question:
    """The rows that claims are about, with the two conventions that rows alone do not fix."""

    rows: Rows
    bias: bool  # whether the norm of a margin leaves out the first weight
    ties: Bools  # for each row, whether a voter that scores 0 there is right


class Rejected(CertronError):
    """A claim does not hold."""


@dataclass(frozen=True, eq=False)
class Checked:
    """A claim that holds. To make one is to check it, with no primitive if `reference` is set."""

    question: Question
    model: Model | None
    claim: Claim
    reference: bool = False

    def __post_init__(self) -> None:
        oracle = (plain_oracle if self.reference else fast_oracle)(self.question.rows)
        if not _holds(oracle, self.question, self.model, self.claim):
            raise Rejected(f"claim '{NAMES[type(self.claim)]}' fails")


def _holds(Z: Oracle, question: Question, model: Model | None, claim: Claim) -> bool:
    match claim, model:
        case Separates(), Linear(w):
            return claims.separates(Z, w)
        case Errors(rows), Linear(w):
            return error_claims.linear_errors(Z, w, rows)
        case Errors(rows), Ensemble(voters, votes):
            ties = tuple(question.ties.tolist())
            return error_claims.ensemble_errors(Z, ties, (*zip(voters, votes, strict=True),), rows)
        case Errors(rows), Voted(initial, updates, sequence, survivals):
            lineage = initial, updates, tuple(sequence.tolist()), tuple(survivals.tolist())
            return error_claims.voted_errors(Z, tuple(question.ties.tolist()), lineage, rows)
        case Inseparable(witness), _:
            return claims.inseparable(Z, _pairs(witness))
        case SeparatedRows(rows, direction, balance, normals), _:
            return separated_claim.separated_rows(Z, rows, direction, _pairs(balance), normals)
        case Margin(lower, upper, hull), Linear(w):
            return claims.margin_bounds(Z, question.bias, w, lower, upper, _pairs(hull))
        case Coefficients(fates, rays), _:
            return claims.coefficient_fates(Z, rays, tuple(map(_fate, fates)))
        case LowerBound(errors, witnesses, tree), _:
            nodes = tuple(
                (node.row, ()) if isinstance(node, Branch) else (None, tuple(node.uses.items()))
                for node in tree
            )
            return bound_claim.lower_bound(Z, errors, tuple(map(_pairs, witnesses)), nodes)
    return False  # the claim is about a model of another kind


def _pairs(multipliers: Multipliers) -> claims.Combination:
    return tuple(multipliers.items())


def _fate(entry: Coefficient) -> tuple[claims.Evidence, claims.Evidence]:
    """What the fate's name says of each sign, with the evidence on that sign."""
    up, down = next(signs for signs, fate in FATES.items() if fate == entry.fate)
    return _evidence(up, entry.positive), _evidence(down, entry.negative)


def _evidence(possible: bool, evidence: Ray | Blocked) -> claims.Evidence:
    if isinstance(evidence, Ray):
        return possible, evidence.index, ()
    return possible, -1, _pairs(evidence.multipliers)
