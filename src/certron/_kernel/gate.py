"""The gate: a `Checked` exists only if its claim's predicate in `certron.verified` said True.

It decides with plain conditionals, so `python -O` changes nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from certron._kernel import claims
from certron._kernel._oracles import fast_oracle, plain_oracle
from certron._kernel.models import Ensemble, Linear, Model, Voted
from certron._kernel.row_lists import listed_rows, spelt_out, without_fates
from certron._kernel.rows import Rows
from certron._kernel.spans import fast_spans, plain_spans
from certron._support import Bools, CertronError, mpq
from certron.verified import new_rows
from certron.verified.claims import lower_bound as bound_claim
from certron.verified.claims import model_errors as error_claims
from certron.verified.claims import overlap as overlap_claim
from certron.verified.claims import separability as rules
from certron.verified.claims import separated_rows as separated_claim
from certron.verified.claims.oracle import Oracle
from certron.verified.claims.span_oracle import SpanOracle


@dataclass(frozen=True, eq=False)
class Question:
    """The rows that claims are about, with the conventions that rows alone do not fix."""

    rows: Rows
    bias: bool  # whether the norm of a margin leaves out the first weight
    ties: Bools  # for each row, whether a voter that scores 0 there is right
    rows_per_example: int = 1  # so many in a row come from each row of the table

    def examples(self, rows: Iterable[int]) -> tuple[int, ...]:
        """The rows of the table from which these rows come."""
        return tuple(sorted({i // self.rows_per_example for i in rows}))

    def by_example(self, multipliers: claims.Multipliers) -> claims.Multipliers:
        """For each row of the table, the sum of the multipliers of the rows that come from it."""
        sums: dict[int, mpq] = {}
        for i, multiplier in multipliers.items():
            sums[i // self.rows_per_example] = sums.get(i // self.rows_per_example, 0) + multiplier
        return sums


class Rejected(CertronError):
    """A claim does not hold."""


@dataclass(frozen=True, eq=False)
class Checked:
    """A claim that holds. To make one is to check it, with no primitive if `reference` is set."""

    question: Question
    model: Model | None
    claim: claims.Claim
    reference: bool = False

    def __post_init__(self) -> None:
        oracle = (plain_oracle if self.reference else fast_oracle)(self.question.rows)
        claim, is_count_right = self.claim, True
        if isinstance(given := claim, claims.Counted):
            claim = spelt_out(self.question.rows, self.question.ties, self.model, given.claim)
            count = len(self.question.examples(listed_rows(claim)))
            is_count_right = count == given.count and not listed_rows(given.claim)
        if isinstance(claim, claims.Overlap | claims.OverlapFates):
            spans = (plain_spans if self.reference else fast_spans)(self.question.rows)
            holds = _overlap_holds(oracle, spans, claim)
        else:
            holds = _holds(oracle, self.question, self.model, claim)
        if not (holds and is_count_right):
            raise Rejected(f"claim '{claims.NAMES[type(claim)]}' fails")


def is_accepted(
    question: Question, model: Model | None, claim: claims.Claim, reference: bool = False
) -> bool:
    try:
        Checked(question, model, claim, reference)
    except Rejected:
        return False
    return True


def _holds(Z: Oracle, question: Question, model: Model | None, claim: claims.Claim) -> bool:
    match claim, model:
        case claims.Separates(), Linear(w):
            return rules.separates(Z, w)
        case claims.Errors(rows), Linear(w):
            return error_claims.linear_errors(Z, w, rows)
        case claims.Errors(rows), Ensemble(voters, votes):
            ties = tuple(question.ties.tolist())
            return error_claims.ensemble_errors(Z, ties, (*zip(voters, votes, strict=True),), rows)
        case claims.Errors(rows), Voted(initial, updates, sequence, survivals):
            lineage = initial, updates, tuple(sequence.tolist()), tuple(survivals.tolist())
            return error_claims.voted_errors(Z, tuple(question.ties.tolist()), lineage, rows)
        case claims.ErrorBound(rows, confidence, bound), _:
            counts = len(question.examples(rows)), Z.length // question.rows_per_example
            is_counted = _holds(Z, question, model, claims.Errors(rows))
            return is_counted and new_rows.true_error_bound(*counts, 1 - confidence, bound)
        case claims.Inseparable(witness), _:
            return rules.inseparable(Z, _pairs(witness))
        case claims.SeparatedRows(rows, direction, balance, normals), _:
            return separated_claim.separated_rows(Z, rows, direction, _pairs(balance), normals)
        case claims.Margin(lower, upper, hull), Linear(w):
            return rules.margin_bounds(Z, question.bias, w, lower, upper, _pairs(hull))
        case claims.Coefficients(fates, rays), _:
            return rules.coefficient_fates(Z, rays, tuple(map(_fate, fates)))
        case claims.LowerBound(errors, witnesses, tree), _:
            nodes = tuple(map(_node, tree))
            return bound_claim.lower_bound(Z, errors, tuple(map(_pairs, witnesses)), nodes)
    return False  # the claim is about a model of another kind


def _overlap_holds(Z: Oracle, S: SpanOracle, claim: claims.Overlap | claims.OverlapFates) -> bool:
    tied: claims.Overlap = without_fates(claim)
    if len(tied.axes) > min(Z.width, len(tied.multipliers)):
        return False  # as the predicate would, but only after a product of any size
    evidence = tied.rows, tied.direction, (_pairs(tied.multipliers), tied.axes, tied.normals)
    if isinstance(claim, claims.Overlap):
        return overlap_claim.overlap(Z, S, *evidence)
    return overlap_claim.overlap_fates(Z, S, *evidence, claim.rays, tuple(map(_fate, claim.fates)))


def _pairs(multipliers: claims.Multipliers) -> rules.Combination:
    return tuple(multipliers.items())


def _node(node: claims.Branch | claims.Leaf) -> tuple[int | None, tuple[tuple[int, int], ...]]:
    return (node.row, ()) if isinstance(node, claims.Branch) else (None, tuple(node.uses.items()))


def _fate(entry: claims.Coefficient) -> tuple[rules.Evidence, rules.Evidence]:
    """What the fate's name says of each sign, with the evidence on that sign."""
    up, down = next(signs for signs, fate in claims.FATES.items() if fate == entry.fate)
    return _evidence(up, entry.positive), _evidence(down, entry.negative)


def _evidence(possible: bool, evidence: claims.Ray | claims.Blocked) -> rules.Evidence:
    if isinstance(evidence, claims.Ray):
        return possible, evidence.index, ()
    return possible, -1, _pairs(evidence.multipliers)
