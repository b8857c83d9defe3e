"""Chapter 11: from training rows to new rows."""

from math import comb

# 11.1  (2/3)⁴ + 4 (1/3) (2/3)³ = 48/81. And 0.99 to the power 298 is 0.05004, just too much.
TAIL = "16/27"
FEWEST_ROWS = 299


# 11.2  It took the chance of exactly so many errors. That is small for a bound near 0, too.
def is_bound(errors, rows, risk, bound):
    terms = (comb(rows, j) * bound**j * (1 - bound) ** (rows - j) for j in range(errors + 1))
    return sum(terms) <= risk


# 11.3  The bound is below 1/2 after 0 or 1 errors, which has the chance 11/1024, and
# (1013/1024)^65 is the first power below 1/2. The chance that any of m bounds is false is at most
# the sum of their risks.
MODELS = 65
RISK_FOR_EACH = "1/1300"
