"""Packages are entered by their doors, and each sees only what it should.

import-linter holds the order of the layers; see pyproject.toml.
"""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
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
        ("certron.cli", "certron._tables.matrix._read", True),
        ("certron.data", "certron._tables.formats._xlsx", True),
        ("certron.data", ".._cone._search", True),
        ("certron._tables.formats", "certron._tables._limits.MAX_CELLS", False),
        ("certron.cli", "certron._cone.decide.decide", False),
    ],
)
def test_the_rule_on_doors(package, name, expected):
    assert trespasses(package.split("."), name) is expected


def circle_in(package):
    """Modules that each import the next, back to the first, or None. A lazy import counts too."""
    files = {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        files[name.removesuffix(".__init__")] = path

    def module_of(name):
        return name if name in files else name.rpartition(".")[0]

    needs = {module: set(map(module_of, imports(path))) for module, path in files.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


def test_no_files_import_each_other_in_a_circle():
    assert circle_in(SOURCE) is None


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("import math", set()),
        ("def late():\n    from shop.a import thing", {"shop.a", "shop.b"}),
        ("if TYPE_CHECKING:\n    from shop import thing", {"shop", "shop.a", "shop.b"}),
    ],
)
def test_the_rule_on_circles(last, expected, tmp_path):
    (package := tmp_path / "shop").mkdir()
    for name, text in {"__init__": "import shop.a", "a": "from shop import b", "b": last}.items():
        (package / f"{name}.py").write_text(text)
    assert set(circle_in(package) or ()) == expected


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
    hints = [
        "certron._cone",
        "certron._cone.evidence",
        "certron._cone.rows",
    ]  # these hold no search
    assert sorted(name for name in loaded if name.startswith(searches)) == hints


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in (ROOT / "src/certron").rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.name)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
