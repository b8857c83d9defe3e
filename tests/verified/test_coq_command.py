"""`python -m proofs.coq`, and Coq's check of a saved result."""

import json
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

import certron
from proofs.coq import __main__ as command

pytestmark = pytest.mark.xdist_group("coq")

HEADER = '"x *) Axiom oops : False. (*",y\n'
APART = HEADER + "0.1,no\n0.2,no\n0.3,yes\n"
MIXED = HEADER + "0.1,no\n0.4,no\n0.3,yes\n"


def invoke(*arguments):
    return CliRunner().invoke(command.main, list(map(str, arguments)))


@pytest.fixture
def check(build, monkeypatch, tmp_path):
    """Save what `finder` says of one file's text, and have Coq check it against another's."""
    monkeypatch.setattr(command, "_build", lambda source: nullcontext(build))

    def run(text, later_text, finder=certron.separate, **options):
        data, saved = tmp_path / "data.csv", tmp_path / "saved.json"
        data.write_text(text)
        finder(certron.load(data), **options).save(saved)
        data.write_text(later_text)
        return invoke("check", data, saved)

    return run


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (APART, {}, "the weights separate all 3 rows"),
        (MIXED, {}, "no weights separate the 3 rows"),
        (APART, {"intercept": False}, "no weights separate the 3 rows"),
    ],
)
def test_coq_accepts_a_true_claim(check, build, text, options, words):
    result = check(text, text, **options)
    assert (result.exit_code, result.output.splitlines()[0]) == (0, f"Coq checked that {words}.")
    assert "Lines left out: none" in result.output
    assert ("Not checked by Coq: separated-rows" in result.output) == words.startswith("no")
    assert "oops" not in (build.directory / "Script.v").read_text()


@pytest.mark.parametrize(("text", "later_text"), [(APART, MIXED), (MIXED, APART)])
def test_coq_rejects_a_claim_about_changed_data(check, text, later_text):
    result = check(text, later_text)
    assert result.exit_code == 1
    assert "Coq rejects the claim that" in result.output


def test_the_data_must_be_what_the_certificate_describes(check):
    result = check(APART, APART + "0.4,yes\n")
    assert result.exit_code == 1
    assert "4 rows, and the certificate is about 3" in result.output


def test_numbers_too_long_for_coq_are_not_called_false(check):
    text = f"x,y\n0,no\n{'9' * 3990}e4000,yes\n"
    result = check(text, text, certron.certify, model=[-(10**20000), 10**20000])
    assert result.exit_code == 2
    assert "too long" in result.output


def test_other_claims_are_sent_to_the_reference_checker(check):
    result = check(MIXED, MIXED, certron.certify, model=[0, 1])
    assert result.exit_code == 2
    assert "--reference" in result.output


@pytest.mark.slow
def test_the_whole_build_reports_its_audit(check):
    assert "every contract, with no axioms" in invoke().output


def test_show_prints_a_translation():
    assert invoke("show", "normsq").output.split()[-3:] == ["(py_dot", "v_v", "v_v)."]
    assert invoke("show", "qvec").exit_code == 2


def test_a_refusal_is_a_message(tmp_path):
    (tmp_path / "sample.py").write_text("import os")
    result = invoke("--source", tmp_path)
    assert result.exit_code == 1
    assert "sample.py:1: `import os`" in result.output


def test_without_coq_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = invoke()
    assert result.exit_code == 2
    assert "apt-get install coq" in result.output


def test_a_true_witness_does_not_excuse_a_false_claim_beside_it(check, tmp_path):
    assert check(MIXED, MIXED).exit_code == 0
    document = json.loads((tmp_path / "saved.json").read_text())
    bound = {"claim": "lower-bound", "errors": 3, "witnesses": [], "tree": [{"uses": {}}]}
    document["claims"].append(bound)
    (tmp_path / "saved.json").write_text(json.dumps(document))
    result = invoke("check", tmp_path / "data.csv", tmp_path / "saved.json")
    assert result.exit_code == 1
    assert "claim 'lower-bound' fails" in result.output
    assert "Coq checked" not in result.output
