"""gmpy2's rationals and integers. `gmp.pyi` gives them types that reach certron's users."""

from gmpy2 import mpq, mpz

__all__ = ["mpq", "mpz"]
