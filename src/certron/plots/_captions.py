"""The words on a picture: users' names as printable text, and weights with their caption."""

from certron._design.dataset import Dataset
from certron._support import Vector, plural
from certron._support.text import printable
from certron.separation import certify
from certron.training import train


def short_name(value: object, limit: int = 36) -> str:
    """One short line. Control characters, which XML forbids, are spelt as escapes."""
    text = printable(str(value))
    return text if len(text) <= limit else f"{text[: limit - 7]}…{text[-6:]}"


def class_names(data: Dataset) -> tuple[str, str]:
    """The negative class, then the positive. No name starts with `_`, which a legend would hide."""
    return (
        f"negative: {short_name(data.negative, 24)}",
        f"positive: {short_name(data.positive, 24)}",
    )


def judge_weights(
    data: Dataset, intercept: bool, weights: object, origin: str = "The given weights"
) -> tuple[Vector, list[int], str]:
    """The exact weights, the rows that they get wrong, and a caption."""
    result = certify(data, model=weights, intercept=intercept)
    wrong = list(result.misclassified_rows)
    caption = f"{origin} misclassify {len(wrong):,} of {plural(len(data), 'row')}"
    return result.weights, wrong, caption


def few_errors(data: Dataset, intercept: bool, seed: int) -> tuple[Vector, list[int], str]:
    """What a short run of RCD finds."""
    epochs = max(50, min(2000, 5_000_000 // len(data)))
    found = train(data, algorithm="rcd", epochs=epochs, seed=seed, intercept=intercept)
    return judge_weights(data, intercept, found.weights, "Weights found by RCD")
