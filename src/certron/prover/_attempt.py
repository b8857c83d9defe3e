"""Compile a user's proofs. Where Coq stops, admit that proof and go on, to see what else stands.

Nothing here is trusted: an admitted proof counts for nothing when the goals are audited.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from certron.prover.coq import run_coq

MODULE = "Attempt.Proofs"
_MOST_STOPS = 10
_ERROR = re.compile(r"line (\d+), characters (-?\d+)-\d+:\nError:\s*(.*)", re.DOTALL)
_ENVIRONMENT = re.compile(r"^In environment\n(?:(?:[\w', ]+ :.*| .*)\n)*")  # the state shows it
_EDGE = re.compile(
    r"\b(?:(?P<start>Proof\b|Goal\b|(?:Theorem|Lemma|Example|Corollary|Fact|Remark|Proposition)"
    r"\s+(?P<name>[\w']+))|(?:Qed|Defined|Admitted|Abort)\s*\.)"
)


@dataclass(frozen=True)
class Stop:
    """Where Coq rejected the proofs. Inside a proof, `state` is the goal that it had reached."""

    line: int
    theorem: str
    message: str
    state: str


def compile_proofs(proofs: bytes, folder: Path, flags: Sequence[str], seconds: int) -> list[Stop]:
    """Leave what Coq accepts of the proofs in the folder, compiled as `MODULE`."""
    text = proofs.removeprefix(b"\xef\xbb\xbf").decode("latin-1")  # Coq counts columns in bytes
    command = ["coqc", "-q", "-noglob", "-set", f"Default Timeout={seconds}", *flags, "Proofs.v"]
    found: list[tuple[int, str, str]] = []
    report = ""
    while len(found) <= _MOST_STOPS:
        (folder / "Proofs.v").write_bytes(text.encode("latin-1"))
        done = run_coq(command, folder)
        if done.returncode == 0:
            break
        line, place, message = _located(done.stderr, text)
        if found and (place == len(text) or done.stderr == report):
            break  # the repair did not help
        report, code = done.stderr, _without_comments(text)
        start = _sentence_start(code, place)
        edges = [*_EDGE.finditer(code, 0, start)]
        opening = [*takewhile(lambda edge: edge["start"], reversed(edges))]
        message = _ENVIRONMENT.sub("", message) if opening else message
        found.append((line, next((edge["name"] for edge in opening if edge["name"]), ""), message))
        if opening:
            text = _admitted(text, code, start, f"state{len(found)}")
        else:
            text = text[:start] + _closing(code[:start])
    return [Stop(*stop, _state(folder / f"state{i}.out")) for i, stop in enumerate(found, 1)]


def _located(report: str, text: str) -> tuple[int, int, str]:
    """The line, the offset and the message. An error with no place is at the end."""
    if not (error := _ERROR.search(report)):
        message = report.rpartition("Error:")[2].strip() or "Coq ended without a message"
        return text.rstrip().count("\n") + 1, len(text), message
    line = int(error[1])
    before = sum(len(each) + 1 for each in text.split("\n")[: line - 1])
    return line, before + int(error[2]), error[3].strip()


def _without_comments(text: str) -> str:
    """The text with blanks for its comments, which nest."""
    depth, parts = 0, []
    for part in re.split(r"(\(\*|\*\))", text):
        depth += part == "(*"
        parts.append(re.sub(r"[^\n]", " ", part) if depth else part)
        depth -= part == "*)" and depth > 0
    return "".join(parts)


def _sentence_start(code: str, place: int) -> int:
    """Where the sentence that holds this place starts, past its bullets."""
    return max((end.end() for end in re.finditer(r"\.\s[-+*{}\s]*", code[:place])), default=0)


def _admitted(text: str, code: str, start: int, file: str) -> str:
    """Give up the rest of a proof, and have Coq save its state. The lines keep their numbers."""
    end = len(text)
    if edge := next((e for e in _EDGE.finditer(code, start) if e["start"] != "Proof"), None):
        end = edge.start() if edge["start"] else edge.end()
    lines = "\n" * text.count("\n", start, end)
    return f'{text[:start]} Redirect "{file}" Show. Admitted. {lines}{text[end:]}'


def _closing(code: str) -> str:
    opened = re.findall(r"\b(?:Section|Module) (\w+)\s*\.", code)
    return "".join(f" End {name}." for name in reversed(opened) if f"End {name}." not in code)


def _state(file: Path) -> str:
    """The first goal, from what `Show` printed."""
    shown = file.read_text("utf-8", "replace") if file.exists() else ""
    first = re.split(r"^goal \d+", shown, flags=re.MULTILINE)[0]
    return "\n".join(line for line in first.splitlines()[1:] if line.strip())
