"""The integer filter: when a product of rounded vectors settles the sign of the true one."""


def doubt(terms: int, weight_size: int, weight_error: int, cell_size: int) -> int:
    """The most that Σ W q can differ from Σ w z over so many terms.

    Each integer q is within 2 of its z and at most `cell_size` in size. Each integer W is within
    `weight_error` of its w and at most `weight_size` in size.
    """
    return terms * (2 * weight_size + weight_error * (cell_size + 2))


def thresholds(floor: int, slack: int) -> tuple[int, int]:
    """Integers below the first, or above the second, stand for values below or above a level.

    `floor` is the level rounded down, and `slack` bounds an integer's distance from its value.
    """
    return floor - slack, floor + slack
