"""Checks of the exercises that no contract can mark, or that a contract would give away.

A chapter's `CHECKS` are by the exercise's number. A check's parameters name the answers that it
needs from the student's file. It raises `Wrong` with the reason, or returns, perhaps with a remark.
"""


class Wrong(Exception):
    """Why the answer is wrong."""


def expect(holds: object, reason: object) -> None:
    if not holds:
        raise Wrong(reason)
