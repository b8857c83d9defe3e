"""A typed translator from a pure subset of Python to Gallina. It refuses all else.

Its promise: where the test `returns_f` is true, the Python function f returns, and its translation
has the same value. Where Python raises (a bad index, a zero divisor, a failed assertion) or gives
a float, the translation goes on with a default, and that test is false.
"""
