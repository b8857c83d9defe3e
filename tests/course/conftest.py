from tests.cli.conftest import certron

__all__ = ["certron"]
