"""What is false of a table in memory is false of its shards."""

import json
from dataclasses import replace

import dask.array as da
import numpy as np
import pytest

import certron
from certron._kernel.claims import (
    Blocked,
    Coefficient,
    Coefficients,
    Counted,
    ErrorBound,
    Errors,
    Inseparable,
    Overlap,
    Ray,
    SeparatedRows,
    Separates,
)
from certron._kernel.models import Linear
from certron._support import mpq

pytestmark = pytest.mark.usefixtures("in_one_thread")


def q(*numbers):
    return tuple(map(mpq, numbers))


# Rows 0 to 5 are tied, and span the first two columns. Rows 6 and 7 are separated by the third.
X = np.array(
    [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0], [0, 0, 1], [1, 0, 2]]
)
y = np.array([1, 0, 1, 0, 1, 0, 1, 1])
UP, BALANCE = q(0, 0, 1), dict.fromkeys(range(4), mpq(1))
AXES = ((0, mpq(1000)),), ((1, mpq(1000)),)
EXACT, NEAR = SeparatedRows((), UP, BALANCE, (UP,)), Overlap((), UP, BALANCE, AXES)
PAIR = {0: mpq(1), 1: mpq(1)}
FATES = (
    Coefficient("finite", Blocked({1: mpq(1)}), Blocked({0: mpq(1)})),
    Coefficient("finite", Blocked({3: mpq(1)}), Blocked({2: mpq(1)})),
    Coefficient("+inf", Ray(0), Blocked({6: mpq(1)})),
)
CASES = {
    "exact": (True, Counted(2, EXACT)),
    "exact, listed": (True, replace(EXACT, rows=(6, 7))),
    "exact, miscounted": (False, Counted(3, EXACT)),
    "a row left off the list": (False, replace(EXACT, rows=(6,))),
    "a row past the end": (False, replace(EXACT, rows=(6, 7, 8))),
    "a list out of order": (False, replace(EXACT, rows=(7, 6))),
    "no normals": (False, Counted(2, replace(EXACT, normals=()))),
    "too small a span": (False, Counted(2, replace(EXACT, balance=PAIR))),
    "a false normal": (False, Counted(2, SeparatedRows((), UP, PAIR, (UP, q(0, 1, 0))))),
    "separated rows called tied": (False, Counted(0, replace(EXACT, direction=q(0, 0, 0)))),
    "a direction below 0": (False, Counted(0, replace(EXACT, direction=q(0, 0, -1)))),
    "a short direction": (False, Counted(0, replace(EXACT, direction=q(0, 1)))),
    "no balance": (False, Counted(2, replace(EXACT, balance=BALANCE | {0: mpq(2)}))),
    "near": (True, Counted(2, NEAR)),
    "near, miscounted": (False, Counted(1, NEAR)),
    "near, with an axis left out": (False, Counted(2, Overlap((), UP, PAIR, AXES[:1]))),
    "near, and not pinned down": (False, Counted(2, replace(NEAR, multipliers=PAIR))),
    "near, with a false normal": (
        False,
        Counted(2, Overlap((), UP, PAIR, AXES[:1], (((1, mpq(1)), (0, mpq(1))),))),
    ),
    "near, with no such column": (False, Counted(2, replace(NEAR, normals=(((9, mpq(1)),),)))),
    "a witness": (True, Inseparable(PAIR)),
    "no witness": (False, Inseparable({0: mpq(1), 7: mpq(1)})),
    "a witness past the end": (False, Inseparable(PAIR | {8: mpq(1)})),
    "fates": (True, Coefficients(FATES, (UP,))),
    "a ray outside the cone": (False, Coefficients(FATES, (UP, q(0, 0, -1)))),
    "no separator": (False, Separates()),
    "errors": (True, Counted(6, Errors(()))),
    "errors, miscounted": (False, Counted(5, Errors(()))),
    "errors, mislisted": (False, Errors((0, 1, 2, 3, 4, 6))),
    "a bound": (True, Counted(6, ErrorBound((), mpq("0.9"), mpq("0.94")))),
    "too low a bound": (False, Counted(6, ErrorBound((), mpq("0.9"), mpq("0.93")))),
}


@pytest.mark.parametrize("name", CASES)
def test_both_checkers_agree(name):
    holds, claim = CASES[name]
    true = certron.certify(X, y, model=UP, intercept=False).certificate
    is_about_model = isinstance(getattr(claim, "claim", claim), Separates | Errors | ErrorBound)
    saved = replace(true, model=Linear(UP) if is_about_model else None, claims=(claim,))
    assert certron.check(X, y, certificate=saved).valid is holds
    for height, reference in ((3, False), (5, True)):
        found = certron.check(da.from_array(X, height), y, certificate=saved, reference=reference)
        assert found.valid is holds


def test_a_rejection_names_the_row_of_the_whole_table():
    cells, labels = np.arange(100.0)[:, None], np.arange(100) > 40
    saved = certron.separate(cells, labels)
    labels[77] = False
    found = certron.check(da.from_array(cells, 30), labels, certificate=saved)
    assert (found.row, found.same_table) == (77, False)
    assert found.reason == certron.check(cells, labels, certificate=saved).reason


def test_more_rows_or_other_columns_make_a_certificate_false():
    saved = certron.separate(X[:6], y[:6])
    found = certron.check(
        da.from_array(np.tile(X[:6], (2, 1)), 5), np.tile(y[:6], 2), certificate=saved
    )
    assert not found
    found = certron.check(da.from_array(X[:6, :2], 5), y[:6], certificate=saved)
    assert "X has 2 features and the model has 3" in found.reason


def test_a_counted_claim_that_lists_rows_is_malformed(tmp_path):
    certron.certify(da.from_array(X), y, model=UP, intercept=False).save(path := tmp_path / "c")
    saved = json.loads(path.read_text())
    assert saved["claims"] == [
        {"claim": "counted", "count": 6, "of": {"claim": "errors", "rows": []}}
    ]
    saved["claims"][0]["of"]["rows"] = [1]
    with pytest.raises(certron.InputError, match="must list none"):
        certron.check(X, y, certificate=saved)


def test_a_kernels_witness_must_be_among_its_supports():
    cells, labels = np.arange(6.0)[:, None], np.arange(6) % 2
    saved = certron.train(cells, labels, algorithm="kernel").certificate
    assert certron.check(da.from_array(cells, 4), labels, certificate=saved)
    family = replace(saved.spec.family, supports=(q(9),) * len(saved.model.weights))
    errors = Errors(tuple(range(6)))
    moved = replace(
        saved,
        spec=replace(saved.spec, family=family),
        model=Linear(q(*[0] * len(family.supports))),
        claims=(errors, saved.claims[-1]),
    )
    for table in (cells, da.from_array(cells, 4)):
        assert "is not a support" in certron.check(table, labels, certificate=moved).reason
