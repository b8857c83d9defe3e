"""Wrong versions of pocket, RCD, AdaBoost and the merging of linear layers."""

from collections.abc import Callable

from certron.verified import TrainingSet, Vector, add, dot, misclassified, mpq, normsq, scale, zero
from certron.verified.claims.oracle import Vectors
from certron.verified.definitions import signed
from certron.verified.line_search import (
    WeightedRows,
    crossings,
    error_at,
    line_search,
    weighted_error,
)
from certron.verified.zero_one.boosting import Rounds, normaliser, reweighted
from certron.verified.zero_one.descent import weighted_RCD


def pocket_without_ratchet(T: TrainingSet, w: Vector, draws: tuple[int, ...]) -> Vector:
    """Keeps the weights with the longest streak of right draws, which may be luck."""
    best, streak, record = w, 0, 0
    for i in draws:
        z = signed(*T[i])
        w, streak = (w, streak + 1) if dot(w, z) > 0 else (add(w, z), 0)
        if streak > record:
            best, record = w, streak
    return best


def pocket_judges_too_early(T: TrainingSet, w: Vector, draws: tuple[int, ...]) -> Vector:
    """Judges the weights before each draw, and so never the last ones."""
    best = w
    for i in draws:
        best = min(best, w, key=lambda v: len(misclassified(T, v)))
        if dot(w, signed(*T[i])) <= 0:
            w = add(w, signed(*T[i]))
    return best


def steps_onto_a_crossing(rows: WeightedRows, w: Vector, directions: Vectors) -> Vector:
    """The row that scores 0 there is an error."""
    for d in directions:
        steps = crossings(rows, w, d) or (mpq(0),)
        w = add(w, scale(min((error_at(rows, w, d, t), t) for t in steps)[1], d))
    return w


def steps_at_most_one(rows: WeightedRows, w: Vector, directions: Vectors) -> Vector:
    """Its error never rises. But the cone's promise is about steps that may be long."""
    for d in directions:
        if abs(t := line_search(rows, w, d)) <= 1:
            w = add(w, scale(t, d))
    return w


def restarts_each_search(rows: WeightedRows, w: Vector, directions: Vectors) -> Vector:
    """Each search starts from the first weights, so only the last draw counts."""
    return weighted_RCD(rows, w, directions[-1:])


def radius_ignores_the_rows_lengths(rows: WeightedRows, d: Vector) -> mpq:
    """The squared distance from d to the plane of z is the squared score over |z|²."""
    return min((dot(d, z) ** 2 for z, _ in rows if dot(d, z) > 0), default=mpq(1))


def radius_from_the_farthest_row(rows: WeightedRows, d: Vector) -> mpq:
    return max((dot(d, z) ** 2 / normsq(z) for z, _ in rows if dot(d, z) > 0), default=mpq(1))


def boost_with(
    w: Vector,
    directions: tuple[Vectors, ...],
    weigh: Callable[[Rounds], WeightedRows],
    vote: Callable[[mpq], int],
) -> Rounds:
    """AdaBoost's loop, so that each wrong version can get just the weights or the votes wrong."""
    rounds: Rounds = ()
    for drawn in directions:
        rows = weigh(rounds)
        voter = weighted_RCD(rows, w, drawn)
        error = weighted_error(rows, voter) / sum(cost for _, cost in rows)
        rounds = (*rounds, (voter, vote(error), error))
    return rounds


def right_rows_gain_weight(
    T: TrainingSet, w: Vector, directions: tuple[Vectors, ...], base: mpq
) -> Rounds:
    return boost_with(w, directions, lambda rounds: reweighted(T, 1 / base, rounds), lambda _: 1)


def only_the_last_round_reweights(
    T: TrainingSet, w: Vector, directions: tuple[Vectors, ...], base: mpq
) -> Rounds:
    return boost_with(w, directions, lambda rounds: reweighted(T, base, rounds[-1:]), lambda _: 1)


def most_votes_to_the_worst(
    T: TrainingSet, w: Vector, directions: tuple[Vectors, ...], base: mpq
) -> Rounds:
    """The product of the normalisers still bounds its error, but no longer falls."""

    def vote(error: mpq) -> int:
        return max(range(4), key=lambda votes: normaliser(base, votes, error))

    return boost_with(w, directions, lambda rounds: reweighted(T, base, rounds), vote)


def outer_bias_dropped(w: Vector, layer: Vectors, features: int) -> Vector:
    merged = zero(features + 1)
    for weight, feeder in zip(w[1:], layer, strict=True):
        merged = add(merged, scale(weight, feeder))
    return merged


def hidden_units_rectified(layers: tuple[Vectors, ...], x: Vector) -> Vector:
    """With max(0, score) between the layers, a network is more than one unit."""
    for depth, layer in enumerate(layers):
        inputs = tuple(max(a, mpq(0)) for a in x) if depth else x
        x = tuple(dot(w, (mpq(1), *inputs)) for w in layer)
    return x
