"""What a user's file may hold, and that a refusal names the construct and a way to write it."""

import pytest

from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate_file
from tests.prover.comparing import LIBRARY, translated

IMPORTS = """from typing import NamedTuple
from icontract import ensure
from certron.verified import Vector, dot, mpq, qvec
"""
HEAD = "def f(n: int, q: mpq, v: Vector, u: Vector | None, label: bool) -> mpq:\n    "
HALF = "def half(q: mpq) -> mpq:\n    return q / 2\n"
RETURNED = "if label:\n        return dot(v, v)\n    else:\n        return q\n    "

BODIES = [
    ("while n > 0:\n        n -= 1", "a while loop", "for _ in range(fuel)"),
    ("for a in v:\n        q += a\n    else:\n        n = 1", "a loop with else", "set a flag"),
    ("q = q * 0.5", "a float", "mpq(1, 2)"),
    ("q = q * (n / 2)", "int / int", "mpq(a, b)"),
    ("q = q * n ** -1", "may be a float", "mpq(a) ** k"),
    ("q = max(0, q) / 2", "int / int", "max(0, q) may be an int"),
    ("q = sum(a * a for a in v) / 2", "int / int", "sum(v, mpq(0))"),
    ("q = sum(a for a in v if a > 0) / len(v)", "int / int", "sum(v, mpq(0))"),
    ("q = max(0, q) ** n", "may be a float", "mpq(a) ** k"),
    ("n = len(zip(v, v, strict=True))", "call of zip", "in a loop"),
    ("n = len(range(n))", "call of range", "in a loop"),
    ("q = dot([q], v)", "has type list[mpq]", "tuple(xs)"),
    ("label = label and (k := n) > 0", "an assignment expression", "a line of its own"),
    ("n = n + (n := 1)", "an assignment expression", "a line of its own"),
    ("label = any(a for a in v if (q := a) > 0)", "an assignment expression", "a line of its own"),
    ("for a in (q * b for b in v):\n        q += a", "a bare generator", "tuple()"),
    ("n, n = 1, 2", "each used once", ""),
    ("q = dot(v, u=v)", "call of dot", "each argument once"),
    ("q = f(n, q, v, u, label)", "call of f", "for recursion, write a loop"),
    ("v = qvec(v)", "call of qvec", "defined above"),
    ("v[0] = q", "needs a local list", "xs = list(v)"),
    ("v = v - v", "expected a number", "add, scale and dot"),
    ("best = None\n    q = q if best is None else -best", "has type nothing", "Vector | None"),
    ("if not u:\n        n = 1", "expected bool", "is None"),
    ("if n:\n        n = 1", "expected bool", "n != 0"),
    ("label = v and label", "has type tuple[mpq]", "expected bool"),
    ("for a in v:\n        q += a\n    q = a", "not a variable here", "before the loop"),
    ("break", "'break' outside loop", ""),
]
FILES = [
    ("import numpy as np", "plain import", "from certron.verified import dot"),
    ("from math import sqrt", "sqrt, which is not translated", "from certron.verified import"),
    ("RATE = mpq(1, 0)", "could raise as the file is imported", "in a function"),
    ("def g(q: mpq = mpq(1, 0)) -> mpq:\n    return q", "could raise as the file", ""),
    ("def g(q: mpq = 1) -> mpq:\n    return q", "has type int, expected mpq", "mpq(n)"),
    ("def g(n: int = print(1)) -> int:\n    return n", "call of print", ""),
    ("def g(n: print(1)) -> int:\n    return n", "not a type", ""),
    ("SEEN = [1]", "a list inside another value", "tuple()"),
    ("__builtins__ = 1", "another name", ""),
    ("Row: TypeAlias = tuple[int, ...]", "needs `from typing import TypeAlias`", ""),
    (f"{HALF}{HEAD}return half(n)", "may pass an int where half needs an mpq", "mpq(...)"),
    (f"{HEAD}{RETURNED}dot = 1", "cannot be reached", "remove it"),
    (f"{HEAD}{RETURNED}yield 0", "cannot be reached", "remove it"),
    (HEAD + "if label: n += 1\n    " * 20 + "return q", "too long", "split it"),
    ("print(1)", "not a function", "__main__"),
    ("class R(NamedTuple):\n    size: int", "not a function", ""),
    (
        f"@qvec(lambda q: q > 0)\n{HEAD}return q",
        "plain contract",
        "from icontract import",
    ),
    (f"@ensure(lambda q: q > 0, 'forall')\n{HEAD}return q", "name forall", "another description"),
    (f"@ensure(lambda q: q > 0, 'f_returns')\n{HEAD}return q", "f_returns", "another description"),
    ("def Oracle_width(n: int) -> int:\n    return n", "a record's field", "another name"),
    ("def g(v: list[int]) -> int:\n    return 0", "not a type", "tuple[A, ...]"),
    (f"if __name__ == '__main__':\n    dot = None\n{HEAD}return q", "not a function", "last"),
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


MANY = """import numpy as np
from certron.verified import Vector, mpq, nothing_such

def f(v: list[int], n: int) -> mpq:
    total = np.sum(v) + nothing_such(n)
    while n > total:
        n = n / 2
    return 0.5

@cache
def g(v: Vector) -> mpq:
    found = []
    for a in reversed(v):
        found.append(f(a, 1))
        print(a > 0 or 1)
        b = 1e-3
    return found[0] + v[::2][0]
"""


def test_one_run_gives_every_refusal_and_none_that_only_follows_from_another(tmp_path):
    with pytest.raises(Refusal) as refused:
        translated(tmp_path, MANY)
    lines = [int(line.split(":")[1]) for line in refused.value.lines]
    assert lines == [1, 2, 4, 6, 7, 8, 10, 13, 16]
