import dask
import pytest

from certron.separation import _rounds


@pytest.fixture(autouse=True)
def _small_pools(monkeypatch):
    """So that small tables take rounds, as large ones do."""
    monkeypatch.setattr(_rounds, "POOL_CELLS", 1000)


@pytest.fixture
def in_one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield
