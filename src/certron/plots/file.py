"""A figure as a PNG or SVG file, without a screen."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import TypeVar

from certron._support import InputError
from certron._support.files import write_atomically
from certron.plots._canvas import SIZE, Axes, require_matplotlib

T = TypeVar("T")

_METADATA = {"png": {"Software": None}, "svg": {"Creator": None, "Date": None}}


def save_figure(draw: Callable[[Axes], T], path: str | Path) -> T:
    """Draw on new axes and write them atomically. The same picture gives the same bytes."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _METADATA:
        raise InputError(f"cannot tell the format of {str(path)!r}: end its name in .png or .svg")
    require_matplotlib()
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    content = BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "certron"}):
        figure = Figure(figsize=SIZE, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1))
        outcome = draw(figure.add_subplot())
        figure.savefig(content, format=suffix, dpi=150, metadata=_METADATA[suffix])
    write_atomically(path, content.getvalue())
    return outcome
