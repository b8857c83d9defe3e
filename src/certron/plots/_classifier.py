"""The weights that a picture shows when the classes overlap, or when the caller has some."""

from typing import NamedTuple

from certron._support import Vector, plural
from certron.data.dataset import Dataset
from certron.separation import certify
from certron.training import train


class Captioned(NamedTuple):
    weights: Vector
    wrong: list[int]
    caption: str


def given(data: Dataset, intercept: bool, weights: object) -> Captioned:
    result = certify(data, model=weights, intercept=intercept)
    wrong = list(result.misclassified_rows)
    caption = f"The given weights misclassify {len(wrong):,} of {plural(len(data), 'row')}"
    return Captioned(result.weights, wrong, caption)


def few_errors(data: Dataset, intercept: bool, seed: int) -> Captioned:
    """What a short run of RCD finds."""
    epochs = max(50, min(2000, 5_000_000 // len(data)))
    found = train(data, algorithm="rcd", epochs=epochs, seed=seed, intercept=intercept)
    weights, wrong, _ = given(data, intercept, found.weights)
    caption = f"Weights found by RCD misclassify {len(wrong):,} of {plural(len(data), 'row')}"
    return Captioned(weights, wrong, caption)
