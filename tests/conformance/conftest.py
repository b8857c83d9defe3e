import dask
import pytest

from certron.separation import _rounds
from tests.cli.conftest import certron  # noqa: F401


@pytest.fixture(autouse=True)
def _small_pools_in_one_thread(monkeypatch):
    """Small tables then take rounds, as large ones do."""
    monkeypatch.setattr(_rounds, "POOL_CELLS", 50)
    with dask.config.set(scheduler="synchronous"):
        yield
