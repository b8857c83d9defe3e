"""Teaches Hypothesis to draw an `mpq`, which it would otherwise build as `mpq()`, always 0.

Hypothesis loads this through an entry point in every program, so it imports nothing of certron's.
"""

from typing import TYPE_CHECKING

from hypothesis import strategies as st

if TYPE_CHECKING:
    from certron.verified.gmp import mpq, mpz
else:
    from gmpy2 import mpq, mpz

# One problem keeps to one kind of number: ties are common only among numbers of a kind.
KINDS = (
    st.integers(-3, 3).map(mpq),
    st.integers(-30, 30).map(lambda tenths: mpq(tenths, 10)),
    st.builds(mpq, st.integers(-20, 20), st.integers(1, 7)),
    # A whole number and a nudge so small that no double can hold their sum.
    st.builds(
        lambda whole, nudge, odd: whole + mpq(nudge, 10**20 + odd),
        st.integers(-3, 3),
        st.integers(-3, 3),
        st.integers(0, 10**30),
    ),
)

st.register_type_strategy(mpq, lambda _: st.one_of(*KINDS, st.integers().map(mpq)))
st.register_type_strategy(mpz, lambda _: st.integers().map(mpz))
