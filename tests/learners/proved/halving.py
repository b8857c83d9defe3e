"""The halving algorithm: each round is (advice of n experts, outcome)."""

from icontract import ensure, require

from certron.verified import invariant

Round = tuple[tuple[bool, ...], bool]


@require(lambda n, rounds: all(len(advice) == n for advice, _ in rounds))
@require(lambda n, rounds: any(all(advice[i] == y for advice, y in rounds) for i in range(n)))
@ensure(lambda n, result: 2**result <= n, "log_bound")
def halving(n: int, rounds: tuple[Round, ...]) -> int:
    alive = list(range(n))
    mistakes = 0
    for advice, y in rounds:
        invariant(all(0 <= i < n for i in alive))
        invariant(
            any(all(said[i] == truth for said, truth in rounds) for i in alive), "one_is_perfect"
        )
        invariant(2**mistakes * len(alive) <= n, "each_mistake_halves")
        yes = sum(1 for i in alive if advice[i])
        assert len([i for i in alive if advice[i] == y]) == (yes if y else len(alive) - yes)
        if (2 * yes >= len(alive)) != y:
            mistakes += 1
        alive = [i for i in alive if advice[i] == y]
    return mistakes
