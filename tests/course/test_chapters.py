"""What the chapters quote is still so. tests/test_docs.py runs their other examples."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from certron.prover.coq import INSTALL_HINT, THEORIES, has_coq
from tests.shared import ROOT
from tests.test_docs import BLOCK

CHAPTERS = sorted((ROOT / "docs" / "course").glob("[0-9]-*.md"))
ON_COQ = CHAPTERS[6].read_text("utf-8")


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)
def test_quotations_match_their_source(page):
    """A quotation names its file in a first comment, and a line of `...` skips forward."""
    blocks = BLOCK.findall(page.read_text("utf-8"))
    quotations = [text for language, text in blocks if language in ("python", "coq")]
    assert quotations
    for quotation in quotations:
        comment, _, quoted = quotation.partition("\n")
        rest = (ROOT / comment.split()[1]).read_text("utf-8")
        for part in re.split(r"^\.\.\.\n", quoted, flags=re.MULTILINE):
            assert part in rest, f"{comment} no longer has:\n{part}"
            rest = rest.partition(part)[2]


def test_the_coq_files_that_are_named_exist():
    named = set(re.findall(r"`(\w+\.v)`", ON_COQ))
    assert named
    assert named <= {path.name for path in THEORIES.glob("*.v")}


@pytest.mark.skipif(not has_coq(), reason=INSTALL_HINT)
def test_coq_rejects_the_slip_as_the_chapter_says(tmp_path):
    blocks = BLOCK.findall(ON_COQ)
    ((_, commands), (_, expected)) = next(pair for pair in pairwise(blocks) if pair[1][0] == "text")
    for name in ("src", "proofs"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        commands,
        shell=True,
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.stderr.startswith(expected)
