"""Chapter 11: from training rows to new rows."""

from math import comb

# 11.1  An exact number, such as "2/3", and a whole number.
TAIL = ...
FEWEST_ROWS = ...


# 11.2  This is wrong. Repair it.
def is_bound(errors, rows, risk, bound):
    """Whether tail(rows, errors, bound) is at most risk. Both risk and bound are exact."""
    chance = comb(rows, errors) * bound**errors * (1 - bound) ** (rows - errors)
    return float(chance) <= risk


# 11.3  The least m, and a risk for each of the m, at least 1/2000, that gives 95% for all together.
MODELS = ...
RISK_FOR_EACH = ...
