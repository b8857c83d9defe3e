"""Words for a claim that the kernel has rejected: the row and the values. They decide nothing."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim, bare, listed_rows, without_fates
from certron._kernel.gate import Question, Rejected
from certron._kernel.models import Linear, Model
from certron._kernel.oracles import evidence_oracles
from certron._kernel.rows import Rows
from certron._kernel.spans import fast_spans
from certron._support import Bools, Signs, Vector, dot, mpq, number
from certron._support.hints import rank
from certron.certificates.decisions import errors_of, widths
from certron.verified.claims.overlap import leads, overlap_on_evidence
from certron.verified.claims.parts import rows_within
from certron.verified.claims.span_oracle import score_of

Fault: TypeAlias = tuple[str, int | None]  # the reason, and the row to blame
Faults: TypeAlias = Iterator[Fault]  # only the first is read, so later ones may assume the earlier


class _Excerpt(NamedTuple):
    """The rows that are at hand, of a table of `length` rows."""

    rows: Rows
    numbers: Sequence[int]  # that each has in the table
    length: int

    def only(self, named: Iterable[int]) -> Rows:
        return self.rows.take(np.array([bisect_left(self.numbers, i) for i in named], np.intp))

    def combine(self, multipliers: claims.Multipliers) -> Vector:
        return self.only(multipliers).combine(dict(enumerate(multipliers.values())))


def explain(rejection: Rejected) -> Fault:
    """Why a claim was rejected, and the row z to blame if there is one."""
    return next(_faults(rejection), ("its predicate is false", None))


def _faults(rejection: Rejected) -> Faults:
    given, model, found = rejection.claim, rejection.model, rejection.found
    claim, (question, numbers) = bare(given), rejection.evidence
    evidence = _Excerpt(question.rows, numbers, found.rows)
    yield from _misfits(question.rows.width, model, claim)
    what = "errors" if isinstance(claim, claims.AboutModel) else "separated rows"
    yield from _row_list(f"the list of {what}", listed_rows(claim), found.rows)
    if isinstance(tied := without_fates(claim), claims.Overlap):
        yield from _frame(tied, question.rows.width)
    if found.false_on:
        yield from _on_part(given, model, *found.false_on, found.rows)
    if isinstance(given, claims.Counted) and given.count != found.listed:
        yield f"it counts {given.count:,} rows, and there are {found.listed:,}", None
    match claim, model:
        case claims.ErrorBound(_, confidence, bound), _:
            errors = f"{found.listed:,} errors at confidence {number(confidence)}"
            yield f"{errors} do not bound the true error by {number(bound)}", None
        case claims.Inseparable(witness), _:
            yield from _witness("the witness", witness, evidence)
            for i in (i for i in witness if not question.may_witness(numbers.index(i))):
                yield f"row {i} of the witness is not a support", None
        case claims.SeparatedRows(), _:
            yield from _separated_rows(claim, evidence, are_normal=found.answers[1])
        case claims.Overlap() | claims.OverlapFates(), _:
            yield from _near_balance(without_fates(claim), evidence)
        case claims.MarginBounds(), Linear(w):
            yield from _margin(claim, w, evidence, question.bias)
        case claims.LowerBound(), _:
            yield from _lower_bound(claim, evidence)
    if isinstance(claim, claims.Coefficients | claims.OverlapFates):
        yield from _coefficients(claim, evidence)


def _misfits(width: int, model: Model | None, claim: Claim) -> Faults:
    if not isinstance(claim, claims.AboutModel):
        return
    if model is None:
        yield "it is about the model, and there is none", None
    elif wrong := widths(model) - {width}:
        yield f"the model has {min(wrong)} weights, and the data needs {width}", None
    elif not isinstance(model, Linear) and not isinstance(claim, claims.Errors | claims.ErrorBound):
        yield "it needs a linear model, and this one votes", None


def _on_part(given: Claim, model: Model | None, part: Question, start: int, length: int) -> Faults:
    """The faults of a part that fails its clause on rows."""
    claim, rows = bare(given), part.rows
    here = _Excerpt(rows, range(start, start + len(rows)), length)
    listed = rows_within(listed_rows(claim), start, len(rows))
    if isinstance(claim, claims.Separates) and isinstance(model, Linear):
        yield from _scores("the model", model.weights, here, lambda s: s > 0, "> 0")
    if isinstance(claim, claims.Errors | claims.ErrorBound) and model:
        for i in sorted({*listed} ^ {*errors_of(model, rows, part.ties).rows}):
            found = "right, but listed as an error" if i in listed else "wrong, but not listed"
            if isinstance(model, Linear):
                found += f": w·z = {number(dot(model.weights, rows.z(i)))}"
            yield f"row {start + i} is {found}", start + i
    if isinstance(ties := without_fates(claim), claims.TieClaim):
        w, name = ties.direction, "the direction"
        tied = ~np.isin(np.arange(len(rows)), listed)
        if isinstance(given, claims.Counted) and len(w) == rows.width:
            tied = rows.signs(w) <= 0
        yield from _scores(name, w, here, lambda s: tied | (s > 0), "> 0, as it is listed")
        yield from _scores(name, w, here, lambda s: ~tied | (s == 0), "0, as it is not listed")
        yield from _tied_rows(ties, here, tied) if isinstance(ties, claims.Overlap) else ()
    if isinstance(claim, claims.Coefficients | claims.OverlapFates):
        for k, ray in enumerate(claim.rays):
            yield from _scores(f"ray {k}", ray, here, lambda s: s >= 0, "≥ 0")


def _scores(
    what: str, w: Vector, some: _Excerpt, good: Callable[[Signs], Bools], wanted: str
) -> Faults:
    if len(w) != some.rows.width:
        yield f"{what} has {len(w)} entries, and the data needs {some.rows.width}", None
    for i in np.flatnonzero(~good(some.rows.signs(w)))[:1].tolist():
        score, row = number(dot(w, some.rows.z(i))), some.numbers[i]
        yield f"{what} has w·z = {score} on row {row}, expected {wanted}", row


def _strangers(what: str, named: Iterable[int], length: int) -> Faults:
    for i in named:
        if not 0 <= i < length:
            yield f"{what} names row {i}, and the data has rows 0 to {length - 1}", None


def _row_list(what: str, listed: Sequence[int], length: int) -> Faults:
    for a, b in pairwise(listed):
        if b <= a:
            yield f"{what} has row {b} after {a}, expected increasing", None
    yield from _strangers(what, listed, length)


def _positive(what: str, multipliers: claims.Multipliers, evidence: _Excerpt) -> Faults:
    yield from _strangers(what, multipliers, evidence.length)
    for i, multiplier in multipliers.items():
        if multiplier <= 0:
            yield f"{what} has λ = {number(multiplier)} on row {i}, expected > 0", i


def _sum(
    what: str, multipliers: claims.Multipliers, evidence: _Excerpt, target: Sequence[int]
) -> Faults:
    yield from _positive(what, multipliers, evidence)
    for j, (found, expected) in enumerate(zip(evidence.combine(multipliers), target, strict=True)):
        if found != expected:
            yield f"{what} has Σ λ z = {number(found)} in entry {j}, expected {expected}", None


def _witness(what: str, witness: claims.Multipliers, evidence: _Excerpt) -> Faults:
    if not witness:
        yield f"{what} is empty, expected at least one row", None
    yield from _sum(what, witness, evidence, [0] * evidence.rows.width)


def _separated_rows(claim: claims.SeparatedRows, evidence: _Excerpt, are_normal: bool) -> Faults:
    rows = evidence.rows
    yield from _sum("the balance", claim.balance, evidence, [0] * rows.width)
    tied = rows.signs(claim.direction) == 0
    for k, normal in enumerate(claim.normals):
        yield from _scores(f"normal {k}", normal, evidence, lambda s: ~tied | (s == 0), "0")
    if not are_normal:
        yield "a normal is not orthogonal to every tied row", None
    balanced = evidence.only(claim.balance)
    balanced = balanced.select(balanced.filled_columns())
    found = rank(list(map(balanced.z, range(len(balanced)))))
    wanted = rows.width - rank(claim.normals)
    yield f"the rows of the balance have rank {found}, expected {wanted}", None


def _frame(claim: claims.Overlap, width: int) -> Faults:
    basis = set[int]()
    for k, axis in enumerate(claim.axes):
        yield from _terms(f"axis {k}", axis, basis, width)
        basis.add(axis[0][0])
    for k, normal in enumerate(claim.normals):
        yield from _terms(f"normal {k}", normal, basis, width)


def _terms(what: str, terms: claims.Terms, known: set[int], width: int) -> Faults:
    if not terms or not terms[0][1]:
        yield f"{what} does not start with a value other than 0", None
    for k, (j, _) in enumerate(terms):
        if not 0 <= j < width:
            yield f"{what} names entry {j}, and the data has entries 0 to {width - 1}", None
        if k and j not in known:
            yield f"{what} has a term in entry {j}, which leads no earlier axis", None


def _tied_rows(claim: claims.Overlap, part: _Excerpt, tied: Bools) -> Faults:
    rows, numbers = part.rows, part.numbers
    for i in (i for i in claim.multipliers if i in numbers and not tied[numbers.index(i)]):
        yield f"the balance has row {i}, which is listed as separated", i
    for k, normal in enumerate(claim.normals):
        w = [mpq(0)] * rows.width
        for j, value in normal:
            w[j] += value
        yield from _scores(f"normal {k}", tuple(w), part, lambda s: ~tied | (s == 0), "0")
    spanned = leads((*claim.axes, *claim.normals))
    if fast_spans(rows).confined(tuple(np.flatnonzero(~tied).tolist()), spanned):
        return
    for j in sorted(set(range(rows.width)).difference(spanned)):
        for i in np.flatnonzero(tied & (rows.select([j]).signs([mpq(1)]) != 0))[:1].tolist():
            row = numbers[i]
            yield f"row {row} is tied and not 0 in entry {j}, which leads no axis or normal", row


def _near_balance(claim: claims.Overlap, evidence: _Excerpt) -> Faults:
    yield from _positive("the balance", claim.multipliers, evidence)
    balance = tuple(claim.multipliers.items()), claim.axes, claim.normals
    if not overlap_on_evidence(*evidence_oracles(*evidence, reference=False), balance):
        yield "the balance is too rough: |Σ λ z|² is not well below every eigenvalue of AᵀA", None


def _beside_ties(
    what: str, blocked: claims.Blocked, target: Sequence[int], tied: claims.Overlap, some: _Excerpt
) -> Faults:
    """Σ λ z must differ from the target by a vector in the span of the tied rows."""
    in_normal = any(target[j] for normal in tied.normals for j, _ in normal)
    if not in_normal and any(target[j] for j in leads(tied.axes)):
        return  # the coefficient is finite, and its multipliers are ignored
    yield from _positive(what, blocked.multipliers, some)
    rest = tuple(a - b for a, b in zip(some.combine(blocked.multipliers), target, strict=True))
    spanned = leads((*tied.axes, *tied.normals))
    for j in (j for j, value in enumerate(rest) if value and j not in spanned):
        found = number(rest[j] + target[j])
        yield f"{what} has Σ λ z = {found} in entry {j}, expected {target[j]}", None
    for k, normal in enumerate(tied.normals):
        if miss := score_of(normal, rest):
            yield f"{what} has a Σ λ z that is off by {number(miss)} along normal {k}", None


def _margin(claim: claims.MarginBounds, w: Vector, whole: _Excerpt, bias: bool) -> Faults:
    rows, slopes = whole.rows, w[1:] if bias else w
    yield from _scores("the model", w, whole, lambda s: s > 0, "> 0")
    yield from _positive("the hull", claim.hull, whole)
    v, least = rows.combine(claim.hull), claim.lower_squared * dot(slopes, slopes)
    if (total := sum(claim.hull.values(), mpq(0))) != 1:
        yield f"the hull's multipliers add up to {number(total)}, expected 1", None
    if bias and v[0] != 0:
        yield f"the hull has Σ λ · label = {number(v[0])}, expected 0", None
    if dot(v, v) > claim.upper_squared:
        found, expected = number(dot(v, v)), number(claim.upper_squared)
        yield f"the hull has |Σ λ z|² = {found}, expected ≤ {expected}", None
    for i in np.flatnonzero(rows.signs(w, dot(w, v)) <= 0).tolist():  # the lowest is among these
        if (square := dot(w, rows.z(i)) ** 2) < least:
            yield f"row {i} has (w·z)² = {number(square)}, expected ≥ {number(least)}", i


def _coefficients(claim: claims.Coefficients | claims.OverlapFates, evidence: _Excerpt) -> Faults:
    rays, rows = claim.rays, evidence.rows
    if len(claim.fates) != rows.width:
        yield f"there are {len(claim.fates)} fates, expected {rows.width}", None
    for j, entry in enumerate(claim.fates):
        for s, given in ((1, entry.positive), (-1, entry.negative)):
            what = f"the evidence on a {'positive' if s > 0 else 'negative'} coefficient {j}"
            if isinstance(given, claims.Blocked):
                target = [-s * (k == j) for k in range(rows.width)]
                if isinstance(claim, claims.OverlapFates):
                    yield from _beside_ties(what, given, target, claim.overlap, evidence)
                else:
                    yield from _sum(what, given.multipliers, evidence, target)
            elif given.index >= len(rays):
                yield f"{what} names ray {given.index}, and there are {len(rays)}", None
            elif s * (found := rays[given.index][j]) <= 0:
                yield f"{what} is ray {given.index}, where it is {number(found)}", None
        shown = claims.FATES[
            isinstance(entry.positive, claims.Ray), isinstance(entry.negative, claims.Ray)
        ]
        if entry.fate != shown:
            yield f"coefficient {j} is called {entry.fate}, and shown to be {shown}", None


def _lower_bound(claim: claims.LowerBound, whole: _Excerpt) -> Faults:
    named = {node.row for node in claim.tree if isinstance(node, claims.Branch)}
    named.update(*claim.witnesses)
    yield from _strangers("it", named, whole.length)
    for k, witness in enumerate(claim.witnesses):
        yield from _witness(f"witness {k}", witness, whole)
    first, group = whole.rows.groups()
    for i in (i for i in sorted(named) if first[group[i]] != i):
        yield f"row {i} is named in the place of the equal row {first[group[i]]}", i
    sizes = np.bincount(first[group]).tolist()
    pending: list[dict[int, bool]] = [{}]  # for each open case, whether it assumes each row wrong
    for k, node in enumerate(claim.tree):
        if not pending:
            yield f"the tree is complete before node {k}", None
        case = pending.pop()
        if isinstance(node, claims.Leaf):
            yield from _leaf(f"node {k}", node, claim, case, sizes)
        elif node.row in case:
            yield f"node {k} branches on row {node.row} again", node.row
        else:
            pending += [case | {node.row: False}, case | {node.row: True}]
    yield "the tree ends before every case is covered", None


def _leaf(
    what: str, leaf: claims.Leaf, claim: claims.LowerBound, case: dict[int, bool], sizes: list[int]
) -> Faults:
    if (need := claim.errors - sum(sizes[i] for i, wrong in case.items() if wrong)) <= 0:
        return
    if not leaf.uses:
        yield f"{what} uses no witness, and needs {need} more errors", None
    loads, total = Counter[int](), sum(leaf.uses.values())
    for k, count in leaf.uses.items():
        if k >= len(claim.witnesses) or count <= 0:
            yield f"{what} uses witness {k} of {len(claim.witnesses)}, {count} times", None
        loads.update(dict.fromkeys(claim.witnesses[k], count))
    for i, carried in loads.items():
        if case.get(i):
            yield f"{what} uses a witness with row {i}, which it assumes wrong", i
        if i not in case and carried * (need - 1) >= total * sizes[i]:
            share = f"row {i}, of size {sizes[i]}, carries {carried} of its {total} uses"
            yield f"{what} does not show {need} more errors: {share} of witnesses", i
