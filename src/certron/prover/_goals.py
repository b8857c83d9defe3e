"""A user's Python as one Coq file: its functions, and what must be proved of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from certron._support import InputError
from certron.prover.translator.modules import Translation, translate_file

ROOT = "Python"  # Coq's name for the folder of such files


@dataclass(frozen=True)
class Goals:
    module: str
    text: str
    words: Mapping[str, str]  # for each goal, what it says. Coq's statement is goal_NAME
    code: Translation


def read_goals(source: Path, library: Translation) -> Goals:
    try:
        code = translate_file(source, library)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None
    words = {name: ", and ".join(parts) for name, parts in code.promises.items()}
    for name in code.must_return:
        words[name] = f"under its preconditions, {name.removesuffix('_returns')} does not raise"
    if not words:
        raise InputError(f"{source} has nothing to prove: give a function an icontract @ensure")
    parts = [
        "From Certron Require Export Proving.\n",
        *code.declarations,
        *(each.gallina for each in code.returnings.values()),
        _own_calls(code),
    ]
    module = re.sub(r"[^A-Za-z0-9]", "_", source.stem).lstrip("_0123456789")
    return Goals(f"{module or 'my'}_goals", "\n".join(parts), words, code)


def _own_calls(code: Translation) -> str:
    """Has the tactic `returns` look inside these functions, of which it knows nothing else."""
    cases = []
    for name, function in code.signatures.items():
        holes = " ".join(f"?v_{parameter}" for parameter in function.parameters)
        call = f"py_{name} {function.arguments}"
        cases.append(f"  | context [py_{name} {holes}] => enter_call ({call})\n")
    return f"Ltac enter_own_call t ::=\n  match t with\n{''.join(cases)}  end.\n"
