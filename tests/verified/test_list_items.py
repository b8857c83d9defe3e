"""A list that is copied from a tuple and changed in place translates to what Python does."""

import re
import runpy
import shutil

import pytest

from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate
from proofs.coq.build import Build
from tests.verified.test_translator import HEAD, IMPORTS, disagreements, runs

SAMPLE = """
def changed(v: tuple[int, ...], i: int, k: int) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    xs = list(v)
    before = tuple(xs)
    xs[i] += k
    xs.append(xs[-1] * 2)
    xs[xs[0] % len(xs)] -= xs[i]
    xs[-1] *= xs[k]
    return (*v, *before), tuple(xs), xs[i]

def running(v: tuple[mpq, ...], n: int) -> tuple[mpq, ...] | None:
    sums = list(v)
    for k in range(n):
        for i, a in enumerate(tuple(sums)):
            sums[i - 1] += a * sums[i] + k
            if sums[i] > 20:
                return None
    return tuple(sums)
"""


@pytest.mark.xdist_group("coq")
def test_items_change_as_they_do_in_python(build, tmp_path):
    (tmp_path / "sample.py").write_text(IMPORTS + SAMPLE)
    translation = translate(tmp_path)
    sample = Build(shutil.copytree(build.directory, tmp_path / "build"), translation)
    functions = runpy.run_path(str(tmp_path / "sample.py"))
    signatures = translation.signatures
    cases = [case for name, s in signatures.items() for case in runs(functions[name], s, 40)]
    assert {case[1].get("i") for case in cases} >= {-2, -1, 0, 1}
    assert disagreements(sample, cases) == []


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("b = a", "must not be shared"),
        ("b = a if n > 0 else [q]", "must not be shared"),
        ("b = (a, n)", "must not be shared"),
        ("b = [[q]] * n", "a list inside another value"),
        ("b = [a[1:] for _ in v]", "a list inside another value"),
        ("b = [q] if n > 0 else None", "a list or None"),
        ("b = None\n    for x in v:\n        b = [x]", "changes the type"),
        ("a.extend(x for x in a)", "a bare generator"),
        ("for i, x in enumerate(a):\n        a[i - 1] = x", "changes the list that it goes over"),
        ("b = a + v", "has type tuple[mpq], expected list[mpq]"),
        ("a[1:] += v", "expected list"),
        ("a = b = list(v)", "outside"),
        ("b, c = list(v)", "shaped like list"),
        ("b = list(s)", "expected a tuple"),
        ("a[0] = n > 0", "has type bool, expected mpq"),
        ("a[1:] = v", "expected mpq"),
        ("a[0], a[1] = q, q", "must be names"),
        ("a[q] += q", "has type mpq, expected int"),
        ("b = list(range(n))\n    b[0] += q\n    q = b[1] / 2", "int / int"),
        ("b = list(range(n))\n    b[0] /= 2", "outside"),
        ("b = list(enumerate(v))\n    b[0][1] += q", "needs a local list"),
    ],
)
def test_anything_more_is_refused(tmp_path, line, reason):
    (tmp_path / "sample.py").write_text(f"{IMPORTS}{HEAD}a = list(v)\n    {line}\n    return q")
    with pytest.raises(Refusal, match=rf"^sample\.py:\d+: .*{re.escape(reason)}"):
        translate(tmp_path)
