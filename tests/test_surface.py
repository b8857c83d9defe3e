"""The public names are exactly those in the reference, and stubs describe things that exist."""

import ast
import re
import subprocess
import sys
from importlib import import_module

import pytest

import certron
from tests.shared import ROOT

PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def cells(heading):
    """The first two cells of each row of the table under `heading`, as the names in them."""
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:3] for line in section.splitlines() if line.startswith("| ")][1:]
    return [[re.findall(r"`([\w.]+)`", cell) for cell in row] for row in rows]


SURFACE = {package: names for (package,), names in cells("Packages")} | {
    "certron": [name for (name,), _ in cells("`certron`")],
    "certron.verified": [name for _, names in cells("`certron.verified`") for name in names],
}


@pytest.mark.parametrize("package", SURFACE)
def test_exports_match_the_reference(package):
    module = import_module(package)
    assert sorted(module.__all__) == sorted(SURFACE[package])
    assert all(hasattr(module, name) for name in module.__all__)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(certron, "trian")


def test_the_verified_core_loads_without_numpy():
    program = "import sys, certron.verified; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


STUBS = [*(ROOT / "typestubs").rglob("*.pyi"), ROOT / "src/certron/verified/gmp.pyi"]


@pytest.mark.parametrize("stub", [s for s in sorted(STUBS) if s.read_text()], ids=lambda s: s.stem)
def test_stubs_declare_only_what_exists(stub):
    parts = stub.relative_to(ROOT).with_suffix("").parts[1:]
    module = import_module(".".join(parts).removesuffix(".__init__"))
    for node in ast.parse(stub.read_text()).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            real = getattr(module, node.name)
            methods = [item.name for item in node.body if isinstance(item, ast.FunctionDef)]
            assert [name for name in methods if not hasattr(real, name)] == []
