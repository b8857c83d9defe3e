"""Words for a claim that the kernel has rejected: the row and the values. They decide nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._kernel import claims
from certron._kernel.decisions import errors_of
from certron._kernel.gate import Question, is_accepted
from certron._kernel.hints import rank
from certron._kernel.models import Ensemble, Linear, Model, Voted, widths
from certron._kernel.row_lists import listed_rows, spelt_out, without_fates
from certron._kernel.rows import Rows
from certron._kernel.spans import fast_spans
from certron._support import Bools, Signs, Vector, dot, mpq, number
from certron.verified.claims.overlap import leads
from certron.verified.claims.span_oracle import score_of

Fault: TypeAlias = tuple[str, int | None]  # the reason, and the row to blame
Faults: TypeAlias = Iterator[Fault]  # only the first is read, so later ones may assume the earlier


def explain(question: Question, model: Model | None, claim: claims.Claim) -> Fault:
    if isinstance(given := claim, claims.Counted):
        claim = spelt_out(question.rows, question.ties, model, given.claim)
        count = len(question.examples(listed_rows(claim)))
        if count != given.count and not any(_misfits(question.rows, model, claim)):
            return f"it counts {given.count:,} rows, and there are {count:,}", None
    faults = chain(_misfits(question.rows, model, claim), _faults(question, model, claim))
    reason, row = next(faults, ("its predicate is false", None))
    if row is None or (
        type(question) in (Question, SearchQuestion) and question.rows_per_example == 1
    ):
        return reason, row
    example = min(question.by_example({row: mpq(1)}))
    return f"{reason} (that is one of the inequalities on the table's row {example})", example


def _misfits(rows: Rows, model: Model | None, claim: claims.Claim) -> Faults:
    if not isinstance(claim, claims.AboutModel):
        return
    if model is None:
        yield "it is about the model, and there is none", None
    elif wrong := widths(model) - {rows.width}:
        yield f"the model has {min(wrong)} weights, and the data needs {rows.width}", None
    elif not isinstance(model, Linear) and not isinstance(claim, claims.Errors | claims.ErrorBound):
        yield "it needs a linear model, and this one votes", None


def _faults(question: Question, model: Model | None, claim: claims.Claim) -> Faults:
    rows = question.rows
    if isinstance(claim, claims.Separates | claims.Margin) and isinstance(model, Linear):
        yield from _scores("the model", model.weights, rows, lambda s: s > 0, "> 0")
    match claim, model:
        case claims.Errors(listed), Linear() | Ensemble() | Voted():
            yield from _row_list("the list of errors", listed, rows)
            for i in sorted({*listed} ^ {*errors_of(model, question.rows, question.ties).rows}):
                found = "right, but listed as an error" if i in listed else "wrong, but not listed"
                if isinstance(model, Linear):
                    found += f": w·z = {number(dot(model.weights, rows.z(i)))}"
                yield f"row {i} is {found}", i
        case claims.ErrorBound(listed, confidence, bound), _:
            yield from _faults(question, model, claims.Errors(listed))
            found = f"{len(question.examples(listed)):,} errors at confidence {number(confidence)}"
            yield f"{found} do not bound the true error by {number(bound)}", None
        case claims.Inseparable(witness), _:
            yield from _witness("the witness", witness, rows)
        case claims.SeparatedRows(), _:
            yield from _separated_rows(claim, rows)
        case claims.Overlap() | claims.OverlapFates(), _:
            yield from _overlap(without_fates(claim), rows)
            yield from _coefficients(claim, rows) if isinstance(claim, claims.OverlapFates) else ()
        case claims.Margin(), Linear(w):
            yield from _margin(claim, w, question)
        case claims.Coefficients(), _:
            yield from _coefficients(claim, rows)
        case claims.LowerBound(), _:
            yield from _lower_bound(claim, rows)


def _scores(
    what: str, w: Vector, rows: Rows, good: Callable[[Signs], Bools], wanted: str
) -> Faults:
    if len(w) != rows.width:
        yield f"{what} has {len(w)} entries, and the data needs {rows.width}", None
    for i in np.flatnonzero(~good(rows.signs(w)))[:1].tolist():
        yield f"{what} has w·z = {number(dot(w, rows.z(i)))} on row {i}, expected {wanted}", i


def _strangers(what: str, named: Iterable[int], rows: Rows) -> Faults:
    for i in named:
        if not 0 <= i < len(rows):
            yield f"{what} names row {i}, and the data has rows 0 to {len(rows) - 1}", None


def _row_list(what: str, listed: Sequence[int], rows: Rows) -> Faults:
    for a, b in pairwise(listed):
        if b <= a:
            yield f"{what} has row {b} after {a}, expected increasing", None
    yield from _strangers(what, listed, rows)


def _positive(what: str, multipliers: claims.Multipliers, rows: Rows) -> Faults:
    yield from _strangers(what, multipliers, rows)
    for i, multiplier in multipliers.items():
        if multiplier <= 0:
            yield f"{what} has λ = {number(multiplier)} on row {i}, expected > 0", i


def _sum(what: str, multipliers: claims.Multipliers, rows: Rows, target: Sequence[int]) -> Faults:
    yield from _positive(what, multipliers, rows)
    for j, (found, expected) in enumerate(zip(rows.combine(multipliers), target, strict=False)):
        if found != expected:
            yield f"{what} has Σ λ z = {number(found)} in entry {j}, expected {expected}", None


def _witness(what: str, witness: claims.Multipliers, rows: Rows) -> Faults:
    if not witness:
        yield f"{what} is empty, expected at least one row", None
    yield from _sum(what, witness, rows, [0] * rows.width)


def _direction(claim: claims.SeparatedRows | claims.Overlap, rows: Rows) -> Faults:
    yield from _row_list("the list of separated rows", claim.rows, rows)
    tied, w, name = ~np.isin(np.arange(len(rows)), claim.rows), claim.direction, "the direction"
    yield from _scores(name, w, rows, lambda s: tied | (s > 0), "> 0, as it is listed")
    yield from _scores(name, w, rows, lambda s: ~tied | (s == 0), "0, as it is not listed")


def _separated_rows(claim: claims.SeparatedRows, rows: Rows) -> Faults:
    yield from _direction(claim, rows)
    tied = ~np.isin(np.arange(len(rows)), claim.rows)
    yield from _sum("the balance", claim.balance, rows, [0] * rows.width)
    for k, normal in enumerate(claim.normals):
        yield from _scores(f"normal {k}", normal, rows, lambda s: ~tied | (s == 0), "0")
    balanced = rows.take(np.array([*claim.balance], np.intp))
    balanced = balanced.select(balanced.filled_columns())
    found = rank(list(map(balanced.z, range(len(balanced)))))
    wanted = rows.width - rank(claim.normals)
    yield f"the rows of the balance have rank {found}, expected {wanted}", None


def _overlap(claim: claims.Overlap, rows: Rows) -> Faults:
    yield from _direction(claim, rows)
    yield from _positive("the balance", claim.multipliers, rows)
    tied, basis = ~np.isin(np.arange(len(rows)), claim.rows), set[int]()
    for i in (i for i in claim.multipliers if not tied[i]):
        yield f"the balance has row {i}, which is listed as separated", i
    for k, axis in enumerate(claim.axes):
        yield from _terms(f"axis {k}", axis, basis, rows)
        basis.add(axis[0][0])
    for k, normal in enumerate(claim.normals):
        yield from _terms(f"normal {k}", normal, basis, rows)
        w = [mpq(0)] * rows.width
        for j, value in normal:
            w[j] += value
        yield from _scores(f"normal {k}", tuple(w), rows, lambda s: ~tied | (s == 0), "0")
    spans, spanned = fast_spans(rows), tuple(basis.union(leads(claim.normals)))
    for j in () if spans.confined(claim.rows, spanned) else set(range(rows.width)) - {*spanned}:
        for i in np.flatnonzero(tied & (rows.select([j]).signs([mpq(1)]) != 0))[:1].tolist():
            yield f"row {i} is tied and not 0 in entry {j}, which leads no axis or normal", i
    if not is_accepted(Question(rows, False, tied), None, claim):
        yield "the balance is too rough: |Σ λ z|² is not well below every eigenvalue of AᵀA", None


def _terms(what: str, terms: claims.Terms, known: set[int], rows: Rows) -> Faults:
    if not terms or not terms[0][1]:
        yield f"{what} does not start with a value other than 0", None
    for k, (j, _) in enumerate(terms):
        if not 0 <= j < rows.width:
            yield f"{what} names entry {j}, and the data has entries 0 to {rows.width - 1}", None
        if k and j not in known:
            yield f"{what} has a term in entry {j}, which leads no earlier axis", None


def _beside_ties(
    what: str, blocked: claims.Blocked, target: Sequence[int], tied: claims.Overlap, rows: Rows
) -> Faults:
    """Σ λ z must differ from the target by a vector in the span of the tied rows."""
    in_normal = any(target[j] for normal in tied.normals for j, _ in normal)
    if not in_normal and any(target[j] for j in leads(tied.axes)):
        return  # the coefficient is finite, and its evidence is ignored
    yield from _positive(what, blocked.multipliers, rows)
    rest = tuple(a - b for a, b in zip(rows.combine(blocked.multipliers), target, strict=True))
    spanned = leads((*tied.axes, *tied.normals))
    for j in (j for j, value in enumerate(rest) if value and j not in spanned):
        found = number(rest[j] + target[j])
        yield f"{what} has Σ λ z = {found} in entry {j}, expected {target[j]}", None
    for k, normal in enumerate(tied.normals):
        if miss := score_of(normal, rest):
            yield f"{what} has a Σ λ z that is off by {number(miss)} along normal {k}", None


def _margin(claim: claims.Margin, w: Vector, question: Question) -> Faults:
    rows, slopes = question.rows, w[question.bias :]
    yield from _sum("the hull", claim.hull, rows, [])
    v, least = rows.combine(claim.hull), claim.lower_squared * dot(slopes, slopes)
    if (total := sum(claim.hull.values(), mpq(0))) != 1:
        yield f"the hull's multipliers add up to {number(total)}, expected 1", None
    if question.bias and v[0] != 0:
        yield f"the hull has Σ λ · label = {number(v[0])}, expected 0", None
    if dot(v, v) > claim.upper_squared:
        found, expected = number(dot(v, v)), number(claim.upper_squared)
        yield f"the hull has |Σ λ z|² = {found}, expected ≤ {expected}", None
    for i in np.flatnonzero(rows.signs(w, dot(w, v)) <= 0).tolist():  # the lowest is among these
        if (square := dot(w, rows.z(i)) ** 2) < least:
            yield f"row {i} has (w·z)² = {number(square)}, expected ≥ {number(least)}", i


def _coefficients(claim: claims.Coefficients | claims.OverlapFates, rows: Rows) -> Faults:
    rays = claim.rays
    if len(claim.fates) != rows.width:
        yield f"there are {len(claim.fates)} fates, expected {rows.width}", None
    for k, ray in enumerate(rays):
        yield from _scores(f"ray {k}", ray, rows, lambda s: s >= 0, "≥ 0")
    for j, entry in enumerate(claim.fates):
        for s, evidence in ((1, entry.positive), (-1, entry.negative)):
            what = f"the evidence on a {'positive' if s > 0 else 'negative'} coefficient {j}"
            if isinstance(evidence, claims.Blocked):
                target = [-s * (k == j) for k in range(rows.width)]
                if isinstance(claim, claims.OverlapFates):
                    yield from _beside_ties(what, evidence, target, claim.overlap, rows)
                else:
                    yield from _sum(what, evidence.multipliers, rows, target)
            elif evidence.index >= len(rays):
                yield f"{what} names ray {evidence.index}, and there are {len(rays)}", None
            elif s * (found := rays[evidence.index][j]) <= 0:
                yield f"{what} is ray {evidence.index}, where it is {number(found)}", None
        shown = claims.FATES[
            isinstance(entry.positive, claims.Ray), isinstance(entry.negative, claims.Ray)
        ]
        if entry.fate != shown:
            yield f"coefficient {j} is called {entry.fate}, and shown to be {shown}", None


def _lower_bound(claim: claims.LowerBound, rows: Rows) -> Faults:
    named = {node.row for node in claim.tree if isinstance(node, claims.Branch)}
    named.update(*claim.witnesses)
    yield from _strangers("it", named, rows)
    for k, witness in enumerate(claim.witnesses):
        yield from _witness(f"witness {k}", witness, rows)
    first, group = rows.groups()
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
