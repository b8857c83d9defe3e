"""Packages are entered by their doors, and each sees only what it should.

import-linter holds the order of the layers; see pyproject.toml.
"""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import certron
from tests.shared import ROOT

SOURCE = Path(certron.__file__).parent
SEARCHES = ("_cone", "separation", "zero_one", "training", "estimators", "plots", "testing")


def imports(path):
    """The full name of everything that the file imports."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from ("." * node.level + f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def trespasses(package, name):
    """Whether the name passes through a `_module` of a package that the importer is not in."""
    parts = name.split(".")
    return not parts[0] or any(
        parts[0] == "certron" and part.startswith("_") and list(package[:depth]) != parts[:depth]
        for depth, part in enumerate(parts[2:], 2)
    )


def test_nothing_reaches_into_another_packages_private_modules():
    files = {path: path.relative_to(SOURCE.parent).parent.parts for path in SOURCE.rglob("*.py")}
    files |= dict.fromkeys((ROOT / "proofs" / "coq").rglob("*.py"), ())
    assert [(f.name, i) for f in files for i in imports(f) if trespasses(files[f], i)] == []


@pytest.mark.parametrize(
    ("package", "name", "expected"),
    [
        ("certron.cli", "certron.data._load.load", True),
        ("certron.cli", "certron.data.matrix._read", True),
        ("certron.data", "certron.data.formats._xlsx", True),
        ("certron.data", ".._cone._search", True),
        ("certron.data.formats", "certron.data._limits.MAX_CELLS", False),
        ("certron.cli", "certron._cone.decide.decide", False),
    ],
)
def test_the_rule_on_doors(package, name, expected):
    assert trespasses(package.split("."), name) is expected


def test_the_kernel_and_the_searches_read_no_table_label_or_intercept():
    hidden = {"matrix", "labels", "positive", "intercept"}
    for folder in ("_kernel", "_cone", "zero_one", "training"):
        for path in (SOURCE / folder).rglob("*.py"):
            used = {
                n.attr for n in ast.walk(ast.parse(path.read_bytes())) if type(n) is ast.Attribute
            }
            if folder == "_kernel" or path.stem == "evidence":
                used.discard("positive")  # the evidence on a positive coefficient
            assert not used & hidden or path.stem in ("_train", "_own_learner"), path


def test_the_check_command_loads_no_search_code(tmp_path):
    certron.separate(certron.load("ionosphere"), coefficients=True).save(tmp_path / "saved.json")
    program = (
        "import sys; from certron.cli._main import run;"
        "assert run(['check', 'ionosphere', 'saved.json']) == 0; print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    loaded = output.splitlines()[-1].split()
    assert "certron.verified.claims.separated_rows" in loaded
    searches = (*(f"certron.{name}" for name in SEARCHES), "numba", "flint", "highspy", "scipy")
    hints = ["certron._cone", "certron._cone.rows"]  # their interface, which holds no search
    assert sorted(name for name in loaded if name.startswith(searches)) == hints


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in (ROOT / "src/certron").rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.name)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
