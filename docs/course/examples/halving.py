"""Chapter 14: the halving algorithm, and its bound."""

from icontract import ensure, require

from certron.verified import invariant

Round = tuple[tuple[bool, ...], bool]  # what each expert says, and the truth


@require(lambda n, rounds: any(all(said[i] == truth for said, truth in rounds) for i in range(n)))
@require(lambda n, rounds: all(len(said) == n for said, _ in rounds))
@ensure(lambda n, result: 2**result <= n, "log_bound")
def halving(n: int, rounds: tuple[Round, ...]) -> int:
    """The number of mistakes, in following the majority of those who have never been wrong."""
    alive = list(range(n))
    mistakes = 0
    for advice, y in rounds:
        invariant(all(0 <= i < n for i in alive), "are_experts")
        invariant(any(all(said[i] == truth for said, truth in rounds) for i in alive), "one_lives")
        invariant(2**mistakes * len(alive) <= n, "each_mistake_halves")
        yes = sum(1 for i in alive if advice[i])
        assert len([i for i in alive if advice[i] == y]) == (yes if y else len(alive) - yes)
        if (2 * yes >= len(alive)) != y:
            mistakes += 1
        alive = [i for i in alive if advice[i] == y]
    return mistakes
