import pytest

from certron.prover.coq import INSTALL_HINT, Library, has_coq
from tests.prover.comparing import LIBRARY


@pytest.fixture(scope="session")
def theories(tmp_path_factory):
    """The theories, of which only those that a script requires are compiled."""
    if not has_coq():
        pytest.skip(INSTALL_HINT)
    return Library(tmp_path_factory.mktemp("library"), LIBRARY)
