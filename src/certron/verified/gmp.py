"""gmpy2's rationals and integers. `gmp.pyi` gives them types that reach certron's users."""

from gmpy2 import gcd, mpq, mpz, next_prime

__all__ = ["gcd", "mpq", "mpz", "next_prime"]
