from itertools import count
from math import comb
from typing import Any

from certron.course.answers import StudentFunction, written
from certron.course.checks import expect
from certron.course.checks._comparing import agrees, own_work
from certron.verified import mpq, qvec

_RISK = mpq(1, 20)


def _tail(rows: int, errors: int, p: mpq) -> mpq:
    return sum((comb(rows, j) * p**j * (1 - p) ** (rows - j) for j in range(errors + 1)), mpq(0))


def _is_bound(errors: int, rows: int, risk: mpq, bound: mpq) -> bool:
    return _tail(rows, errors, bound) <= risk


def by_hand(TAIL: Any, FEWEST_ROWS: Any) -> None:
    tail, rows = qvec([TAIL, FEWEST_ROWS])
    expect(tail == _tail(4, 1, mpq(1, 3)), f"the tail is not {written(tail)}: count 0 and 1 errors")
    fewest = next(n for n in count() if _is_bound(0, n, _RISK, mpq(1, 100)))
    expect(rows >= fewest, f"{written(rows)} rows are too few")
    expect(rows == fewest, f"fewer than {written(rows)} rows will do")


def repair(is_bound: StudentFunction) -> None:
    own_work(is_bound, {"true_error_bound", "tail_is_within"}, 1, 10, _RISK, mpq(1, 2))
    cases = []
    for errors, rows in [(0, 1), (1, 2), (0, 10), (1, 10), (5, 10), (10, 10), (37, 2000)]:
        for bound in (mpq(1, 100), mpq(1, 4), mpq(1, 2), mpq(9, 10)):
            tail = _tail(rows, errors, bound)
            risks = _RISK, tail, tail * (1 - mpq(1, 10**40))
            cases += [(errors, rows, risk, bound) for risk in risks if risk < 1]
    agrees(is_bound, _is_bound, sorted(cases, key=lambda case: case[2] != _RISK), bool)


def best_of_many(MODELS: Any, RISK_FOR_EACH: Any) -> None:
    models, risk = qvec([MODELS, RISK_FOR_EACH])
    tails = [_tail(10, errors, mpq(1, 2)) for errors in range(11)]
    one_is_false = max(tail for tail in tails if tail < _RISK)
    least = next(m for m in count() if (1 - one_is_false) ** m < mpq(1, 2))
    expect(models >= least, f"with {written(models)} models, the bound is more likely true")
    expect(models == least, f"fewer than {written(models)} models will do")
    expect(risk >= mpq(1, 2000), "that risk is needlessly small, and the bounds needlessly wide")
    expect(
        risk < 1 and (1 - risk) ** least >= 1 - _RISK,
        f"of {least} bounds that each have the risk {written(risk)}, one can be false too often",
    )


CHECKS = {1: by_hand, 2: repair, 3: best_of_many}
