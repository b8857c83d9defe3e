"""What the chapters quote is still so. tests/test_docs.py and installed.py run their examples."""

import re

import pytest

from certron.course.unpacking import course_files
from tests.course.answers import COURSE
from tests.shared import ROOT
from tests.test_docs import BLOCK

CHAPTERS = sorted(COURSE.glob("*-*.md"))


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
    named = set(
        re.findall(r"`([A-Z]\w+\.v)`", "".join(page.read_text("utf-8") for page in CHAPTERS))
    )
    assert named
    assert named <= {name.rpartition("/")[2] for name in course_files()}


def test_the_tables_side_by_side_quote_the_files_at_their_heads():
    rows = re.findall(r"^\| (.*) \|$", (COURSE / "side-by-side.md").read_text("utf-8"), re.M)
    files, quoted = [], 0
    for cells in (row.split(" | ") for row in rows):
        if cells[0] == "The paper":
            files = [COURSE / re.search(r"\((.*)\)", cell)[1] for cell in cells[1:]]
            continue
        for cell, file in zip(cells[1:], files, strict=False):
            if code := re.fullmatch(r"`([^`]* [^`]*)`", cell):
                assert code[1].replace("\\|", "|") in file.read_text("utf-8")
                quoted += 1
    assert quoted >= 24
