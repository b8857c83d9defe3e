"""The reference rule: each claim is decided by its predicate in `certron.verified` alone."""

from typing import assert_never

from certron.certificates._checker import check_claim, fitting_model, linear_weights
from certron.certificates._claims import (
    FATES,
    Blocked,
    Branch,
    Claim,
    Coefficient,
    Coefficients,
    Errors,
    Inseparable,
    LowerBound,
    Margin,
    Ray,
    SeparatedRows,
    Separates,
)
from certron.certificates._clauses import CheckFailed
from certron.certificates._models import Ensemble, Linear, Model
from certron.data._examples import Examples
from certron.verified import bound_claim, claims, error_claims, separated_claim


def check_by_reference(claim: Claim, model: Model | None, rows: Examples) -> None:
    if not holds(claim, model, rows):
        check_claim(claim, model, rows)  # only to name the row and the values
        raise CheckFailed("the reference predicate is false")


def holds(claim: Claim, model: Model | None, rows: Examples) -> bool:
    n, Z = rows.width, tuple(rows.z(i) for i in range(len(rows)))
    match claim:
        case Separates():
            return claims.separates(Z, linear_weights(model, rows))
        case Errors():
            return _errors(claim, fitting_model(model, rows), rows, Z)
        case Inseparable():
            return claims.inseparable(n, Z, tuple(claim.witness.items()))
        case SeparatedRows():
            balance = tuple(claim.balance.items())
            return separated_claim.separated_rows(
                Z, claim.rows, claim.direction, balance, claim.normals
            )
        case Margin():
            w, hull = linear_weights(model, rows), tuple(claim.hull.items())
            lower, upper = claim.lower_squared, claim.upper_squared
            return claims.margin_bounds(Z, rows.intercept, w, lower, upper, hull)
        case Coefficients():
            return claims.coefficient_fates(n, Z, claim.rays, tuple(map(_fate, claim.fates)))
        case LowerBound():
            witnesses = tuple(tuple(witness.items()) for witness in claim.witnesses)
            tree = tuple(
                (node.row, ()) if isinstance(node, Branch) else (None, tuple(node.uses.items()))
                for node in claim.tree
            )
            return bound_claim.lower_bound(n, Z, claim.errors, witnesses, tree)
        case _:
            assert_never(claim)


def _errors(claim: Errors, model: Model, rows: Examples, Z: claims.Rows) -> bool:
    if isinstance(model, Linear):
        return error_claims.linear_errors(Z, model.weights, claim.rows)
    labelled = tuple(zip(Z, rows.positive.tolist(), strict=True))
    if isinstance(model, Ensemble):
        voters = tuple(zip(model.voters, model.votes, strict=True))
        return error_claims.ensemble_errors(rows.width, labelled, voters, claim.rows)
    first, *later = model.survivals.tolist()
    steps = tuple(zip(model.sequence.tolist(), later, strict=True))
    return error_claims.voted_errors(
        labelled, model.initial, first, model.updates, steps, claim.rows
    )


def _fate(entry: Coefficient) -> tuple[claims.Evidence, claims.Evidence]:
    up, down = next(signs for signs, fate in FATES.items() if fate == entry.fate)
    return _evidence(up, entry.positive), _evidence(down, entry.negative)


def _evidence(possible: bool, evidence: Ray | Blocked) -> claims.Evidence:
    if isinstance(evidence, Ray):
        return possible, evidence.index, ()
    return possible, -1, tuple(evidence.multipliers.items())
