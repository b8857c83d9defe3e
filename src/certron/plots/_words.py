"""Users' names as printable text."""

from certron._support.text import printable
from certron.data.dataset import Dataset


def name(value: object, limit: int = 36) -> str:
    """One short line. Control characters, which XML forbids, are spelt as escapes."""
    text = printable(str(value))
    return text if len(text) <= limit else f"{text[: limit - 7]}…{text[-6:]}"


def class_names(data: Dataset) -> tuple[str, str]:
    """The negative class, then the positive. No name starts with `_`, which a legend would hide."""
    return f"negative: {name(data.negative, 24)}", f"positive: {name(data.positive, 24)}"
