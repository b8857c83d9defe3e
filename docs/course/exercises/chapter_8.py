"""Chapter 8: certificates and inseparable data."""

# 8.1  Row: multiplier, such as {0: 1, 2: "1/2"}.
WITNESS = ...


# 8.2  This checker accepts false proofs. Repair it.
def is_witness(Z, witness):
    """Whether `witness`, a dict from row numbers to multipliers, shows that nothing separates Z."""
    width = len(Z[0])
    return all(sum(weight * Z[i][j] for i, weight in witness.items()) == 0 for j in range(width))


# 8.3  Weights, and a list of witnesses.
BEST_WEIGHTS = ...
DISJOINT_WITNESSES = ...
