"""Hands each kind of claim to its clauses in `certron.verified.claims`."""

from typing import TypeAlias

from certron._kernel import claims
from certron._kernel.claims import Claim
from certron._kernel.models import Ensemble, Linear, Model, Voted
from certron._support import Bools
from certron.verified.boundary.plain_oracles import Oracles
from certron.verified.claims import lower_bound, model_errors, overlap, separated_rows
from certron.verified.claims import separability as rules
from certron.verified.claims.oracle import Ints, Oracle
from certron.verified.claims.parts import exposed_rows

Answers: TypeAlias = tuple[bool, bool]  # of `separated_rows_on_rows`. No other clause has any
_NO_ANSWERS = False, False


def on_rows(
    ask: Oracles, ties: Bools, start: int, model: Model | None, claim: Claim, listed: Ints | None
) -> tuple[Ints | None, Answers]:
    """A part's list of rows, or None if it fails. It finds the list itself if none is `listed`."""
    Z, S = ask
    if isinstance(claim, claims.Errors | claims.ErrorBound):
        return _errors(Z, ties, model, listed), _NO_ANSWERS
    tied, rows, answers = claims.without_fates(claim), listed or (), None
    if isinstance(tied, claims.TieClaim) and listed is None:
        rows = exposed_rows(Z, tied.direction)
    match tied, model:
        case claims.Separates(), Linear(w):
            holds = rules.separates(Z, w)
        case claims.SeparatedRows(_, direction, balance, normals), _:
            evidence = direction, _pairs(balance), normals
            answers = separated_rows.separated_rows_on_rows(Z, start, rows, *evidence)
            holds = answers is not None
        case claims.Overlap(_, direction), _:
            holds = overlap.overlap_on_rows(Z, S, start, rows, direction, _balance(tied))
        case _:
            holds = True  # it has no clause on rows, or `on_evidence` rejects its model
    if isinstance(claim, claims.Coefficients | claims.OverlapFates):
        holds = holds and rules.coefficient_fates_on_rows(Z, claim.rays)
    return rows if holds else None, answers or _NO_ANSWERS


def _errors(Z: Oracle, ties: Bools, model: Model | None, listed: Ints | None) -> Ints | None:
    match model:
        case Linear(w) if listed is not None:
            return listed if model_errors.linear_errors(Z, w, listed) else None
        case Linear(w):
            found = model_errors.linear_errors_found(Z, w)
        case Ensemble(voters, votes) if len(voters) == len(votes):
            pairs = tuple(zip(voters, votes, strict=True))
            found = model_errors.ensemble_errors_found(Z, tuple(ties.tolist()), pairs)
        case Voted(initial, updates, sequence, survivals):
            lineage = initial, updates, tuple(sequence.tolist()), tuple(survivals.tolist())
            found = model_errors.voted_errors_found(Z, tuple(ties.tolist()), lineage)
        case _:
            return None
    return found if listed is None or model_errors.is_listed(found, listed) else None


def on_evidence(
    ask: Oracles, bias: bool, model: Model | None, claim: Claim, answers: Answers
) -> bool:
    """Whether a claim holds, given that every part has passed `on_rows` with these answers."""
    Z, S = ask
    match claim, model:
        case (claims.Separates(), Linear()) | (claims.Errors(), _):
            return True
        case claims.Inseparable(witness), _:
            return rules.inseparable(Z, _pairs(witness))
        case claims.SeparatedRows(_, _, balance, normals), _:
            return separated_rows.separated_rows_on_evidence(Z, _pairs(balance), normals, *answers)
        case claims.Overlap(), _:
            return overlap.overlap_on_evidence(Z, S, _balance(claim))
        case claims.OverlapFates(tied, fates, rays), _:
            signs = tuple(map(_fate, fates))
            return overlap.overlap_fates_on_evidence(Z, S, _balance(tied), rays, signs)
        case claims.Coefficients(fates, rays), _:
            return rules.coefficient_fates_on_evidence(Z, rays, tuple(map(_fate, fates)))
        case claims.MarginBounds(lower, upper, hull), Linear(w):
            return rules.margin_bounds(Z, bias, w, lower, upper, _pairs(hull))
        case claims.LowerBound(errors, witnesses, tree), _:
            nodes = tuple(map(_node, tree))
            return lower_bound.lower_bound(Z, errors, tuple(map(_pairs, witnesses)), nodes)
    return False  # the claim is about a model of another kind


def _pairs(multipliers: claims.Multipliers) -> rules.Combination:
    return tuple(multipliers.items())


def _balance(claim: claims.Overlap) -> overlap.NearBalance:
    return _pairs(claim.multipliers), claim.axes, claim.normals


def _node(node: claims.Branch | claims.Leaf) -> lower_bound.Node:
    return (node.row, ()) if isinstance(node, claims.Branch) else (None, tuple(node.uses.items()))


def _fate(entry: claims.Coefficient) -> tuple[rules.Evidence, rules.Evidence]:
    """What the fate's name says of each sign, with the evidence on that sign."""
    up, down = next(signs for signs, fate in claims.FATES.items() if fate == entry.fate)
    return _evidence(up, entry.positive), _evidence(down, entry.negative)


def _evidence(possible: bool, evidence: claims.Ray | claims.Blocked) -> rules.Evidence:
    if isinstance(evidence, claims.Ray):
        return possible, evidence.index, ()
    return possible, -1, _pairs(evidence.multipliers)
