"""The proved predicates decide every check, and nothing gets past them."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import certron
from certron._design.reading import as_dataset
from certron._kernel import oracles, primitives
from certron._kernel.claims import Inseparable
from certron._kernel.gate import Checked, Rejected
from certron._kernel.models import Linear
from certron._support import hints
from certron.certificates import issue as issuing
from certron.certificates.issue import CheckFailed, issue
from certron.verified import qvec
from certron.verified.claims import lower_bound, model_errors, overlap, separability, separated_rows
from tests.certificates.samples import LINE, MAKERS, sample
from tests.certificates.test_clauses import TRUE, edited

CLAUSES = [
    (separability, "separates", "separator", False),
    (separability, "inseparable", "overlap", False),
    (separability, "margin_bounds", "margin", False),
    (separability, "coefficient_fates_on_rows", "fates", False),
    (separability, "coefficient_fates_on_evidence", "fates", False),
    (separated_rows, "separated_rows_on_rows", "fates", None),
    (separated_rows, "separated_rows_on_evidence", "fates", False),
    (model_errors, "linear_errors", "bracket", False),
    (model_errors, "ensemble_errors_found", "ensemble", None),
    (model_errors, "voted_errors_found", "voted", None),
    (lower_bound, "lower_bound", "bracket", False),
]


@pytest.mark.parametrize(("module", "name", "kind", "no"), CLAUSES, ids=[c[1] for c in CLAUSES])
def test_a_default_check_and_every_result_go_by_the_proved_predicate(
    module, name, kind, no, monkeypatch
):
    X, y, document = sample(kind)
    assert certron.check(X, y, certificate=document)
    monkeypatch.setattr(module, name, lambda *_: no)
    assert not certron.check(X, y, certificate=document)
    with pytest.raises(certron.CertronError, match="fails"):
        MAKERS[kind][1](X, y, **MAKERS[kind][2])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("overlap_on_rows", "near"),
        ("overlap_on_evidence", "near"),
        ("overlap_fates_on_evidence", "near-fates"),
    ],
)
def test_an_overlap_that_its_predicate_rejects_gives_way_to_an_exact_balance(
    name, kind, monkeypatch
):
    X, y, document = sample(kind)
    assert certron.check(X, y, certificate=document)
    monkeypatch.setattr(overlap, name, lambda *_: False)
    assert not certron.check(X, y, certificate=document)
    assert "separated-rows" in repr(certron.separate(X, y, **MAKERS[kind][2]).certificate)


def test_nothing_but_the_predicate_objects_to_a_false_claim(monkeypatch):
    X, y, document = sample("separator")
    document["model"]["weights"] = ["0"] * 3
    assert not certron.check(X, y, certificate=document)
    monkeypatch.setattr(separability, "separates", lambda *_: True)
    assert certron.check(X, y, certificate=document)


def test_a_rejection_stands_without_its_explanation(monkeypatch):
    X, y, document = sample("separator")
    document["model"]["weights"] = ["0"] * 3
    monkeypatch.setattr(issuing, "explain", lambda *_: ("no idea", None))
    assert certron.check(X, y, certificate=document).reason == "claim 'separates' fails: no idea"


def files_run_by(work):
    seen = set()
    sys.setprofile(lambda frame, *_: seen.add(frame.f_code.co_filename))
    try:
        assert work()
    finally:
        sys.setprofile(None)
    return seen


@pytest.mark.parametrize("kind", MAKERS)
def test_the_reference_check_runs_no_primitive(kind):
    X, y, document = sample(kind)
    for reference in (False, True):
        ran = files_run_by(partial(certron.check, X, y, certificate=document, reference=reference))
        assert (primitives.__file__ in ran) is not reference


@pytest.mark.parametrize("hint", [(1, 0), (0, 0), (-7, 1), (5, 0), (5, 1)])
def test_no_hint_makes_a_false_rank_pass(hint, monkeypatch):
    X, y, true = TRUE["quasi"]
    document = edited(true, {"normals": []})
    p, entry = hint
    monkeypatch.setattr(oracles, "left_inverse", lambda n, vs: (p, ((entry,) * len(vs),) * n))
    assert "rank" in certron.check(X, y, certificate=document).reason


def test_the_hint_outlasts_a_prime_that_hides_the_rank():
    p = hints.left_inverse(1, ((1,),))[0]
    q, inverse = hints.left_inverse(2, ((p, 0), (2 * p, 0), (3, 1)))
    assert q > p
    assert (np.array(inverse) @ [[p, 0], [2 * p, 0], [3, 1]] % q).tolist() == [[1, 0], [0, 1]]


def test_a_checked_claim_cannot_be_made_or_altered_without_the_check():
    (checked,) = certron.train(*LINE).certificate.checked
    with pytest.raises(Rejected):
        replace(checked, model=Linear(qvec([1, 0, 0])))
    with pytest.raises(Rejected):
        Checked(checked.parts, None, (Inseparable({}),))


def test_a_claim_checked_on_other_data_or_weights_is_checked_again():
    data = as_dataset(*LINE)
    certificate = certron.train(data).certificate
    with pytest.raises(CheckFailed):
        issue(as_dataset(LINE[0], [1, 0, 0, 1]), certificate.model, certificate.checked)
    with pytest.raises(CheckFailed):
        issue(data, Linear(qvec([1, 0, 0])), certificate.checked)


def test_no_result_can_be_built_around_claims_that_were_spliced_in(tmp_path):
    result = certron.train(*LINE)
    result.save(tmp_path / "saved.json")
    spliced = replace(result.certificate, claims=(*result.certificate.claims, Inseparable({})))
    for certificate in (spliced, certron.load_certificate(tmp_path / "saved.json")):
        with pytest.raises(TypeError, match="checked"):
            replace(result, certificate=certificate)
