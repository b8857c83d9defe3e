"""Wherever a table is cut, the gate gives the same answer, and a rejection has a reason."""

import json
import sys
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np
import pytest

import certron
from certron._cone.evidence import evidence_rows, with_rows
from certron._kernel import primitives
from certron._kernel.claims import Counted, listed_rows
from certron._kernel.gate import Checked, EvidenceRows, Parts, Question, Rejected
from certron.certificates._explain import explain
from certron.certificates.certificate import question_in
from tests.certificates.test_clauses import FALSE, TRUE, edited


@dataclass
class Cut(Parts):
    """A question in parts that end at these rows, with only the named rows as evidence."""

    whole: Question
    ends: tuple[int, ...]

    def only(self, rows):
        rows = np.array(rows, np.intp)
        return Question(self.whole.rows.take(rows), self.whole.bias, self.whole.ties[rows])

    def gather(self, held, work, merge):
        named = sorted(set().union(*map(evidence_rows, held)))
        height = len(self.whole.rows)
        found = [work(self.only(range(a, b)), a) for a, b in pairwise((0, *self.ends, height))]
        numbers = [i for i in named if 0 <= i < height]
        return reduce(merge, found), EvidenceRows(self.only(numbers), numbers)


def cuts(whole):
    """Into two at each row, and so with an empty part too, and into single rows."""
    height = len(whole.rows)
    return [*(Cut(whole, (i,)) for i in range(height + 1)), Cut(whole, tuple(range(1, height)))]


@pytest.fixture
def opened(tmp_path):
    def open_case(name, edits):
        X, y, document = TRUE[name]
        (path := tmp_path / "saved.json").write_text(json.dumps(edited(document, edits)))
        saved, intercept = certron.load_certificate(path), document["data"]["intercept"]
        weights = [0] * (len(X[0]) + intercept)
        whole = question_in(certron.certify(X, y, model=weights, intercept=intercept).certificate)
        return whole, saved.model, saved.claims[0]

    return open_case


def objection(parts, model, claim, reference=False):
    try:
        Checked(parts, model, (claim,), reference)
    except Rejected as rejection:
        return explain(rejection)[0]
    return None


def is_split(name):
    return TRUE[name][2]["claims"][0]["claim"] not in ("margin", "lower-bound")


CASES = [(name, {}) for name in TRUE if is_split(name)]
CASES += [(name, edits) for name, edits, _ in FALSE if is_split(name)]


@pytest.mark.parametrize(("name", "edits"), CASES)
def test_no_cut_changes_the_answer(opened, name, edits):
    whole, model, claim = opened(name, edits)
    expected = objection(whole, model, claim)
    for parts in cuts(whole):
        for reference in (False, True):
            found = objection(parts, model, claim, reference)
            assert (found is None) == (expected is None)
            assert found != "its predicate is false"


@pytest.mark.parametrize("name", ["errors", "ensemble", "voted", "quasi", "overlap", "collinear"])
def test_a_list_may_be_counted_with_no_primitive(opened, name):
    whole, model, claim = opened(name, {})
    counted, ran = Counted(len(listed_rows(claim)), with_rows(claim, ())), set()
    for parts in (whole, *cuts(whole)):
        assert objection(parts, model, counted) is None
        assert "it counts" in objection(parts, model, replace(counted, count=counted.count + 1))
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code.co_filename))
    try:
        Checked(whole, model, (counted,), reference=True)
    finally:
        sys.setprofile(None)
    assert primitives.__file__ not in ran


@pytest.mark.parametrize("name", [name for name in TRUE if not is_split(name)])
def test_a_claim_that_needs_every_row_at_once_is_refused(opened, name):
    whole, model, claim = opened(name, {})
    with pytest.raises(certron.InputError, match="whole table in memory"):
        Checked(Cut(whole, (1,)), model, (claim,))
