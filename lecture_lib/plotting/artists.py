"""Artists that several figures draw, each as few matplotlib objects as possible.

They are added with `Axes.add_artist`, which skips the autoscaling that makes `Axes.plot`,
`Axes.fill` and `Axes.bar` slow. The axes must therefore have fixed limits.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Polygon
from matplotlib.path import Path
from numpy.typing import ArrayLike

from lecture_lib.plotting.style import Style


def make_legend_handle(label: str, style: Style) -> Line2D | Patch:
    """Return a legend entry: a patch if `style` has a face colour, and otherwise a line."""
    if "facecolor" in style:
        return Patch(label=label, **style)
    return Line2D([], [], label=label, **style)


def set_log_ticks(axis: Axis, values: Sequence[float]) -> None:
    """Label an axis on which log₁₀ is plotted, which draws faster than a logarithmic scale."""
    axis.set_ticks(np.log10(values), [f"{value:,g}" for value in values])


def draw_line(ax: Axes, x: ArrayLike, y: ArrayLike, style: Style) -> None:
    """Draw a polyline, markers or both. A NaN in `x` or `y` breaks the line."""
    ax.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), **style))


def draw_polygon(ax: Axes, x: ArrayLike, y: ArrayLike, style: Style) -> None:
    """Draw the filled polygon with the vertices (`x`, `y`)."""
    ax.add_artist(Polygon(np.column_stack([x, y]), **style))


def draw_polygons(ax: Axes, vertices: ArrayLike, style: Style) -> None:
    """Draw polygons as one path. `vertices` has the shape (polygon count, vertex count, 2)."""
    ax.add_artist(PathPatch(Path.make_compound_path_from_polys(np.asarray(vertices)), **style))


def draw_bars(
    ax: Axes,
    x: ArrayLike,
    heights: ArrayLike,
    style: Style,
    width: float = 0.8,
    bottom: ArrayLike = 0,
    *,
    horizontal: bool = False,
) -> None:
    """Draw bars centred on `x`, as one path. `horizontal` swaps the two coordinates."""
    centre, height, base = (a[:, None] for a in np.broadcast_arrays(x, heights, bottom))
    coordinates = [centre + np.array([-0.5, -0.5, 0.5, 0.5]) * width, base + height * [0, 1, 1, 0]]
    vertices = np.stack(coordinates[::-1] if horizontal else coordinates, axis=-1)
    draw_polygons(ax, vertices, {"snap": True, **style})


def draw_points(ax: Axes, x: ArrayLike, y: ArrayLike, style: Style) -> None:
    """Draw markers. One beyond the y limits becomes an arrowhead on that edge of the axes."""
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    low, high = ax.get_ylim()
    inside = (low <= y) & (y <= high)
    if inside.any():
        draw_line(ax, x[inside], y[inside], {"clip_on": False, **style})
    draw_off_scale_markers(ax, x, y, style)


def draw_off_scale_markers(
    ax: Axes, x: ArrayLike, y: ArrayLike, style: Style, *, horizontal: bool = False
) -> None:
    """Draw an arrowhead on the top or bottom edge for each point beyond the y limits.

    With `horizontal`, draw one on the left or right edge for each point beyond the x limits.
    """
    points = np.array(np.broadcast_arrays(np.atleast_1d(x), y), dtype=float)
    values = points[0 if horizontal else 1]
    low, high = ax.get_xlim() if horizontal else ax.get_ylim()
    masks = values < low, values > high
    values.clip(low, high, out=values)
    for mask, marker in zip(masks, "<>" if horizontal else "v^", strict=True):
        if mask.any():
            arrowhead: Style = {**style, "marker": marker, "linestyle": "", "clip_on": False}
            draw_line(ax, points[0, mask], points[1, mask], arrowhead)
