"""Chapter 3: contracts."""


# 3.1
def sound(T, result):
    """The postcondition: result is None, or weights that separate T. Use no function of certron.

    The labels in T are True and False.
    """
    raise NotImplementedError


# 3.2
def idler(E, T, w):
    """Sound, and sometimes returns weights, but breaks the convergence theorem."""
    raise NotImplementedError


# 3.3  Rows and labels.
AVERAGE_X = ...
AVERAGE_Y = ...
