"""The binomial mass function."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Binomial, Explorer, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_off_scale_markers,
    make_legend_handle,
)


def mass_function(**initial_values: Any) -> Explorer:
    """Explore Binomial(n, p), with its mean and standard deviation.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (tosses, 1 to 40) and `p` (the probability of heads).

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
    >>> explorer = mass_function(n=10, p=0.3)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Binomial(10, 0.3) has mean 3.00, variance 2.10 ...
    """
    max_tosses, y_max = 40, 0.52

    @define_demo(
        initial_values,
        n=Slider("tosses n", 1, max_tosses, value=20, play=True),
        p=Slider("Pr(heads) p", 0, 1, step=0.01, value=0.5),
        xlim=(-1, max_tosses + 1),
        ylim=(0, y_max),
        xlabel="heads k",
        ylabel="Pr(X = k)",
        legend=[
            make_legend_handle("Binomial(n, p)", style.MODEL_FILL),
            make_legend_handle("mean ± 1 sd", style.GUIDE_LINE),
            make_legend_handle("taller than the axis", style.MODEL_DOTS | {"marker": "^"}),
        ],
        presets={"Fair": {"p": 0.5}, "Rare heads": {"n": 40, "p": 0.05}, "One toss": {"n": 1}},
    )
    def draw_mass_function(ax: Axes, n: int, p: float) -> str:
        model, k = Binomial(n, p), np.arange(n + 1)
        pmf, sd = model.pmf(k), np.sqrt(model.variance)
        draw_bars(ax, k, pmf, style.MODEL_FILL)
        draw_off_scale_markers(ax, k, pmf, style.MODEL_DOTS)
        x, y = model.mean + sd * np.array([-1, 0, 1]), min(pmf.max() + 0.04, y_max - 0.05)
        draw_line(ax, x, [y] * 3, style.GUIDE_LINE | {"marker": "|", "markersize": 9})
        modes = " or ".join(map(str, k[np.isclose(pmf, pmf.max(), rtol=1e-9)]))
        return (
            f"Binomial({n}, {p:g}) has mean {model.mean:.2f}, variance {model.variance:.2f} and "
            f"standard deviation {sd:.2f}; the likeliest count is {modes}, with probability "
            f"{pmf.max():.3f}{' each' * ('or' in modes)}."
        )

    return draw_mass_function
