"""The method of moments against maximum likelihood."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Panel, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_line, make_legend_handle, set_log_ticks


def uniform_endpoint(**initial_values: Any) -> Explorer:
    """Compare twice the sample mean with the sample maximum, as estimators in Uniform(0, θ).

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (the sample size, 1 to 100), `theta` (4 to 10) and
        `seed`.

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
    >>> explorer = uniform_endpoint(n=100)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    At n = 100 and θ = 10, the root mean squared error is 0.58 for moments and 0.14 ...
    """
    rows, sizes = np.arange(1, 9), np.arange(1, 101)
    # Root mean squared errors at θ = 1.
    moments_rmse, mle_rmse = 1 / np.sqrt(3 * sizes), np.sqrt(2 / (sizes + 1) / (sizes + 2))

    def draw_number_lines(ax: Axes) -> None:
        ax.set_yticks(rows)
        ax.hlines(rows, 0, 21, color="#CCCCCC", linewidth=0.7)

    def set_rmse_ticks(ax: Axes) -> None:
        set_log_ticks(ax.xaxis, [1, 10, 100])
        set_log_ticks(ax.yaxis, [0.1, 1, 10])

    @define_demo(
        initial_values,
        n=Slider("waits n", 1, sizes.size, value=5, play=True),
        theta=Slider("true θ", 4, 10, step=0.25, value=10),
        seed=Seed(),
        panels=[
            Panel(
                (0, 20.3),
                (rows.size + 0.6, 0.3),
                "minutes",
                "simulated sample",
                width=1.7,
                setup=draw_number_lines,
            ),
            Panel((-0.08, 2.08), (-1.4, 1), "n", "root mean squared error", setup=set_rmse_ticks),
        ],
        legend=[
            make_legend_handle("data", style.DATA_DOTS),
            make_legend_handle("maximum likelihood", style.MODEL_DOTS),
            make_legend_handle("moments", style.RIVAL_DOTS),
            make_legend_handle("true θ", style.TRUTH_LINE),
        ],
        presets={"Five values": {"n": 5}, "A hundred": {"n": 100}},
    )
    def draw_uniform_endpoint(axes: list[Axes], n: int, theta: float, seed: int) -> str:
        x = theta * np.random.default_rng(seed).random((n, rows.size))
        moments, mle = 2 * x.mean(axis=0), x.max(axis=0)
        draw_line(axes[0], [theta, theta], [0, rows.size + 1], style.TRUTH_LINE)
        draw_line(axes[0], x.ravel(), np.tile(rows, n), style.DATA_DOTS | {"markersize": 3})
        draw_line(axes[0], mle, rows, style.LARGE_MODEL_DOTS)
        draw_line(axes[0], moments, rows, style.RIVAL_DOTS)
        for rmse, line in [
            (mle_rmse, style.LARGE_MODEL_DOTS | {"linestyle": "-"}),
            (moments_rmse, style.RIVAL_DOTS | style.RIVAL_LINE),
        ]:
            draw_line(
                axes[1], np.log10(sizes), np.log10(theta * rmse), line | {"markevery": [n - 1]}
            )
        return (
            f"At n = {n} and θ = {theta:g}, the root mean squared error is "
            f"{theta * moments_rmse[n - 1]:.2f} for moments and {theta * mle_rmse[n - 1]:.2f} for "
            f"maximum likelihood; in {(moments < mle).sum()} of these {rows.size} samples the "
            "moment estimate is below an observed value."
        )

    return draw_uniform_endpoint
