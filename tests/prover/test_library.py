"""Files are compiled side by side, once, and the file to blame does not depend on a race."""

import pytest

from certron.prover.coq import INSTALL_HINT, CoqRejected, Library, has_coq
from certron.prover.translator.modules import Translation

pytestmark = pytest.mark.skipif(not has_coq(), reason=INSTALL_HINT)


@pytest.fixture
def library(tmp_path):
    made = Library(tmp_path, Translation(tmp_path), theories=tmp_path)
    made.texts = {"A": "Definition a := 0.", "B": "From Certron Require A.", "C": ""}
    return made


def test_only_what_changed_or_was_lost_is_compiled_again(library):
    def compiled():
        states = []
        library.compile("B", "C", progress=states.append)
        return len(states)

    assert [compiled(), compiled()] == [3, 0]
    library.texts["A"] = "Definition a := 1."
    assert compiled() == 2
    (library.directory / "C.vo").unlink()
    assert compiled() == 1


def test_the_first_file_in_order_is_blamed_though_a_later_one_fails_sooner(library):
    library.texts |= {"B": "From Certron Require A.\nCheck missing.", "C": "Check missing."}
    with pytest.raises(CoqRejected, match=r"^Coq rejects B\.v"):
        library.compile("B", "C")
