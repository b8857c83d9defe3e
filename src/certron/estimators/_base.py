"""What the estimators share: certified models, as a rule one for each class against the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from numbers import Integral
from operator import sub
from typing import Any, ClassVar, NoReturn, Self, TypeAlias, TypeVar

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from certron._design.dataset import Dataset
from certron._design.families import Binary, Multiclass
from certron._kernel.models import Linear
from certron._support import Floats, InputError, Vector, require_count
from certron._support.rationals import to_doubles
from certron._tables.memory import label_name, refuse_reordered
from certron._tables.names import by_number
from certron.certificates.certificate import Certificate, listed_errors
from certron.estimators._conventions import decision_scores, features, labels

T = TypeVar("T")
Seed: TypeAlias = int | RandomState | None
Solver: TypeAlias = Callable[[Dataset, int], Certificate]  # of one problem, given a seed


class _Certificates(tuple[Certificate, ...]):
    """One for each class. It is pickled as a plain tuple."""

    def save(self, path: object, **options: bool) -> NoReturn:
        raise InputError(
            f"there is a certificate for each of the {len(self)} classes, in the order of "
            "classes_: give each its own file, with certificate_[k].save(path)"
        )

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)


def per_class(values: Sequence[T]) -> T | tuple[T, ...]:
    """With two classes the one value, and with more a tuple in the order of `classes_`."""
    return values[0] if len(values) == 1 else tuple(values)


def _seed_of(random_state: Seed) -> int:
    if isinstance(random_state, Integral):
        return require_count("random_state", random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _vectors(certificate: Certificate) -> list[Vector]:
    """The weights on the columns, if the model has such. Two classes need only one vector."""
    model, family = certificate.model, certificate.spec.family
    if isinstance(model, Linear) and isinstance(family, Multiclass):
        first, *rest = vectors = family.split(model.weights)
        return vectors if len(rest) > 1 else [tuple(map(sub, rest[0], first))]
    return [model.weights] if isinstance(model, Linear) and isinstance(family, Binary) else []


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """Fits through certron's functions, and predicts from their certificates."""

    fit_intercept: bool
    _is_one_model: ClassVar[bool] = False  # for all the classes

    @abstractmethod
    def fit(self, X: Any, y: Any) -> Self: ...

    def _fit(self, X: Any, y: Any, solve: Solver) -> list[Certificate]:
        for stale in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, stale)  # or a refit that fails would pair new columns with the old model
        return self._fit_rows(X, y, solve, None)

    def _fit_rows(self, X: Any, y: Any, solve: Solver, known: Any) -> list[Certificate]:
        """`known` lists the classes, if y need not have them all."""
        matrix = features(self, X, reset=not hasattr(self, "certificate_"))
        classes, category = labels(self, y, matrix.shape[0], known)
        refuse_reordered(X=X, y=y)
        names = getattr(self, "feature_names_in_", None)
        columns = by_number(matrix.shape[1]) if names is None else tuple(names)
        facts = {"named": names is not None, "label": label_name(y)}
        facts["intercept"] = bool(getattr(self, "fit_intercept", True))
        every = range(len(classes))
        positives = every[-1:] if len(classes) == 2 or self._is_one_model else every
        seed = _seed_of(getattr(self, "random_state", 0))
        certificates = [
            solve(Dataset.of_matrix(matrix, category, k, columns, **facts), seed) for k in positives
        ]
        for certificate in certificates:  # so that its `predict` can be wary of a pipeline
            reported = {**certificate.reported, "estimator": type(self).__name__}
            object.__setattr__(certificate, "reported", reported)
        self.classes_: NDArray[Any] = classes
        self.certificate_ = certificates[0] if len(positives) == 1 else _Certificates(certificates)
        self.errors_ = per_class([listed_errors(certificate) for certificate in certificates])
        if vectors := [vector for each in certificates for vector in _vectors(each)]:
            self._set_weights(vectors, certificates[0].spec.intercept)
        return certificates

    def _set_weights(self, vectors: list[Vector], intercept: bool) -> None:
        doubles = np.array(list(map(to_doubles, vectors)))
        self.weights_ = per_class(vectors)
        self.coef_: Floats = doubles[:, intercept:]
        self.intercept_: Floats = doubles[:, 0] if intercept else np.zeros(len(vectors))

    def decision_function(self, X: Any) -> Floats:
        """Scores with exact signs. With many classes, a linear model's are signed distances."""
        check_is_fitted(self, "certificate_")
        matrix = features(self, X, reset=False)
        saved = self.certificate_
        certificates = saved if isinstance(saved, tuple) else (saved,)
        many = len(certificates) > 1
        columns = [
            decision_scores(certificate, matrix, as_distance=many) for certificate in certificates
        ]
        return np.column_stack(columns) if many else columns[0]

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels that the exact models give. A score of 0 gives the positive class."""
        values = self.decision_function(X)
        chosen = values.argmax(axis=1) if values.ndim == 2 else (values > 0).astype(np.intp)
        return self.classes_.take(chosen)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if isinstance(saved := state.get("certificate_"), tuple):
            self.certificate_ = _Certificates(saved)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
