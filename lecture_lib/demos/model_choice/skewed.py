"""Four families for positive, skewed values, each fitted to the ozone."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Choice, Explorer, Exponential, Gamma, LogNormal, Panel, Weibull, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_log_likelihood
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle, set_log_ticks

FAMILIES = {"exponential": Exponential, "Gamma": Gamma, "log-normal": LogNormal, "Weibull": Weibull}
LINEAR_EDGES = np.arange(0.5, 171, 10)
LOG_EDGES = np.linspace(-0.1, 2.3, 13)


def compare_skewed_families(**initial_values: Any) -> Explorer:
    """Show each family's best fit to the ozone, with its upper tail.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `family` ("exponential", "Gamma", "log-normal" or "Weibull")
        and the `scale` of the axis ("linear" or "logarithmic").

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
    >>> print(compare_skewed_families(family="Gamma").frame().readout)  # doctest: +ELLIPSIS
    The best Gamma has log-likelihood −541.5...
    """
    ozone = np.sort(load_table("new_york_ozone")["ozone_ppb"].to_numpy(float))
    grid = np.geomspace(0.5, 320, 200)

    def set_up_density(ax: Axes, scale: str) -> None:
        if scale == "linear":
            x, edges = ozone, LINEAR_EDGES
            ax.set(xlim=(0, 200), ylim=(0, 0.03), yticks=[0, 0.01, 0.02, 0.03], ylabel="density")
        else:
            x, edges = np.log10(ozone), LOG_EDGES
            set_log_ticks(ax.xaxis, [1, 10, 100])
            ax.set(xlim=(-0.3, 2.5), ylim=(0, 1.5), ylabel="density of log₁₀")
        width, density = edges[1] - edges[0], np.histogram(x, edges, density=True)[0]
        draw_bars(ax, edges[:-1] + width / 2, density, style.DATA_FILL, 0.94 * width)

    def set_up_tail(ax: Axes) -> None:
        values = np.unique(ozone)
        proportions = 1 - np.searchsorted(ozone, values) / ozone.size
        draw_line(ax, values, np.log10(proportions), style.DATA_DOTS)
        set_log_ticks(ax.yaxis, [0.001, 0.01, 0.1, 1])

    @define_demo(
        initial_values,
        family=Choice("family", list(FAMILIES)),
        scale=Choice("axis scale", ["linear", "logarithmic"]),
        panels=[
            Panel(xlabel="ozone (ppb)", setup=set_up_density),
            Panel((0, 200), (-3, 0.1), "ozone x (ppb)", "Pr(X ≥ x)", setup=set_up_tail),
        ],
        legend=[
            make_legend_handle(f"{ozone.size} days", style.DATA_FILL),
            make_legend_handle("the family's best fit", style.MODEL_LINE),
        ],
    )
    def draw_skewed_family(axes: list[Axes], family: str, scale: str) -> str:
        model: Any = FAMILIES[family]
        model = model.fit(ozone)
        if scale == "linear":
            draw_line(axes[0], grid, model.pdf(grid), style.MODEL_LINE)
        else:  # The density of log₁₀ X is that of X times dx/d(log₁₀ x) = x ln 10.
            draw_line(
                axes[0], np.log10(grid), model.pdf(grid) * grid * np.log(10), style.MODEL_LINE
            )
        draw_line(axes[1], grid, np.log10(model.sf(grid)), style.MODEL_LINE)
        return (
            f"The best {family} has log-likelihood "
            f"{format_log_likelihood(model.log_likelihood(ozone))}, and expects "
            f"{ozone.size * model.sf(150):.1f} days above 150, "
            f"where {np.sum(ozone > 150)} was seen."
        )

    return draw_skewed_family
