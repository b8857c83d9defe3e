"""A typed translator from a small pure subset of Python to Gallina. It refuses all else.

Its promise: whenever a Python function returns, its translation has the same value. Where Python
raises (a bad index, a zero divisor, a ragged zip), the translation goes on with a default, and
the test `returns_f` that comes with it is false.
"""
