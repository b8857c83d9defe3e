"""The file that Coq reads is the file that runs."""

import os
import py_compile
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from py_compile import PycInvalidationMode

import pytest

from certron.prover.coq import SOURCE
from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate
from tests.shared import ROOT


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(SOURCE, tmp_path / "verified", ignore=shutil.ignore_patterns("*.pyc"))


def test_the_default_source_is_the_package_that_python_imports(tmp_path):
    copy = shutil.copytree(SOURCE.parent, tmp_path / "certron")
    command = [sys.executable, "-c", "from certron.prover.coq import SOURCE; print(SOURCE)"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == str(copy / "verified")


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("layers/__init__.py", "in place of layers.py"),
        ("layers/__init__.pyc", "in place of layers.py"),
        (f"layers{EXTENSION_SUFFIXES[0]}", "in place of layers.py"),
        (f"claims/overlap{EXTENSION_SUFFIXES[0]}", "in place of overlap.py"),
        (f"claims/__init__{EXTENSION_SUFFIXES[0]}", "in place of __init__.py"),
        ("guards/__init__.py", "in place of guards.py"),
        (f"__init__{EXTENSION_SUFFIXES[-1]}", "in place of __init__.py"),
        ("extra/__init__.pyc", "Coq would not read it"),
        ("extra/inner.py", "Coq would not read it"),
        ("extra.pyc", "Coq would not read it"),
        (f"extra{EXTENSION_SUFFIXES[0]}", "Coq would not read it"),
    ],
)
def test_anything_else_that_python_would_import_is_refused(source, file, words):
    (source / file).parent.mkdir(exist_ok=True)
    (source / file).touch()
    with pytest.raises(Refusal, match=rf"^{file.partition('/')[0]}.*{words}"):
        translate(source)


def test_files_that_python_would_not_import_are_left_alone(source):
    for name in ("layers.py.bak", "layers.pyc", "notes.txt", ".hidden"):
        (source / name).touch()
    assert translate(source).gallina == translate(SOURCE).gallina


def cache_another_text(file, mode, level):
    """Leave the bytecode of a text that differs from the file's, with the same size and time."""
    text, times = file.read_bytes(), file.stat()
    for content in (text.replace(b"len(witness) > 0", b"len(witness) > 9"), text):
        file.write_bytes(content)
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
        if content != text:
            py_compile.compile(file, invalidation_mode=mode, optimize=level, doraise=True)


@pytest.mark.parametrize("level", [0, 1, 2])
@pytest.mark.parametrize(
    "mode", [PycInvalidationMode.TIMESTAMP, PycInvalidationMode.UNCHECKED_HASH]
)
def test_bytecode_that_would_run_in_place_of_the_source_is_refused(source, mode, level):
    cache_another_text(source / "claims/separability.py", mode, level)
    with pytest.raises(Refusal, match=r"\.pyc: Python would run this in place of separability"):
        translate(source)


def test_bytecode_that_is_true_or_that_python_would_discard_is_accepted(source):
    cache_another_text(source / "claims/separability.py", PycInvalidationMode.CHECKED_HASH, 0)
    cache_another_text(source / "claims/separability.py", PycInvalidationMode.TIMESTAMP, 1)
    os.utime(source / "claims/separability.py", (0, 0))
    for level in range(3):
        py_compile.compile(source / "layers.py", optimize=level, doraise=True)
    assert translate(source).gallina == translate(SOURCE).gallina
