"""Chapter 14: learning from experts."""

from icontract import ensure, require

from certron.verified import Vector, invariant, mpq

Advice = tuple[bool, ...]  # what each expert says


def guess(weights: Vector, advice: Advice) -> bool:
    """The weighted majority, and True at a tie."""
    return 2 * sum(a for a, says in zip(weights, advice, strict=True) if says) >= sum(weights)


def penalised(weights: Vector, advice: Advice, truth: bool) -> Vector:
    return tuple(a if says == truth else a / 2 for a, says in zip(weights, advice, strict=True))


# 14.1  Rounds, each a pair: a list of what 8 experts say, True or False, and the truth.
HALVING_ROUNDS = ...


@ensure(lambda result: result == 3, "attains_the_bound")
def mistakes_of_halving():
    alive, mistakes = range(8), 0
    for advice, truth in HALVING_ROUNDS:
        assert len(advice) == 8, "has_8_experts"
        mistakes += (2 * sum(advice[i] for i in alive) >= len(alive)) != truth
        alive = [i for i in alive if advice[i] == truth]
    assert alive, "one_is_never_wrong"
    return mistakes


# 14.2  Six truths, each True or False. Expert 0 always says True, and expert 1 False.
TRUTHS = ...


@ensure(lambda result: result == [False] * 6, "always_wrong")
def guessed_right():
    weights, advice, right = (mpq(1), mpq(1)), (True, False), []
    for truth in TRUTHS:
        assert truth in (True, False), "is_a_truth"
        right.append(guess(weights, advice) == truth)
        weights = penalised(weights, advice, truth)
    return right


# 14.3  Write it, and prove it.
@ensure(lambda erred, result: result[1] == sum(1 for bad in erred if bad), "counts")
@ensure(lambda result: result[1] >= 0 and result[0] * 2 ** result[1] == 1, "halves")
def one_expert(erred: tuple[bool, ...]) -> tuple[mpq, int]:
    """The weight of an expert who erred in these rounds, and the number of its mistakes."""
    ...


# 14.4  Prove this lemma.
def total_after(weights: Vector, advice: Advice, truth: bool) -> mpq:
    return sum(penalised(weights, advice, truth), mpq(0))


@require(lambda weights, advice, truth: guess(weights, advice) != truth)
@require(lambda weights, advice: len(weights) == len(advice))
@ensure(lambda weights, advice, truth: 4 * total_after(weights, advice, truth) <= 3 * sum(weights))
def a_mistake_costs_a_quarter(weights: Vector, advice: Advice, truth: bool) -> None:
    ...


# 14.5  Prove this theorem.
History = tuple[tuple[mpq, bool], ...]  # the share of W that each round left, and whether we erred


def replayed(n: mpq, history: History) -> tuple[mpq, int]:
    """The total weight W at the end, and the number k of our mistakes."""
    W, k = n, 0
    for share, erred in history:
        W, k = share * W, k + 1 if erred else k
    return W, k


def has_shrunk(n: mpq, history: History) -> bool:
    W, k = replayed(n, history)
    return k >= 0 and 0 <= W <= n * mpq(3, 4) ** k


@require(lambda history: all(0 <= s <= (mpq(3, 4) if erred else 1) for s, erred in history))
@require(lambda n: n >= 0)
@ensure(has_shrunk)
def total_weight(n: mpq, history: History) -> None:
    ...
