"""Ten learners as a researcher first wrote them are accepted, and mean in Coq what they do."""

import random
from pathlib import Path

import pytest

from certron.prover.translator.kinds import Refusal
from tests.prover.comparing import outcomes, translated

FOLDER = Path(__file__).parents[1] / "learners/drafts"
DRAFTS = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("[a-z]*.py"))}
MEAN = "sum((dot(w, x) - y) ** 2 for x, y in D) / 2"
MENDED = {
    name: text.replace(MEAN, "sum((dot(w, x) - y) ** 2 for x, y in D) / mpq(2)")
    for name, text in DRAFTS.items()
}


def test_the_one_line_that_is_refused_gives_a_float(tmp_path):
    with pytest.raises(Refusal, match="int / int") as refused:
        translated(tmp_path, DRAFTS["gd"])
    assert len(refused.value.lines) == 1
    assert isinstance(eval(MEAN, {"D": ()}), float)
    assert [name for name in DRAFTS if MENDED[name] != DRAFTS[name]] == ["gd"]


def test_all_else_is_accepted(tmp_path):
    found = [translated(tmp_path, text, name) for name, text in MENDED.items()]
    assert (len(found), sum(len(each.lemmas) for each in found)) == (10, 13)


@pytest.mark.slow
def test_coq_gets_pythons_values_and_knows_where_it_raises(theories, tmp_path):
    translations = [translated(tmp_path, text, name) for name, text in MENDED.items()]
    found = outcomes(theories, translations, random.Random(0), 100)
    assert [each for each in found if not each.same or (each.safe and each.error)] == []
    returned = {each.function for each in found if each.safe}
    assert returned >= {each.function for each in found} - {"ada.reweight"}  # its sum must be 1
