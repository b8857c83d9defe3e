"""What a user's file may hold, and that a refusal names the construct and a way to write it."""

import pytest

from certron.prover.coq import SOURCE
from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate, translate_file

LIBRARY = translate(SOURCE)
IMPORTS = """from typing import NamedTuple
from icontract import ensure
from certron.verified import Vector, dot, mpq, qvec
"""
HEAD = "def f(n: int, q: mpq, v: Vector, u: Vector | None, label: bool) -> mpq:\n    "

BODIES = [
    ("while n > 0:\n        n -= 1", "a while loop", "for _ in range(fuel)"),
    ("for a in v:\n        q += a\n    else:\n        n = 1", "a loop with else", "set a flag"),
    ("q = q * 0.5", "a float", "mpq(1, 2)"),
    ("q = q * (n / 2)", "int / int", "mpq(a, b)"),
    ("n = n // 2", "int // int", "int(mpq(a) // b)"),
    ("q = q ** -1", "a power", "constant exponent"),
    ("q = q ** 65", "a power", "from 0 to 64"),
    ("q = q ** n", "a power", "multiply in a loop"),
    ("q = max(0, q)", "has type int, expected mpq", "mpq(n)"),
    ("q = sum(a for a in v)", "call of sum", "mpq(0)"),
    ("v = tuple(a for a, _ in zip(v, v))", "call of zip", "strict=True"),
    ("q = dot(u=v, v=v)", "call of dot", "by position"),
    ("q = f(n, q, v, u, label)", "call of f", "for recursion, write a loop"),
    ("v = qvec(v)", "call of qvec", "defined above"),
    ("xs = [q, q]", "a list as a value", "xs = list(v)"),
    ("v[0] = q", "needs a local list", "xs = list(v)"),
    ("v = v + v", "expected a number", "add, scale and dot"),
    ("q = label * q", "has type bool", "1 if label else -1"),
    ("best = None", "None of no known type", "Vector | None"),
    ("if not u:\n        n = 1", "expected bool", "is None"),
    ("if n:\n        n = 1", "expected bool", "n != 0"),
    ("label = v and label", "has type tuple[mpq]", "expected bool"),
    ("for a in v:\n        q += a\n    q = a", "not a variable here", "before the loop"),
    ("break", "'break' outside loop", ""),
]
FILES = [
    ("import numpy as np", "plain import", "from certron.verified import dot"),
    ("from math import sqrt", "sqrt, which is not translated", "from certron.verified import"),
    ("RATE = mpq(1, 4)", "not a new function", "pass a constant as an argument"),
    ("print(1)", "not a new function", "__main__"),
    ("class R(NamedTuple):\n    size: int", "not a new function", ""),
    (
        f"@qvec(lambda q: q > 0)\n{HEAD}return q",
        "plain contract",
        "from icontract import",
    ),
    (f"@ensure(lambda q: q > 0, 'forall')\n{HEAD}return q", "name forall", "another description"),
    (f"@ensure(lambda q: q > 0, 'f_returns')\n{HEAD}return q", "f_returns", "another description"),
    ("def Oracle_width(n: int) -> int:\n    return n", "a record's field", "another name"),
    ("def g(v: list[int]) -> int:\n    return 0", "not a type", "tuple[A, ...]"),
    (f"if __name__ == '__main__':\n    dot = None\n{HEAD}return q", "not a new function", "last"),
    ("\0", "null bytes", ""),
]


@pytest.mark.parametrize(
    ("text", "construct", "way"),
    [(f"{HEAD}{body}\n    return q", *rest) for body, *rest in BODIES] + FILES,
)
def test_a_refusal_says_what_and_how(tmp_path, text, construct, way):
    (tmp_path / "mine.py").write_text(IMPORTS + text)
    with pytest.raises(Refusal, match=r"^mine\.py:\d+: ") as refused:
        translate_file(tmp_path / "mine.py", LIBRARY)
    assert construct in str(refused.value)
    assert way in str(refused.value)


def test_a_script_saved_on_windows_translates_as_the_plain_module_does(tmp_path):
    plain = f"{IMPORTS}{HEAD}return dot(v, v)\n"
    script = f'"""Mine."""\nfrom __future__ import annotations\n{plain}'
    script += 'if __name__ == "__main__":\n    print(qvec([0.5]))\n'
    (tmp_path / "plain.py").write_text(plain)
    (tmp_path / "script.py").write_text(script, "utf-8-sig", newline="\r\n")
    first, second = (translate_file(tmp_path / f"{n}.py", LIBRARY) for n in ("plain", "script"))
    assert first.gallina == second.gallina
    assert list(first.definitions) == ["f"]
