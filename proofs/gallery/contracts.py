"""The paper's lemmas as plain contracts on any learner, for a tester that knows no perceptron."""

from collections.abc import Callable

from icontract import ensure, require

from certron.verified import (
    TrainingSet,
    Vector,
    correctly_classified,
    lemmas,
    sufficient_fuel,
    sum_class,
)
from certron.verified.definitions import fits
from proofs.gallery.loop import Learner

Outcome = tuple[Vector | None, TrainingSet]


def on_any_data(learner: Learner) -> Callable[..., Outcome]:
    def is_clean(E: int, T: TrainingSet, w: Vector) -> bool:
        return E > 0 and learner.MCE(E - 1, T, w) == learner.MCE(E, T, w)

    @require(lambda E, T, w: E >= 0 and fits(T, w))
    @ensure(lambda T, result: lemmas.soundness(T, result[0]), "soundness")
    @ensure(lambda w, result: result[0] in (None, sum_class(w, result[1])), "weights_are_sum")
    @ensure(
        lambda E, T, w, result: not is_clean(E, T, w) or result[0] is not None,
        "MCE_sub_perceptron_MCE",
    )
    @ensure(
        lambda E, T, w, result: result[0] is None or is_clean(E, T, w),
        "perceptron_MCE_eq_perceptron",
    )
    @ensure(lambda T, w, result: lemmas.AC_upper_bound(T, w, result[1]), "AC_upper_bound")
    def run(E: int, T: TrainingSet, w: Vector) -> Outcome:
        return learner.perceptron(E, T, w), learner.MCE(E, T, w)

    return run


def on_separable_data(learner: Learner) -> Callable[..., Outcome]:
    @require(lambda E, T, w, w_star: sufficient_fuel(T, w, w_star) <= E)
    @require(lambda T, w_star: correctly_classified(T, w_star))
    @require(lambda T, w, w_star: fits(T, w) and len(w_star) == len(w))
    @ensure(lambda result: result[0] is not None, "perceptron_converges")
    @ensure(lambda T, w, w_star, result: lemmas.MCE_bounded(T, w, w_star, result[1]), "MCE_bounded")
    @ensure(
        lambda T, w, w_star, result: lemmas.mistakes_bounded(T, w, w_star, result[1]),
        "mistakes_bounded",
    )
    def run(E: int, T: TrainingSet, w: Vector, w_star: Vector) -> Outcome:
        return learner.perceptron(E, T, w), learner.MCE(E, T, w)

    return run
