from functools import cache
from pathlib import Path
from typing import Any

from certron.course.checks import NotMarked, ToDo, Wrong, expect
from certron.course.checks._comparing import some_rows
from certron.course.unpacking import DOCS
from certron.prover import ProofReport, prove
from certron.prover.coq import INSTALL_HINT, has_coq
from certron.verified import margin_perceptron, normsq, qvec
from certron.verified.boundary.number import excerpt, rational
from certron.verified.learners.row_bounds import least_score, rows_of, squared_radius

# Our copy of the learner and our statements of the lemmas, as a student could weaken theirs.
_LEARNER = DOCS / "course" / "exercises" / "margin.py"
_SECTION = """forall (T : list example) (threshold M : Qc) (w_star : vec),
  0 <= threshold -> 0 <= M ->
  (forall e, In e T -> 1 <= dot w_star (signed e)) ->
  (forall e, In e T -> normsq (signed e) <= M) ->
  let C := M + of_Z 2 * threshold in
  let progress k w := of_Z k <= dot w_star w /\\ normsq w <= of_Z k * C in
"""
_LEMMAS = {
    "mistake_makes_progress": f"""{_SECTION} forall k w e, In e T ->
      dot w (signed e) <= threshold -> progress k w -> progress (k + 1)%Z (plus w (signed e))""",
    "progress_is_bounded": f"""{_SECTION} forall k w, (0 < k)%Z ->
      progress k w -> of_Z k <= C * normsq w_star""",
}


def refute(SHORT_X: Any, SHORT_Y: Any, THRESHOLD: Any, W_STAR: Any) -> None:
    (T, start), threshold, w_star = some_rows(SHORT_X, SHORT_Y), rational(THRESHOLD), qvec(W_STAR)
    expect(len(w_star) == len(start), "W_STAR needs a bias, and a weight for each feature")
    expect(least_score(rows_of(T), w_star) >= 1, "W_STAR must score at least 1 on every row")
    expect(threshold >= 0, "the threshold must be 0 or more")
    fuel = int(squared_radius(rows_of(T)) * normsq(w_star)) + 1
    expect(fuel <= 10_000, "keep M |w*|² below 10,000: there is a much smaller example")
    expect(margin_perceptron(fuel, T, start, threshold) is None, f"here fuel {fuel} is enough")


@cache
def _outcome(proofs: Path) -> ProofReport:
    return prove(_LEARNER, proofs, lemmas=_LEMMAS, seconds=30, automatic=False)


def _require_proved(proofs: Path, goal: str, hole: str | None = None) -> None:
    """A proof that rests on an open lemma earns nothing, as that lemma could be false."""
    if not has_coq():
        raise NotMarked(f"this exercise {INSTALL_HINT}")
    outcome, hole = _outcome(proofs), hole or goal
    if (verdict := outcome.goals[goal]).proved:
        return
    for stop in outcome.stops:
        if stop.theorem in (hole, goal, "", *verdict.rests_on):
            raise Wrong(f"Coq stopped at line {stop.line}: {excerpt(stop.message, 1000)}")
    if hole in verdict.rests_on:
        raise ToDo(f"prove {hole} in {proofs.name}")
    if not verdict.rests_on:
        raise Wrong(f"{goal} is missing, or its statement or `progress` has been changed")
    raise Wrong(f"{goal} is not proved: {verdict.reason}")


def one_mistake(proofs: Path) -> None:
    _require_proved(proofs, "mistake_makes_progress")


def soundness(proofs: Path) -> None:
    _require_proved(proofs, "sound")


def bound(proofs: Path) -> None:
    _require_proved(proofs, "progress_is_bounded")


def convergence(proofs: Path) -> None:
    _require_proved(proofs, "converges", hole="epoch_makes_progress")


EXERCISES = {
    "Refute before you prove": refute,
    "Prove one step": one_mistake,
    "Prove soundness": soundness,
    "Cross the line": bound,
    "Finish the theorem": convergence,
}
