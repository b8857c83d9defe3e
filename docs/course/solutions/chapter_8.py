"""Chapter 8: certificates and inseparable data."""

# 8.1  (1, 1) = 1/2 (0, 0) + 1/4 (4, 0) + 1/4 (0, 4). Row 4 is not needed.
WITNESS = {0: 2, 1: 1, 2: 1, 3: 4}


# 8.2  The argument needs a row, and every multiplier above 0. Python would also take row -1.
def is_witness(Z, witness):
    if not witness or not all(0 <= i < len(Z) and weight > 0 for i, weight in witness.items()):
        return False
    width = len(Z[0])
    return all(sum(weight * Z[i][j] for i, weight in witness.items()) == 0 for j in range(width))


# 8.3  "Positive above 1/2" errs at x = 2 and x = 4. Each witness is a point between two others.
BEST_WEIGHTS = [-1, 2]
DISJOINT_WITNESSES = [{0: 1, 1: 2, 2: 1}, {3: 1, 4: 2, 5: 1}]
