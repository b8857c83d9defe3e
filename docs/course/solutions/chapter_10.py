"""Chapter 10: rounding."""

# 10.1  The rows give z = (1, 0.7) and z = (-1, -0.2). Rounding takes 0.2 off each step up, and
# gives it back on each step down.
ROUNDED_WEIGHTS = [(1, 0.5), (0, 0.5), (-1, 0.5), (0, 1), (-1, 1), (0, 1.5), (-1, 1.5)]


# 10.2  The half is half a step, and `int` rounds negative numbers up.
def to_grid(a, grid):
    return grid * ((a + grid / 2) // grid)


# 10.3  The first row makes both slopes 1e17, where doubles are 16 apart. The other two rows then
# score 0, and their updates change only the bias, once up and once down.
ENDLESS_X = [[1e17, 1e17], [1.0, -1.0], [2.0, -2.0]]
ENDLESS_Y = [+1, +1, -1]
ENDLESS_SEPARATOR = [3, -1, 1]
