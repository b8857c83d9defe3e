from typing import Any

from numpy.typing import NDArray
from sklearn.base import BaseEstimator

def check_array(
    array: object,
    accept_sparse: bool = ...,
    *,
    dtype: str | None = ...,
    ensure_all_finite: bool = ...,
    ensure_2d: bool = ...,
    estimator: BaseEstimator | None = ...,
    input_name: str = ...,
) -> Any: ...
def check_is_fitted(estimator: BaseEstimator, attributes: str | None = ...) -> None: ...
def column_or_1d(y: object, *, warn: bool = ...) -> NDArray[Any]: ...
def validate_data(
    _estimator: BaseEstimator,
    /,
    X: object = ...,
    *,
    reset: bool = ...,
    skip_check_array: bool = ...,
) -> Any: ...
