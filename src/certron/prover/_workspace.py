"""The files beside a user's Python: a first file of proofs, and a project for Coq's editors."""

import re
from pathlib import Path
from textwrap import fill, indent

from certron._support import InputError, write_atomically
from certron.prover._goals import ROOT
from certron.prover._prove import GoalStatus, ProofReport

_FOLDER = ".certron"
_MARK = "# Written by `certron prove`, on each run. Remove this line to keep your own changes."


def write_skeleton(outcome: ProofReport, path: Path) -> None:
    """A theorem to complete for each open goal. An existing file is never replaced."""
    header = (
        f"(** Proofs for `certron prove`. The translated Python is {_FOLDER}/{outcome.module}.v,"
        "\n    where the function f is py_f, and the variable x is v_x. *)\n\n"
        f"From {ROOT} Require Import {outcome.module}.\n"
    )
    theorems = [_theorem(goal) for goal in outcome.goals.values() if goal.status == "open"]
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write("\n".join([header, *theorems]))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from None


def _theorem(goal: GoalStatus) -> str:
    text = f"{fill(goal.words, 92)}\n\n{goal.statement}"
    harmless = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", text)  # Python's (*v, a) opens a comment
    return (
        f"(** {indent(harmless, '    ').lstrip()} *)\n"
        f"Theorem {goal.name} : goal_{goal.name}.\nProof.\n  unfold goal_{goal.name}.\nAdmitted.\n"
    )


def write_project(outcome: ProofReport, folder: Path) -> list[str]:
    """Let an editor step through the proofs in a folder. Gives the lines that are left to add.

    Those are for a `_CoqProject` that somebody else wrote, which is left as it is.
    """
    project = folder / "_CoqProject"
    lines = [f'-Q "{outcome.library}" Certron', f"-Q {_FOLDER} {ROOT}"]
    try:
        (folder / _FOLDER).mkdir(exist_ok=True)
        present = project.read_text("utf-8", "replace") if project.exists() else _MARK
    except OSError as error:
        raise InputError(
            f"cannot write an editor's project in {folder}: {error.strerror}"
        ) from None
    for name, content in {**outcome.files, ".gitignore": b"*\n"}.items():
        write_atomically(folder / _FOLDER / name, content)
    if not present.startswith(_MARK):
        return [line for line in lines if line not in present]
    write_atomically(project, "\n".join([_MARK, *lines, ""]).encode())
    return []
