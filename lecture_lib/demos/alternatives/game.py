"""Minimum Kolmogorov distance estimation, as a game against a threshold classifier."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Normal, Panel, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.kolmogorov import compute_cdf_corners, compute_kolmogorov_distance
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle

DISTANCE_LINE: style.Style = {"color": "black", "linewidth": 2.5, "marker": "o", "markersize": 4}


def threshold_game(**initial_values: Any) -> Explorer:
    """Fit a normal to Newcomb's timings by minimising the Kolmogorov distance.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `mean` (20 to 35) and `sd` (3 to 12).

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
    >>> explorer = threshold_game(mean=27.3, sd=5)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    At μ = 27.3 and σ = 5 ... an advantage of 0.066.
    """
    timings = load_table("newcomb_light")["deviation_ns"].to_numpy(float)
    values, counts = np.unique(timings, return_counts=True)
    pmf = counts / timings.size
    corners, ecdf = compute_cdf_corners(values, pmf)
    grid, xlabel = np.linspace(-50, 60, 331), "ns above 24,800"
    mle = Normal.fit(timings)

    def draw_histogram(ax: Axes) -> None:
        density, edges = np.histogram(timings, np.arange(-48.5, 48, 4), density=True)
        draw_bars(ax, edges[:-1] + 2, density, style.DATA_FILL, width=4)
        ax.set_yticks([0, 0.05, 0.1])

    def draw_ecdf(ax: Axes) -> None:
        draw_line(ax, [*corners, grid[-1]], [*ecdf, 1], style.DATA_LINE)

    @define_demo(
        initial_values,
        mean=Slider("mean μ", 20, 35, step=0.1, value=31),
        sd=Slider("sd σ", 3, 12, step=0.1, value=7),
        panels=[
            Panel((-50, 60), (0, 0.14), xlabel, "density", setup=draw_histogram),
            Panel((-5, 50), (-0.02, 1.03), xlabel, "CDF", setup=draw_ecdf),
        ],
        legend=[
            make_legend_handle("Newcomb's data", style.DATA_LINE),
            make_legend_handle("your normal", style.MODEL_LINE),
            make_legend_handle("critic's advantage", DISTANCE_LINE),
        ],
        presets={
            "Maximum likelihood": {"mean": round(mle.mean, 1), "sd": round(mle.sd, 1)},
            "Best play": {"mean": 27.3, "sd": 5},
        },
    )
    def draw_threshold_game(axes: list[Axes], mean: float, sd: float) -> str:
        model = Normal(mean, sd**2)
        result = compute_kolmogorov_distance(values, pmf, model)
        draw_line(axes[0], grid, model.pdf(grid), style.MODEL_LINE)
        draw_line(axes[1], grid, model.cdf(grid), style.MODEL_LINE)
        draw_line(
            axes[1], [result.location] * 2, [result.step_cdf, result.model_cdf], DISTANCE_LINE
        )
        comparison = "at or below" if result.step_cdf > result.model_cdf else "below"
        return format_minus_signs(
            f"At μ = {mean:g} and σ = {sd:g} the critic's best question is “{comparison} "
            f"{result.location:g}?”, true of {result.step_cdf:.1%} of the data and "
            f"{result.model_cdf:.1%} of the model: an advantage of {result.distance:.3f}."
        )

    return draw_threshold_game
