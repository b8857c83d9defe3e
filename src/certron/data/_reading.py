"""How a table was turned into a data set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """What a saved result remembers, so that its file can be read the same way again.

    Certificates store these fields by name, so each is a str, bool or int (or None, for "not
    set"), or a tuple of such values.
    """

    drop: tuple[str, ...] = ()
    drop_missing: bool = False
    levels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each category column's levels
