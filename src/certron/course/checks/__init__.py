"""One module for each chapter, whose `EXERCISES` maps each title to its check, in order.

A check's parameters name the answers that it needs from the student's file. It raises `Wrong` with
the reason, or returns, perhaps with a remark.
"""

from collections.abc import Callable
from enum import StrEnum
from importlib import import_module
from inspect import signature
from typing import NamedTuple

CHAPTERS = range(1, 13)


class Grade(StrEnum):
    OK = "ok"
    WRONG = "wrong"
    TO_DO = "to do"
    MISSING = "missing"
    DOES_NOT_RUN = "does not run"
    NOT_MARKED = "not marked"


class Wrong(Exception):
    """Why the answer is wrong."""


class ToDo(Exception):
    """What is still blank."""


class NotMarked(Exception):
    """What this machine lacks to judge the answer."""


class Exercise(NamedTuple):
    name: str  # such as "1.2"
    title: str
    check: Callable[..., str | None]

    @property
    def needs(self) -> list[str]:
        return list(signature(self.check).parameters)

    @property
    def is_in_coq(self) -> bool:
        """Whether its answer is the chapter's Coq file, whose path the check takes."""
        return self.needs == ["proofs"]


def exercises(chapter: int) -> list[Exercise]:
    checks = import_module(f"{__name__}.chapter_{chapter}").EXERCISES
    return [Exercise(f"{chapter}.{n}", *entry) for n, entry in enumerate(checks.items(), 1)]


def exercise_named(name: str) -> Exercise:
    """An exercise by its number, or "theorems": the check of a copy of `certron.verified`."""
    if name == "theorems":
        return Exercise(name, "", import_module(f"{__name__}._theorems").theorems)
    chapter, number = map(int, name.split("."))
    return exercises(chapter)[number - 1]


def expect(holds: object, reason: object) -> None:
    if not holds:
        raise Wrong(reason)
