"""Chapter 5: Cauchy-Schwarz and the AC bound."""

# 5.1  z is (1, 3) and (-1, -1). w* scores 1 on both and |w*|² = 5. M = 10, and w0 scores 1 and -1.
A = "1/5"
C = 12
MISTAKE_BOUND = 60


# 5.2
def upper_constant(T, w):
    if not T:
        return 1
    Z = [[value if label else -value for value in (1, *x)] for x, label in T]
    M = max(sum(value * value for value in z) for z in Z)
    mu = min(sum(a * b for a, b in zip(w, z, strict=True)) for z in Z)
    return M - 2 * mu


# 5.3  The z are orthogonal and equally long, so each is a mistake with a score of exactly 0, and
# their sum is parallel to the separator. Every inequality of the proof is an equality.
TIGHT_X = [[1], [-1]]
TIGHT_Y = [+1, -1]
TIGHT_SEPARATOR = [0, 1]
