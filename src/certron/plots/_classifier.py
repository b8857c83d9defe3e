"""The weights that a picture shows when the classes overlap, or when the caller has some."""

from typing import NamedTuple

from certron.data._dataset import Dataset
from certron.data._matrix import Vector
from certron.data._messages import plural
from certron.separation._certify import certify
from certron.training._train import train


class Classifier(NamedTuple):
    weights: Vector
    wrong: list[int]
    caption: str


def given(data: Dataset, intercept: bool, weights: object) -> Classifier:
    result = certify(data, model=weights, intercept=intercept)
    wrong = list(result.misclassified_rows)
    caption = f"The given weights misclassify {len(wrong):,} of {plural(len(data), 'row')}"
    return Classifier(result.weights, wrong, caption)


def few_errors(data: Dataset, intercept: bool, seed: int) -> Classifier:
    """What a short run of RCD finds."""
    epochs = max(50, min(2000, 5_000_000 // len(data)))
    found = train(data, algorithm="rcd", epochs=epochs, seed=seed, intercept=intercept)
    weights, wrong, _ = given(data, intercept, found.weights)
    caption = f"Weights found by RCD misclassify {len(wrong):,} of {plural(len(data), 'row')}"
    return Classifier(weights, wrong, caption)
