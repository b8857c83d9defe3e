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
# The experts are the 8 ways to answer three questions. Each vote is a tie, and we say True.
HALVING_ROUNDS = (
    ((True, True, True, True, False, False, False, False), False),
    ((True, True, False, False, True, True, False, False), False),
    ((True, False, True, False, True, False, True, False), False),
)


# 14.2  Six truths, each True or False. Expert 0 always says True, and expert 1 False.
# Contradict each guess. The two experts then take turns to be wrong.
TRUTHS = (False, True, False, True, False, True)


# 14.3  Write it, and prove it.
@ensure(lambda erred, result: result[1] == sum(1 for bad in erred if bad), "counts")
@ensure(lambda result: result[1] >= 0 and result[0] * 2 ** result[1] == 1, "halves")
def one_expert(erred: tuple[bool, ...]) -> tuple[mpq, int]:
    """The weight of an expert who erred in these rounds, and the number of its mistakes."""
    weight, m = mpq(1), 0
    for t, wrong in enumerate(erred):
        invariant(m == sum(1 for bad in erred[:t] if bad))
        invariant(weight * 2**m == 1)
        if wrong:
            weight, m = weight / 2, m + 1
    return weight, m


# 14.4  Prove this lemma.
def total_after(weights: Vector, advice: Advice, truth: bool) -> mpq:
    return sum(penalised(weights, advice, truth), mpq(0))


@require(lambda weights, advice, truth: guess(weights, advice) != truth)
@require(lambda weights, advice: len(weights) == len(advice))
@ensure(lambda weights, advice, truth: 4 * total_after(weights, advice, truth) <= 3 * sum(weights))
def a_mistake_costs_a_quarter(weights: Vector, advice: Advice, truth: bool) -> None:
    yes = sum(a for a, says in zip(weights, advice, strict=True) if says)
    wrong = sum(weights) - yes if truth else yes
    assert 2 * total_after(weights, advice, truth) == 2 * sum(weights) - wrong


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
    for t, _ in enumerate(history):
        invariant(has_shrunk(n, history[:t]))
