import shutil

import pytest

from certron.prover.coq import INSTALL_HINT, SOURCE, has_coq
from certron.prover.translator.modules import translate
from proofs.coq.build import Build


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """The one full build. Tests that use it share the xdist group "coq"."""
    if not has_coq():
        pytest.skip(INSTALL_HINT)
    built = Build(tmp_path_factory.mktemp("coq"), translate(SOURCE))
    built.prove()
    return built


@pytest.fixture
def edited(build, tmp_path):
    """A copy of the build, for a copy of the source in which `old` has become `new`."""

    def edit(module, old, new):
        source = shutil.copytree(SOURCE, tmp_path / "source")
        text = (source / f"{module}.py").read_text("utf-8")
        assert old in text
        (source / f"{module}.py").write_text(text.replace(old, new), "utf-8")
        return Build(shutil.copytree(build.directory, tmp_path / "build"), translate(source))

    return edit
