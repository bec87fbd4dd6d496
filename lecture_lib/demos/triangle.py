"""The ternary plot of three proportions: the first vertex left, the second on top, the third right.

The y coordinate is the second proportion, so an adjacent panel with the same `Y_LIMITS` aligns.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecture_lib import Panel
from lecture_lib.plotting import style
from lecture_lib.stats.distributions.special import Floats

VERTICES = np.array([[-1 / np.sqrt(3), 0], [0, 1], [1 / np.sqrt(3), 0]])
Y_LIMITS = (-0.07, 1.07)
MEAN_MARKER: style.Style = {"color": "black", "marker": "+", "markersize": 11, "linestyle": ""}


def project_proportions(proportions: ArrayLike) -> tuple[Floats, Floats]:
    """Return the Cartesian (x, y) of a row of three proportions, or of each row.

    >>> np.round(project_proportions([0.25, 0.5, 0.25]), 6).tolist()
    [0.0, 0.5]
    """
    points = np.asarray(proportions, float) @ VERTICES
    return points[..., 0], points[..., 1]


def make_panel(labels: Sequence[str]) -> Panel:
    """Return a panel that holds the triangle, with one of `labels` at each vertex."""

    def draw_outline(ax: Axes) -> None:
        ax.set_aspect("equal")
        ax.set_axis_off()
        ax.plot(*VERTICES[[0, 1, 2, 0]].T, **style.GUIDE_LINE)
        ax.text(VERTICES[0, 0], -0.09, labels[0], ha="center", va="top")
        ax.text(0.09, 1, labels[1], ha="left", va="center")
        ax.text(VERTICES[2, 0], -0.09, labels[2], ha="center", va="top")

    return Panel((-0.68, 0.68), Y_LIMITS, width=1.4, setup=draw_outline)
