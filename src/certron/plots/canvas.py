"""The look that all figures share, and their files. Matplotlib is imported on first use."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from io import BytesIO
from itertools import compress, product
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from certron._design.dataset import Dataset
from certron._support import Bools, Floats, InputError, MissingExtraError, write_atomically
from certron._support.files import FileKind
from certron.plots._captions import class_names
from certron.plots._plane import Box, corners

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
    from matplotlib.text import Text
else:
    Axes = Text = Any

# From Okabe and Ito's palette. Shape or dash always repeats what a colour says.
BLUE, ORANGE, INK, GREY = "#0072b2", "#d55e00", "#1a1a1a", "#595959"
CLASS_COLOURS, CLASS_MARKERS = (ORANGE, BLUE), ("^", "o")  # negative, positive
SIZE = (8.0, 5.0)  # inches
MANY = 3000  # more marks than this are drawn small, and as pixels in an SVG
_FULL_WIDTH = 6.2  # inches, of the axes of such a figure before its layout
_MOST_MARKED = 1000  # more outlines would only blot out the rows
T = TypeVar("T")

_METADATA = {"png": {"Software": "certron"}, "svg": {"Creator": "certron", "Date": None}}
PAGE = FileKind("a replay", rb"<!doctype html>.{,999}<title>Perceptron replay</title>")
PICTURE = FileKind(
    "a picture that certron drew",
    rb"\x89PNG.{,99}tEXtSoftware\0certron|<\?xml.{,999}<dc:title>certron</dc:title>",
)


def require_matplotlib(ax: object = None) -> None:
    """Fail before any search has been paid for."""
    try:
        axes = import_module("matplotlib.axes")
    except ImportError:
        raise MissingExtraError.needs("drawing a figure", "plot") from None
    if ax is not None and not isinstance(ax, axes.Axes):
        raise InputError(f"ax is a {type(ax).__name__}: give one Matplotlib Axes, or leave it out")


def canvas(ax: Axes | None, title: str, subtitle: str, labels: tuple[str, str]) -> Axes:
    """The caller's axes or a new figure's, with their words."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=SIZE, layout="constrained").add_subplot()
    zoom = _zoom(ax)
    small: dict[str, Any] = {"fontsize": 10.5 * zoom, "color": GREY}
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=11 * zoom)
    _literal(
        ax.set_title(title, loc="left", fontsize=14 * zoom, fontweight="bold", pad=26 * zoom),
        ax.annotate(subtitle, (0, 1), (0, 9 * zoom), "axes fraction", "offset points", **small),
        ax.set_xlabel(labels[0], fontsize=12 * zoom),
        ax.set_ylabel(labels[1], fontsize=12 * zoom),
    )
    return ax


def _zoom(ax: Axes) -> float:
    """Type shrinks on axes that are narrower than those of our own figures."""
    return float(np.clip(ax.bbox.width / ax.figure.dpi / _FULL_WIDTH, 0.55, 1))


def frame(ax: Axes, box: Box, *, same_units: bool = False) -> None:
    """Show the box. Right angles look right in the same units."""
    left, right, bottom, top = box
    if same_units and 1 / 3 < (right - left) / (top - bottom) < 4:
        ax.set_aspect("equal", adjustable="datalim")
        ax.update_datalim(corners(box))
        ax.margins(0)
    else:
        ax.set(xlim=(left, right), ylim=(bottom, top))


def lanes(ax: Axes) -> None:
    ax.set_yticks([-1, 1], ["negative", "positive"], rotation=90, va="center")


def whole_ticks(ax: Axes, *, x: bool = False, y: bool = False) -> None:
    from matplotlib.ticker import MaxNLocator

    for axis in compress([ax.xaxis, ax.yaxis], [x, y]):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
        axis.set_major_formatter("{x:,.0f}")


def legend(ax: Axes, *, formulas: bool = False) -> None:
    """A legend below the axes, where it covers nothing, in as few rows as their width allows."""
    from matplotlib.transforms import ScaledTranslation

    zoom, entries = _zoom(ax), len(ax.get_legend_handles_labels()[1])
    drop = (15 + 25 * zoom) / 72  # inches, past the ticks and the label
    below = ax.transAxes + ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
    for rows in range(1, entries + 1):
        box = ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=below,
            ncols=ceil(entries / rows),
            fontsize=10.5 * zoom,
            frameon=False,
            borderaxespad=0,
            columnspacing=1.4,
        )
        if not formulas:
            _literal(*box.get_texts())
        extent = box.get_window_extent()
        if extent.width <= 1.1 * ax.bbox.width:  # it may go under the ticks
            break
    if ax.figure.figure.get_layout_engine() is None:
        _give_up_height(ax, extent.height)


def _give_up_height(ax: Axes, pixels: float) -> None:
    """With no layout engine to find room for the legend, the axes yield it from their own."""
    left, bottom, width, height = ax.get_position(original=True).bounds
    share = min(pixels / ax.figure.bbox.height, height / 2)
    ax.set_position((left, bottom + share, width, height - share))
    ax.set_in_layout(True)  # which set_position turns off, and a later tight_layout needs


def remark(ax: Axes, text: str) -> None:
    """Words in the middle of axes that have nothing else to show."""
    style: dict[str, Any] = {"fontsize": 13 * _zoom(ax), "color": GREY, "ha": "center"}
    ax.text(0.5, 0.62, text, transform=ax.transAxes, in_layout=False, **style)


def draw_rows(ax: Axes, data: Dataset, points: Floats, faint: Bools | None = None) -> None:
    """Each row in its class's shape and colour. Faint rows are hollow."""
    positive = data.is_positive
    faint = np.zeros(len(points), dtype=np.bool_) if faint is None else faint
    size, dense = _marker_size(len(points)), len(points) > MANY
    layers = np.arange(len(points)) % (8 if dense else 1)  # or one class would hide the other
    for side in (1, 0):
        marker, colour = CLASS_MARKERS[side], CLASS_COLOURS[side]
        ax.plot([], [], marker, color=colour, markersize=7, label=class_names(data)[side])
        for layer, hollow in product(np.unique(layers), np.unique(faint)):
            ax.plot(
                *points[(positive == side) & (layers == layer) & (faint == hollow)].T,
                marker,
                color=colour,
                markersize=size * (0.8 if hollow else 1),
                markeredgewidth=size / 7 if hollow else 0,
                fillstyle="none" if hollow else "full",
                alpha=(0.2 if dense else 0.55) if hollow else 0.9,
                zorder=2.2 - hollow / 10 + layer / 100,
                rasterized=dense,
            )


def enlarge(ax: Axes, points: Floats, side: int) -> None:
    """Draw a few rows of one class again, larger and on top."""
    marker, colour = CLASS_MARKERS[side], CLASS_COLOURS[side]
    size = 11 if len(points) < 10 else 8
    ax.plot(*points.T, marker, color=colour, markersize=size, markeredgecolor="white", zorder=4)


def mark(ax: Axes, points: Floats, chosen: Sequence[int], label: str, marker: str = "o") -> None:
    """Draw an outline round the chosen rows, unless they are too many to tell apart."""
    if not 0 < len(chosen) <= _MOST_MARKED:
        return
    size = 1.7 * _marker_size(len(points)) + 8 / len(chosen) ** 0.5
    outline, width = partial(ax.plot, color=INK, fillstyle="none"), min(1.2, size / 14)
    outline([], [], marker, markersize=10, label=label)
    outline(*points[list(chosen)].T, marker, markersize=size, markeredgewidth=width, zorder=3)


def _marker_size(rows: int) -> float:
    return float(np.clip(23 / rows**0.25, 1.5, 9))


def shade(ax: Axes, polygon: Floats, colour: str, alpha: float) -> None:
    """Fill a polygon, which may reach beyond the axes' limits without moving them."""
    from matplotlib.patches import Polygon

    if len(polygon):
        patch = Polygon(polygon, facecolor=colour, alpha=alpha, linewidth=0, zorder=0)
        ax.add_artist(patch).set_in_layout(False)


def _literal(*texts: Text) -> None:
    """Users' text stays text: a dollar sign starts no formula."""
    for text in texts:
        text.set_parse_math(False)
        text.set_usetex(False)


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
