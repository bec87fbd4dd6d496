"""The multinomial mass function for three categories."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Multinomial, Panel, Slider
from lecture_lib.demos import triangle
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_numbers
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_polygons, make_legend_handle

HEXAGON = np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians(range(30, 390, 60))])
HEXAGON_FILL: style.Style = {"facecolor": style.VERMILION, "edgecolor": "none"}
OUTCOME_DOTS: style.Style = {"color": "#999999", "marker": ".", "markersize": 1.2, "linestyle": ""}
MIN_RADIUS = 5e-4
"""Hexagons below this radius, an eighth of a pixel, are invisible and are not drawn."""


def three_faced_die(**initial_values: Any) -> Explorer:
    """Explore every outcome of n rolls of a three-faced die, and the marginal of face 2.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (rolls, 1 to 30), and `first`, `second` and `third`
        (each face's weight, 0 to 10).

    Returns
    -------
    Explorer
        The live figure, which a notebook displays.

    Raises
    ------
    TypeError
        If a keyword is not the name of a control.
    ValueError
        If a value is not one of its control's values.

    Examples
    --------
    >>> explorer = three_faced_die(n=30)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    With p = ... the likeliest is (10, 10, 10), with probability 0.027.
    """

    @define_demo(
        initial_values,
        n=Slider("rolls n", 1, 30, value=6, play=True),
        first=Slider("weight of face 1", 0, 10, value=2),
        second=Slider("weight of face 2", 0, 10, value=2),
        third=Slider("weight of face 3", 0, 10, value=2),
        panels=[
            triangle.make_panel(["all face 1", "all face 2", "all face 3"]),
            Panel((0, 1), triangle.Y_LIMITS, "probability of the row", "proportion of face 2"),
        ],
        legend=[
            make_legend_handle("outcome", OUTCOME_DOTS | {"markersize": 4}),
            make_legend_handle("its probability, as area", HEXAGON_FILL),
            make_legend_handle("mean", triangle.MEAN_MARKER),
            make_legend_handle("total of a row", style.MODEL_FILL),
        ],
        figure_height=370,
        presets={
            "Fair": {"n": 6, "first": 2, "second": 2, "third": 2},
            "Loaded": {"n": 20, "first": 6, "second": 3, "third": 1},
            "A coin": {"n": 10, "first": 5, "second": 5, "third": 0},
        },
    )
    def draw_three_faced_die(axes: list[Axes], n: int, first: int, second: int, third: int) -> str:
        low, high = np.triu_indices(n + 1)
        outcomes = np.column_stack([low, high - low, n - high])
        centres = triangle.project_proportions(outcomes / n)
        draw_line(axes[0], *centres, OUTCOME_DOTS | {"zorder": 0.5})
        if not first + second + third:
            return "All three weights are 0, which makes no die: raise one of them."

        die = Multinomial.fit([first, second, third])
        pmf = die.pmf(outcomes)
        radii = min(0.64 / n, 0.068) * np.sqrt(pmf / pmf.max())
        hexagons = np.transpose(centres)[:, None] + radii[:, None, None] * HEXAGON
        draw_polygons(axes[0], hexagons[radii > MIN_RADIUS], HEXAGON_FILL)
        draw_line(axes[0], *triangle.project_proportions(die.p), triangle.MEAN_MARKER)
        marginal, width = np.bincount(outcomes[:, 1], pmf), min(0.8 / n, 0.1)
        draw_bars(axes[1], np.arange(n + 1) / n, marginal, style.MODEL_FILL, width, horizontal=True)

        modes = outcomes[np.isclose(pmf, pmf.max(), rtol=1e-9, atol=0)].tolist()
        subject = f"{len(modes)} tie for likeliest, such as" if modes[1:] else "the likeliest is"
        return (
            f"With p = ({format_numbers(die.p, 2)}) and n = {n}, the mean is "
            f"({format_numbers(np.multiply(n, die.p), 1)}); of the {pmf.size} outcomes, "
            f"{subject} {tuple(modes[-1])}, with probability {pmf.max():.3g}."
        )

    return draw_three_faced_die
