"""docs/proofs.md says what the code, the properties and the theories hold."""

import importlib
import re

from proofs.coq.build import SOURCE, THEORIES, theorems
from proofs.coq.translator.modules import BOUNDARY, translate
from tests.shared import ROOT

PAGE = (ROOT / "docs" / "proofs.md").read_text("utf-8")
PROVED = theorems((path.stem, path.read_text("utf-8")) for path in THEORIES.glob("*.v"))
MODULES = [importlib.import_module(f"certron.verified.{m}") for m in translate(SOURCE).modules]
FUNCTIONS = {name: value for module in MODULES for name, value in vars(module).items()}


def rows(first_title):
    """Each row of the tables that start with this title, as the quoted names under each title."""
    for table in re.findall(rf"^\| {first_title} \|.*?\n\n", PAGE, re.MULTILINE | re.DOTALL):
        titles, _, *lines = (line.strip("| ").split(" | ") for line in table.strip().splitlines())
        for cells in lines:
            yield {t: re.findall(r"`(.*?)`", c) for t, c in zip(titles, cells, strict=True)}


def test_the_tables_list_every_contract_on_its_function():
    assert {(*row["Lemma"], *row["Contract of"]) for row in rows("Lemma")} == {
        (contract.description, name)
        for name, function in FUNCTIONS.items()
        for contract in getattr(function, "__postconditions__", ())
    }


def test_each_lemma_has_one_name_at_all_three_levels():
    properties = (ROOT / "proofs" / "test_theorems.py").read_text("utf-8")
    for row in rows("Lemma"):
        (name,) = row["Lemma"]
        assert row["Coq"][0] == f"Contracts.{name}"
        assert set(row["Coq"]) <= set(PROVED)
        assert (f"Paper.{name}" in row["Coq"]) == (f"Paper.{name}" in PROVED)
        if FUNCTIONS[name].__module__.endswith(".lemmas"):
            assert row["Property"] == [f"test_{name}"]
            assert f"def test_{name}(" in properties


def test_every_predicate_of_the_reference_checker_has_its_theorem():
    reference = (SOURCE.parent / "certificates" / "_reference.py").read_text("utf-8")
    listed = {row["Predicate"][0]: row["Coq"][0] for row in rows("Predicate")}
    assert set(listed) == set(re.findall(r"\w*claims?\.(\w+)\(", reference))
    for name, theorem in listed.items():
        assert theorem in PROVED
        assert theorem.endswith(f".{name}_sound")


def test_the_page_names_every_theory_and_every_untranslated_module():
    assert set(re.findall(r"`(\w+\.v)`", PAGE)) == {path.name for path in THEORIES.glob("*.v")}
    trusted = PAGE.partition("## What remains trusted")[2]
    assert all(f"`{module}.py`" in trusted for module in BOUNDARY)
