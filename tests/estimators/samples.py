import pytest

from certron import estimators

ESTIMATORS = [getattr(estimators, name) for name in estimators.__all__ if "Warning" not in name]
each_estimator = pytest.mark.parametrize("kind", ESTIMATORS)
