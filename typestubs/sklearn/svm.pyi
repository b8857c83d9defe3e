import numpy as np
from numpy.typing import ArrayLike, NDArray

class LinearSVC:
    coef_: NDArray[np.float64]
    n_iter_: int
    def __init__(
        self,
        *,
        C: float = ...,
        loss: str = ...,
        dual: bool = ...,
        fit_intercept: bool = ...,
        max_iter: int = ...,
        random_state: int | None = ...,
    ) -> None: ...
    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = ...
    ) -> LinearSVC: ...
