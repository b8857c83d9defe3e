import pytest


@pytest.fixture
def floats_suffice(monkeypatch):
    """Fail if the slow exact search is needed."""
    monkeypatch.setattr(
        "certron._cone._search.ExactCone", lambda *_: pytest.fail("the float search failed")
    )
