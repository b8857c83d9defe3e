"""Searches on sparse `Rows`. They cut the question down to a core, on which a dense search runs.

`peeling` and `opposites` settle rows at sight. `descent` guesses which of the others are tied, and
`reduction` puts these together. `fates` does the same for the coefficients, and `fragility` for
the test of whether ties rest on rounding.
"""
