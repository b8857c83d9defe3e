"""Searches on sparse `Rows`. They cut the question down to a core, on which a dense search runs.

`peeling` and `opposites` settle rows at sight, and `elimination` those that are nearly independent.
`descent` guesses which of the others are tied, and `reduction` puts these together. `fates` and
`fragility` take the dense searches of those names to small parts of the table.
"""
