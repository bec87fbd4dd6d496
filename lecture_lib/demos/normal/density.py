"""The normal density and its central band."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Normal, Panel, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_line, draw_polygon, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

STANDARD_NORMAL = Normal(0, 1)


def compute_density_curve(model: Normal, low: float, high: float) -> tuple[Floats, Floats]:
    """Return (x, density) from `low` to `high`, sampled finely within 4.5 sd of the mean."""
    inner = np.clip(model.mean + model.sd * np.linspace(-4.5, 4.5, 121), low, high)
    x = np.concatenate([[low], inner, [high]])
    return x, model.pdf(x)


def density_and_band(**initial_values: Any) -> Explorer:
    """Show N(μ, σ²), and the probability within k standard deviations of its mean.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `mean` (−2 to 2), `sd` (0.5 to 2) and the band's half-width
        `k` (0.1 to 3.5).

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
    >>> density_and_band(k=2).frame().readout
    'With μ = 1 and σ = 0.7, the band μ ± 2σ runs from −0.40 to 2.40 and holds 95.4% ...'
    """
    x_limits = (-9, 9)

    def set_up_axes(ax: Axes) -> None:
        draw_line(ax, *compute_density_curve(STANDARD_NORMAL, *x_limits), style.GUIDE_LINE)
        ax.set_xticks(range(-8, 9, 2))

    @define_demo(
        initial_values,
        mean=Slider("mean μ", -2, 2, step=0.1, value=1),
        sd=Slider("sd σ", 0.5, 2, step=0.05, value=0.7),
        k=Slider("band k", 0.1, 3.5, step=0.02, value=1),
        panels=[Panel(x_limits, (0, 0.84), "x", "density p(x)", setup=set_up_axes)],
        legend=[
            make_legend_handle("N(μ, σ²)", style.MODEL_LINE),
            make_legend_handle("within kσ of μ", style.MODEL_FILL),
            make_legend_handle("N(0, 1)", style.GUIDE_LINE),
        ],
        presets={"One σ": {"k": 1}, "Two σ": {"k": 2}, "Three σ": {"k": 3}},
    )
    def draw_normal_density(ax: Axes, mean: float, sd: float, k: float) -> str:
        model, low, high = Normal(mean, sd**2), mean - k * sd, mean + k * sd
        x, density = compute_density_curve(model, low, high)
        draw_polygon(ax, [low, *x, high], [0, *density, 0], style.MODEL_FILL | {"alpha": 0.75})
        draw_line(ax, *compute_density_curve(model, *x_limits), style.MODEL_LINE)
        return format_minus_signs(
            f"With μ = {mean:g} and σ = {sd:g}, the band μ ± {k:g}σ runs from {low:z.2f} to "
            f"{high:z.2f} and holds {1 - 2 * model.sf(high):.{1 if k <= 3 else 2}%} of the "
            f"probability; the peak is {model.pdf(mean):.2f} high."
        )

    return draw_normal_density
