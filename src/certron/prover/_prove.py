"""Which goals of a Python file are proved: by a theorem of the goal's name, or by the tactic."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp

from certron._support import InputError, Reporter
from certron._support.children import scratch_folder
from certron.prover._attempt import MODULE, Stop, compile_proofs
from certron.prover._cache import cached_library
from certron.prover._goals import ROOT, Goals, read_goals
from certron.prover.coq import CLOSED, SOURCE, CoqRejected, run_coq
from certron.prover.translator.modules import translate

_TACTIC_SECONDS = 20
_CHATTER = re.compile(r"^Fetching opaque proofs from disk for\s+\S+", re.MULTILINE)


@dataclass(frozen=True)
class GoalStatus:
    """One goal. If it is open, `reason` says why, and `rests_on` names what its proof assumes."""

    name: str
    words: str
    statement: str
    proved: bool
    automatic: bool = False
    reason: str = ""
    rests_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProofReport:
    """True if every goal is proved, and Coq accepted the whole file of proofs."""

    goals: Mapping[str, GoalStatus]
    stops: tuple[Stop, ...]
    module: str  # Coq's name for the translation
    library: Path
    files: Mapping[str, bytes] = field(repr=False)  # the translation, as text and compiled

    def __bool__(self) -> bool:
        return not self.stops and all(goal.proved for goal in self.goals.values())


def prove(
    source: str | PathLike[str],
    proofs: str | PathLike[str] | None = None,
    *,
    lemmas: Mapping[str, str] | None = None,
    seconds: int = 60,
    progress: Reporter = None,
) -> ProofReport:
    """Check the Coq file `proofs` against the Python file `source`, which is read and never run.

    `lemmas` adds goals, as names with their statements in Coq. `seconds` limits each of the
    proofs' sentences. Nothing is written but the cached library, whose build `progress` follows.
    """
    package = translate(SOURCE)
    goals = read_goals(Path(source), package, lemmas or {})
    try:
        text = b"" if proofs is None else Path(proofs).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {proofs}: {error.strerror}") from None
    library = cached_library(package, {"Proving", *_required(text)}, progress)
    with scratch_folder() as scratch:
        folder = Path(scratch)
        flags = ["-Q", str(library), "Certron", "-Q", str(folder / "goals"), ROOT]
        files = _compile_goals(goals, folder / "goals", flags)
        stops, given = [], {}
        if text:
            (folder / "proofs").mkdir()
            own = [*flags, "-Q", str(folder / "proofs"), MODULE.partition(".")[0]]
            stops = compile_proofs(text, folder / "proofs", own, seconds)
            given = _ask(_audit(goals), folder, own)
        left = [name for name in goals.words if not given.get(f"{name}.rests")]
        found = _ask(_attempts(goals, left), folder, flags)
    verdicts = {name: _verdict(name, words, given, found) for name, words in goals.words.items()}
    return ProofReport(verdicts, tuple(stops), goals.module, library, files)


def _required(proofs: bytes) -> list[str]:
    sentences = re.findall(r"\bRequire\b.*?\.(?=\s|$)", proofs.decode("latin-1"), re.DOTALL)
    return re.findall(r"\w+", " ".join(sentences))


def _compile_goals(goals: Goals, folder: Path, flags: Sequence[str]) -> dict[str, bytes]:
    folder.mkdir()
    (folder / f"{goals.module}.v").write_text(goals.text, "utf-8")
    done = run_coq(["coqc", "-q", "-noglob", *flags, f"{goals.module}.v"], folder)
    if done.returncode:
        raise CoqRejected(goals.module, goals.text, done.stderr)
    return {
        file.name: file.read_bytes() for file in folder.iterdir() if file.suffix in (".v", ".vo")
    }


def _audit(goals: Goals) -> Iterable[str]:
    """The goals are named before the proofs are loaded, and those are never imported.

    So no definition, notation or module among the proofs can change what is asked.
    """
    yield f"Require {ROOT}.{goals.module}."
    for name in goals.words:
        yield f"Definition wanted_{name} := {ROOT}.{goals.module}.goal_{name}."
    yield f"Require {MODULE}."
    for name in goals.words:
        yield f'Redirect "{name}.exists" Check @{MODULE}.{name}.'
        yield f"Definition given_{name} : wanted_{name} := @{MODULE}.{name}."
        yield f'Redirect "{name}.rests" Print Assumptions given_{name}.'


def _attempts(goals: Goals, names: Iterable[str]) -> Iterable[str]:
    """The user's proofs are not loaded, and the library has no axiom for the tactic to use."""
    yield f"From {ROOT} Require Import {goals.module}. Set Printing Width 92."
    for name in goals.words:
        yield f'Goal goal_{name}. red. Redirect "{name}.statement" Show. Abort.'
    for name in names:
        yield f"Lemma unaided_{name} : goal_{name}. Timeout {_TACTIC_SECONDS} unaided. Qed."
        yield "Abort All."
        yield f'Redirect "{name}.unaided" Check unaided_{name}.'


def _ask(script: Iterable[str], scratch: Path, flags: Sequence[str]) -> dict[str, str]:
    """What each `Redirect` wrote, in a new folder. After a sentence that fails, coqtop goes on."""
    folder = Path(mkdtemp(dir=scratch))
    run_coq(["coqtop", "-q", *flags], folder, "\n".join([*script, ""]))
    printed = {file.stem: file.read_text("utf-8", "replace") for file in folder.glob("*.out")}
    return {name: _CHATTER.sub("", text).strip() for name, text in printed.items()}


def _verdict(
    name: str, words: str, given: Mapping[str, str], found: Mapping[str, str]
) -> GoalStatus:
    shown = found.get(f"{name}.statement", "").rpartition("=====\n")[2]
    statement = "\n".join(line.removeprefix("  ") for line in shown.splitlines())
    rests = given.get(f"{name}.rests", "")
    if rests == CLOSED or found.get(f"{name}.unaided"):
        return GoalStatus(name, words, statement, proved=True, automatic=rests != CLOSED)
    listed = re.findall(r"^[\w.']+", rests.partition("\n")[2], re.MULTILINE)
    assumed = tuple(each.rpartition(".")[2] for each in listed)
    if name in assumed:
        reason = "its proof is unfinished"
    elif rests:
        reason = f"it rests on {', '.join(assumed)}, which Coq has not checked"
    elif given.get(f"{name}.exists"):
        reason = f"the theorem of this name does not state goal_{name}"
    else:
        reason = f"it needs `Theorem {name} : goal_{name}.` and a proof"
    return GoalStatus(name, words, statement, proved=False, reason=reason, rests_on=assumed)
