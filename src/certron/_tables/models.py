"""A statsmodels model as a table and a family. It is known by its class's name."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from certron._support import Floats, InputError, either, some
from certron._tables.arrays import columns_grid
from certron._tables.category import Category
from certron._tables.floats import doubles
from certron._tables.grid import Grid
from certron._tables.names import unique_names

_KINDS = (
    "Logit",
    "Probit",
    "GLM",
    "Poisson",
    "NegativeBinomial",
    "NegativeBinomialP",
    "MNLogit",
    "OrderedModel",
    "PHReg",
    "ConditionalLogit",
)
_WHOLE_LINE = ("Logit", "Probit", "CLogLog", "LogLog", "Cauchy")  # links from all scores to (0, 1)


class ModelTable(NamedTuple):
    """What a model was given, as `separate` would be given it."""

    design: Grid  # it holds the model's constant, if there is one
    apart: dict[str, Any]  # by role: "label", "time", ...
    family: str
    counts: Floats | None  # a GLM's own outcome, in one column or two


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
    if getattr(given, "constraints", None) is not None:
        raise InputError(
            "the fit has constraints, which change whether its estimate exists: put them into the "
            "model's columns, or to ask about the fit without them, give its .model"
        )
    exog = np.asarray(model.exog)
    names = unique_names(list(map(str, model.exog_names))[: exog.shape[1]], tidy=False)
    design = replace(columns_grid(list(exog.T), len(exog), names), index=model.data.row_labels)
    y, family, sides = _outcome(kinds[0], model)
    weights = getattr(model, "freq_weights", None)
    if weights is not None and not (weights := np.minimum(weights, model.var_weights)).all():
        sides["example_weights"] = weights
    own = np.asarray(model.data.endog, float).reshape(len(y), -1) if kinds[0] == "GLM" else None
    return ModelTable(design, {"label": y, **sides}, family, own)


def _outcome(kind: str, model: Any) -> tuple[Any, str, dict[str, Any]]:
    """The model's outcome, its family, and the other columns that the family reads."""
    y = np.asarray(model.endog)
    match kind:
        case "GLM" | "Logit" | "Probit":
            family = _glm_family(model.family) if kind == "GLM" else "binomial"
            if family == "poisson":  # a row of no trials is NaN, and has no weight
                weights = {"example_weights": ~np.isnan(y)} if np.isnan(y).any() else {}
                return np.nan_to_num(y), family, weights
            if np.isin(y, (0, 1)).all():
                return y.astype(int), "binary", {}
            return np.nan_to_num(y), family, {"failures": np.nan_to_num(1 - y)}
        case "Poisson" | "NegativeBinomial" | "NegativeBinomialP":
            return y, "poisson", {}
        case "MNLogit":
            return _classes([*model._ynames_map.values()], y), "multinomial", {}
        case "OrderedModel":
            return _classes(list(model.labels), y), "ordinal", {}
        case "PHReg":
            sides = {"time": y} | ({} if model.strata is None else {"strata": model.strata})
            if model.entry is not None and np.any(model.entry):
                # statsmodels has a row at risk at its entry time too.
                sides["entry"] = np.nextafter(doubles(np.asarray(model.entry)), -np.inf)
            return (model.status == 1).astype(int), "cox", sides
    return y.astype(int), "conditional", {"strata": np.asarray(model.groups)}


def _classes(labels: list[Any], codes: Any) -> Category:
    """The model's own classes, in its own order."""
    present = set(np.unique(codes).tolist())
    if empty := [label for k, label in enumerate(labels) if k not in present]:
        raise InputError(
            f"the model has the class {some(empty)}, which no row has, so its estimate does not "
            "exist: leave that class out, as with .cat.remove_unused_categories()"
        )
    return Category(
        tuple(np.array(labels, object).tolist()), codes.astype(np.intp), is_ordered=True
    )


def _glm_family(family: Any) -> str:
    """With a log link, a chance can only fall to 0, which is all that a Poisson mean can."""
    name, link = type(family).__name__, type(family.link).__name__
    if name == "Binomial" and link.lower() in map(str.lower, _WHOLE_LINE):
        return "binomial"
    if name in ("Binomial", "Poisson", "NegativeBinomial") and link.lower() == "log":
        return "poisson"
    raise InputError(
        f"the model is {name} with the link {link}, and whether its estimate exists is another "
        f"question: give Poisson or NegativeBinomial with Log, or Binomial with "
        f"{either((*_WHOLE_LINE, 'Log'))}"
    )
