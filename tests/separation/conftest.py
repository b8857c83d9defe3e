import pytest


@pytest.fixture
def floats_suffice(monkeypatch):
    """Fail if the slow exact search is needed."""
    monkeypatch.setattr(
        "certron._cone._search.ExactCone", lambda *_: pytest.fail("the float search failed")
    )


@pytest.fixture(params=["rule", "exact"])
def either_route(request, monkeypatch):
    """Send even a tiny table to the overlap rule, or else any table the exact way."""
    monkeypatch.setattr("certron._cone.split.SMALL", 0 if request.param == "rule" else 10**18)
