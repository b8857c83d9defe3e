"""docs/proofs.md says what the code, the properties and the theories hold."""

import importlib
import re

from certron._kernel import primitives
from certron.prover.coq import SOURCE, THEORIES
from certron.prover.translator.modules import BOUNDARY, translate
from certron.verified import lemmas
from proofs.coq.build import pinned, predicates, theorems
from tests.shared import ROOT

PAGE = (ROOT / "docs" / "proofs.md").read_text("utf-8")
TEXTS = {path.stem: path.read_text("utf-8") for path in THEORIES.rglob("*.v")}
PROVED, PINNED = theorems(TEXTS.items()), pinned(TEXTS.items())
MODULES = [importlib.import_module(f"certron.verified.{m}") for m in translate(SOURCE).modules]
FUNCTIONS = {name: value for module in MODULES for name, value in vars(module).items()}


def rows(first_title):
    """Each row of the tables that start with this title, as the quoted names under each title."""
    for table in re.findall(rf"^\| {first_title} \|.*?\n\n", PAGE, re.MULTILINE | re.DOTALL):
        titles, _, *lines = (line.strip("| ").split(" | ") for line in table.strip().splitlines())
        for cells in lines:
            yield {t: re.findall(r"`(.*?)`", c) for t, c in zip(titles, cells, strict=True)}


def test_the_tables_list_every_contract_on_its_function():
    assert {(*row["Lemma"], name) for row in rows("Lemma") for name in row["Contract of"]} == {
        (contract.description, name)
        for name, function in FUNCTIONS.items()
        for contract in getattr(function, "__postconditions__", ())
    }


def test_each_lemma_has_one_name_at_all_three_levels():
    properties = "".join(path.read_text("utf-8") for path in (ROOT / "proofs").glob("test_*.py"))
    for row in rows("Lemma"):
        (name,) = row["Lemma"]
        assert row["Coq"][0] in PINNED
        assert row["Coq"][0].endswith(f".{name}")
        assert (f"Paper.{name}" in row["Coq"]) == (f"Paper.{name}" in PROVED)
        if "Property" in row or name in vars(lemmas):
            assert row["Property"] == [f"test_{name}"]
            assert f"def test_{name}(" in properties


def test_every_claim_predicate_has_its_theorem():
    sources = "".join(path.read_text("utf-8") for path in SOURCE.glob("claims/*.py"))
    typed = re.findall(r"^@typed\ndef (\w+)", sources, re.MULTILINE)
    listed = {row["Predicate"][0]: row["Coq"][0] for row in rows("Predicate")}
    assert set(typed) == set(translate(SOURCE).claims)
    assert set(listed) == set(predicates(typed))
    for name, theorem in listed.items():
        assert theorem.endswith(f".{name}_sound")


def test_every_theorem_that_the_docs_cite_is_pinned():
    """A page cites one as `File.name`, or quotes it under a comment that names its file."""
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages)
    files = "|".join(path.stem for path in THEORIES.rglob("*.v"))
    named = re.findall(rf"`({files})\.(?!v`)(\w+)`", text)
    quoted = re.findall(r"theories/\w+/(\w+)\.v \*\)\n(?:Theorem|Lemma) (\w+)", text)
    assert named
    assert quoted
    assert {".".join(parts) for parts in named + quoted} <= set(PINNED)


def test_the_pinned_statements_use_only_files_that_the_page_calls_trusted():
    trusted = set(re.findall(r"`(\w+)\.v`", PAGE.partition("## What remains trusted")[2]))
    assert set(PINNED.values()) <= trusted
    for name in trusted:
        text = TEXTS[name]
        required = re.findall(r"From Certron Require (?:Import |Export )?([\w\s]+)\.", text)
        assert set(" ".join(required).split()) <= {*trusted, "Generated", "Hazards"}


def test_the_page_names_every_theory_and_every_untranslated_module():
    assert set(re.findall(r"`(\w+)\.v`", PAGE)) == set(TEXTS)
    trusted = PAGE.partition("## What remains trusted")[2]
    assert all(f"`{name.split('.')[-1]}.py`" in trusted for name in BOUNDARY - {"boundary"})


def test_no_two_theories_share_a_name():
    """Coq knows a theory by its file's name alone, whatever its folder."""
    assert len(TEXTS) == len(list(THEORIES.rglob("*.v")))


def test_the_page_lists_every_primitive():
    public = {
        n
        for n, f in vars(primitives).items()
        if getattr(f, "__module__", "") == primitives.__name__
    }
    assert {row["Primitive"][0] for row in rows("Primitive")} == {n for n in public if n[0] != "_"}
