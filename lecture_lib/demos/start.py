"""The explorer of the opening notebook."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Normal, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_off_scale_markers,
    make_legend_handle,
)


def first_fit(**initial_values: Any) -> Explorer:
    """Show a simulated sample, the normal fitted to it, and the normal that it came from.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the sample size `n` (20 to 5,000) and `seed`.

    Returns
    -------
    Explorer
        The live figure.

    Raises
    ------
    TypeError, ValueError
        If a keyword is not a control, or its value is not one of that control's.

    Examples
    --------
    >>> first_fit(n=5000).frame().readout
    'From 5,000 simulated values the fit finds mean 0.00 and standard deviation 1.00; ...'
    """
    truth, bin_width = Normal(0, 1), 0.5
    sizes = [20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000]
    x, centres = np.linspace(-4.25, 4.25, 171), np.arange(-8, 9) * bin_width

    @define_demo(
        initial_values,
        n=Slider.over("values n", sizes, 50, play=True),
        seed=Seed(),
        xlim=(x[0], x[-1]),
        ylim=(0, 0.8),
        xlabel="simulated value",
        ylabel="density",
        legend=[
            make_legend_handle("data", style.DATA_FILL),
            make_legend_handle("fitted model", style.MODEL_LINE),
            make_legend_handle("truth", style.TRUTH_LINE),
        ],
        presets={"Few data": {"n": 20}, "Many data": {"n": 5000}},
        figure_height=300,
    )
    def draw_first_fit(ax: Axes, n: int, seed: int) -> str:
        sample = truth.sample(n, np.random.default_rng(seed))
        model = Normal.fit(sample)
        heights = np.histogram(sample, centres.size, (x[0], x[-1]))[0] / (n * bin_width)
        draw_bars(ax, centres, heights, style.DATA_FILL, width=0.94 * bin_width)
        draw_off_scale_markers(ax, centres, heights, style.DATA_DOTS | {"markersize": 7})
        draw_line(ax, x, model.pdf(x), style.MODEL_LINE)
        draw_line(ax, x, truth.pdf(x), style.TRUTH_LINE)
        return format_minus_signs(
            f"From {n:,} simulated values the fit finds mean {model.mean:z.2f} and standard "
            f"deviation {model.sd:.2f}; the true ones are 0 and 1."
        )

    return draw_first_fit
