"""Chapter 10: rounding."""

# 10.1  The rounded weights after each mistake, in order, such as [(1, "1/2"), (0, 2)].
ROUNDED_WEIGHTS = ...


# 10.2  This is wrong. Repair it.
def to_grid(a, grid):
    """The multiple of grid that is nearest to a, and the higher one at a tie. Both are exact."""
    return grid * int(a / grid + grid / 2)


# 10.3  Rows of floats, their labels, and exact weights that separate them.
ENDLESS_X = ...
ENDLESS_Y = ...
ENDLESS_SEPARATOR = ...
