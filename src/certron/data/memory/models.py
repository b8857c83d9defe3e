"""A statsmodels model as a table and a family. It is known by its class's name."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from certron._support import InputError, either
from certron.data.memory.frames import columns_table
from certron.data.table.table import Table, unique_names

_KINDS = (
    "Logit",
    "Probit",
    "GLM",
    "Poisson",
    "MNLogit",
    "OrderedModel",
    "PHReg",
    "ConditionalLogit",
)
_WHOLE_LINE = ("Logit", "Probit", "CLogLog", "LogLog", "Cauchy")  # links from all scores to (0, 1)


@dataclass(frozen=True)
class ModelTable:
    """The design matrix holds the model's constant, if it has one."""

    design: Table
    y: Any
    family: str
    index: Any
    sides: dict[str, Any] = field(default_factory=dict)
    order: tuple[object, ...] = ()


def is_statsmodels(X: object) -> bool:
    return any(kind.__module__.startswith("statsmodels.") for kind in type(X).__mro__)


def model_table(given: Any) -> ModelTable:
    model = given if hasattr(given, "exog") else getattr(given, "model", given)
    kinds = [k.__name__ for k in type(model).__mro__ if k.__module__.startswith("statsmodels.")]
    if not kinds or kinds[0] not in _KINDS or model.exog is None:
        raise InputError(
            f"{type(model).__name__} is not among the models that separate knows: give "
            f"{either(_KINDS)}, with columns"
        )
    if any(word in type(given).__name__ for word in ("L1", "Regularized")):
        raise InputError(
            "a penalised fit has an estimate whatever the data: to ask about the plain one, give "
            "its .model"
        )
    exog = np.asarray(model.exog)
    names = unique_names(list(map(str, model.exog_names))[: exog.shape[1]])
    design, index = columns_table(list(exog.T), len(exog), names), model.data.row_labels
    y, family, sides, order = _outcome(kinds[0], model)
    weights = getattr(model, "freq_weights", None)
    if weights is not None and not (weights := np.minimum(weights, model.var_weights)).all():
        sides["example_weights"] = weights
    return ModelTable(design, y, family, index, sides, order)


def _outcome(kind: str, model: Any) -> tuple[Any, str, dict[str, Any], tuple[object, ...]]:
    y = np.asarray(model.endog)
    match kind:
        case "GLM" | "Logit" | "Probit":
            family = _glm_family(model.family) if kind == "GLM" else "binomial"
            if family == "poisson":  # a row of no trials is NaN, and has no weight
                weights = {"example_weights": ~np.isnan(y)} if np.isnan(y).any() else {}
                return np.sign(np.nan_to_num(y)), family, weights, ()
            if np.isin(y, (0, 1)).all():
                return y.astype(int), "binary", {}, ()
            return (y > 0).astype(int), family, {"failures": y < 1}, ()
        case "Poisson":
            return np.sign(y), "poisson", {}, ()
        case "MNLogit" | "OrderedModel":
            labels = [*model._ynames_map.values()] if kind == "MNLogit" else list(model.labels)
            family = "multinomial" if kind == "MNLogit" else "ordinal"
            return np.array(labels, object)[y.astype(int)], family, {}, tuple(labels)
        case "PHReg":
            if model.entry is not None and np.any(model.entry):
                raise InputError(
                    "the model has entry times, which change who is at risk: separate takes only "
                    "models without them"
                )
            strata = {} if model.strata is None else {"strata": model.strata}
            return (model.status == 1).astype(int), "cox", {"time": y, **strata}, ()
    return y.astype(int), "conditional", {"strata": np.asarray(model.groups)}, ()


def _glm_family(family: Any) -> str:
    """With a log link, a chance can only fall to 0, which is all that a Poisson mean can."""
    name, link = type(family).__name__, type(family.link).__name__
    if name == "Binomial" and link.lower() in map(str.lower, _WHOLE_LINE):
        return "binomial"
    if name in ("Binomial", "Poisson") and link.lower() == "log":
        return "poisson"
    raise InputError(
        f"the model is {name} with the link {link}, and whether its estimate exists is another "
        f"question: give Poisson with Log, or Binomial with {either((*_WHOLE_LINE, 'Log'))}"
    )
